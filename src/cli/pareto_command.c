#include "api/pareto_options.h"
#include "cli/commands.h"
#include "cli/display.h"
#include "cli/outputs.h"
#include "cli/pareto_report.h"
#include "cli/signals.h"
#include "core/clock.h"
#include "io/packed_output.h"
#include "io/read.h"
#include "io/read_points.h"
#include "pareto/benchmark.h"
#include "pareto/knapsack.h"

#include <inttypes.h>
#include <strings.h>

struct pareto_command {
    const struct arguments *arguments;
    struct warnings warnings;
    struct input input;
    struct pareto_problem problem;
    struct pareto_request request;
    struct session_options wishes;
    struct pareto_result result;
    struct pareto_report report;
    struct display display;
    size_t points_shown;
};

static bool choose_benchmark(const struct arguments *arguments, struct pareto_problem *problem,
                             struct error *error) {
    const struct option_value *own = arguments->own;
    const char *name = own[PARETO_OPTION_PROBLEM].text;
    for (enum option_id option = 0; option < OPTION_COUNT; option++)
        if (INPUT_OPTIONS >> option & 1 && arguments->options[option].given)
            return FAIL(error, ERROR_INPUT, "--%s is for a file, not --problem",
                        option_name(option));
    if (own[PARETO_OPTION_MAXIMIZE].given || own[PARETO_OPTION_MINIMIZE].given)
        return FAIL(error, ERROR_INPUT, "--maximize and --minimize are for a table, not --problem");
    enum benchmark benchmark = 0;
    while (benchmark < BENCHMARK_COUNT && strcasecmp(name, benchmark_names[benchmark]) != 0)
        benchmark++;
    if (benchmark == BENCHMARK_COUNT)
        return FAIL(error, ERROR_INPUT,
                    "--problem: \"%.40s\" is not one of dtlz1 to dtlz7, or lsmop1 to lsmop9", name);
    uint32_t objectives = (uint32_t)own[PARETO_OPTION_OBJECTIVES].number;
    uint32_t variables = (uint32_t)own[PARETO_OPTION_VARIABLES].number;
    *problem = (struct pareto_problem){
        PROBLEM_BENCHMARK, objectives,
        variables ? variables : usual_variables(benchmark, objectives), .benchmark = benchmark};
    return objectives >= 2 ||
           FAIL(error, ERROR_INPUT, "--objectives 1: one objective has no front; give two or more");
}

static bool check_usage(struct pareto_command *run, struct error *error) {
    const struct arguments *arguments = run->arguments;
    const struct option_value *own = arguments->own;
    if (own[PARETO_OPTION_PROBLEM].given == (arguments->operand_count > 0))
        return FAIL(error, ERROR_INPUT,
                    "give either a FILE or --problem NAME; see mochila pareto --help");
    if (own[PARETO_OPTION_CSV].given && arguments->options[OPTION_JSON].given)
        return FAIL(error, ERROR_INPUT,
                    "--json and --csv both say what to print; give one of them");
    if (own[PARETO_OPTION_REFERENCE_MARK].given && !own[PARETO_OPTION_REFERENCE].given)
        return FAIL(error, ERROR_INPUT, "--reference-decimal-mark needs --reference");
    if (own[PARETO_OPTION_REFERENCE_ENCODING].given && !own[PARETO_OPTION_REFERENCE].given)
        return FAIL(error, ERROR_INPUT, "--reference-encoding needs --reference");
    if (own[PARETO_OPTION_PROBLEM].given)
        return choose_benchmark(arguments, &run->problem, error);
    return (!own[PARETO_OPTION_OBJECTIVES].given && !own[PARETO_OPTION_VARIABLES].given) ||
           FAIL(error, ERROR_INPUT,
                "--objectives and --variables belong to --problem; a file has its own");
}

static bool check_files(const struct pareto_command *run, struct error *error) {
    const struct option_value *own = run->arguments->own;
    const char *plot = own[PARETO_OPTION_PLOT].text;
    struct named_file inputs[] = {{"the instance", .path = run->report.path},
                                  {"the reference", .path = own[PARETO_OPTION_REFERENCE].text}};
    struct named_file outputs[] = {result_output(run->arguments), {"--plot", .path = plot}};
    if (!check_outputs(outputs, COUNT_OF(outputs), inputs, COUNT_OF(inputs), error))
        return false;
    if (plot && !has_extension(plot, ".svg"))
        return FAIL(error, ERROR_INPUT, "--plot %s: plots are SVG, so end the name in .svg", plot);
    return !plot || check_plotter(error);
}

static bool load_reference(struct pareto_command *run, struct error *error) {
    struct pareto_report *report = &run->report;
    const char *path = run->arguments->own[PARETO_OPTION_REFERENCE].text;
    report->reference_is_given = path || run->input.front.count > 0;
    if (!path && run->problem.kind == PROBLEM_BENCHMARK)
        return benchmark_front(&run->problem, &report->reference, error);
    if (!path) {
        report->reference = run->input.front;
        run->input.front.at = NULL;
        return true;
    }
    char texts[MAX_OBJECTIVES][OBJECTIVE_TEXT_SIZE];
    const char *titles[MAX_OBJECTIVES];
    for (uint32_t k = 0; k < run->problem.objectives; k++)
        titles[k] = objective_name(report, k, texts[k]);
    const struct option_value *own = run->arguments->own;
    struct sheet_file file = {path, own[PARETO_OPTION_REFERENCE_ENCODING].text,
                              (enum decimal_mark)own[PARETO_OPTION_REFERENCE_MARK].number};
    bool ok = read_points(file, run->problem.objectives, titles, &run->warnings, &report->reference,
                          error);
    for (size_t i = 0; ok && i < report->reference.count; i++)
        flip_signs(report, point_at(&report->reference, i));
    return ok;
}

static bool add_objective(struct objective_columns *columns, const char *name, enum sense sense,
                          struct error *error) {
    if (columns->count == MAX_OBJECTIVES)
        return FAIL(error, ERROR_INPUT, "\"%.40s\": the limit is %d objectives", name,
                    MAX_OBJECTIVES);
    columns->names[columns->count] = name;
    columns->senses[columns->count++] = sense;
    return true;
}

/* In the order in which they were typed, which only the command line's words still show. */
static bool list_senses(const struct arguments *arguments, struct objective_columns *stated,
                        struct error *error) {
    const struct option_value *most = &arguments->own[PARETO_OPTION_MAXIMIZE];
    const struct option_value *least = &arguments->own[PARETO_OPTION_MINIMIZE];
    uint32_t maximised = 0, minimised = 0;
    bool ok = true;
    for (char **word = arguments->words; ok && *word; word++) {
        if (strncmp(*word, "--maximize", strlen("--maximize")) == 0 && maximised < most->use_count)
            ok = add_objective(stated, most->uses[maximised++], SENSE_MAXIMISE, error);
        if (strncmp(*word, "--minimize", strlen("--minimize")) == 0 && minimised < least->use_count)
            ok = add_objective(stated, least->uses[minimised++], SENSE_MINIMISE, error);
    }
    return ok;
}

static bool open_files(void *context, struct error *error) {
    struct pareto_command *run = context;
    const struct arguments *arguments = run->arguments;
    struct input_options options = input_options_from(arguments->options);
    const char *path = arguments->operand_count ? arguments->operands[0] : NULL;
    run->report =
        (struct pareto_report){path, &run->input, &run->problem, &run->result,
                               .front_only = arguments->own[PARETO_OPTION_FRONT_ONLY].given};
    struct objective_columns stated = {0};
    options.objectives = &stated;
    if (!check_files(run, error) || !list_senses(arguments, &stated, error) ||
        (path && !read_input(path, &options, &run->warnings, &run->input, error)))
        return false;
    if (path)
        run->problem = knapsack_problem(&run->input);
    const char *corner = arguments->own[PARETO_OPTION_HYPERVOLUME_FROM].text;
    bool ok = load_reference(run, error) && check_corner(corner, run->problem.objectives, error) &&
              measure_reference(&run->report, corner, error);
    run->report.read_seconds = clock_seconds() - run->request.start;
    return ok;
}

static void observe(const struct pareto_progress *progress, void *context) {
    struct pareto_command *run = context;
    char description[128], left[32] = "";
    if (progress->seconds_left < 1e12)
        snprintf(left, sizeof left, ", %.0f s left", progress->seconds_left);
    snprintf(description, sizeof description, "generation %" PRIu64 ", %zu solutions%s",
             progress->generations, progress->points, left);
    run->display.unshown_improvement |=
        run->request.settings.method == PARETO_GRASP && progress->points != run->points_shown;
    run->points_shown = progress->points;
    display_status(&run->display, description, progress->seconds, progress->seconds_left);
}

/* The files go first, so that a closed pipe cannot cost them; a full disk still gets the print.
 * After a signal there may be little time left, and the plot waits. */
static bool deliver(struct pareto_command *run, struct error *error) {
    const struct option_value *options = run->arguments->options, *own = run->arguments->own;
    const char *plot = own[PARETO_OPTION_PLOT].text;
    struct pareto_report *report = &run->report;
    if (!measure_front(report, own[PARETO_OPTION_HYPERVOLUME_FROM].text, error))
        return false;
    report->total_seconds = clock_seconds() - run->request.start;
    if (!prepare_pareto_json(report, error) || !prepare_pareto_csv(report, error))
        return false;
    bool saved = save_result(run->arguments, write_pareto_json, write_pareto_csv, report, error);
    bool hurried = run->result.stop == PARETO_SIGNAL || is_pulled(run->result.brake);
    saved = saved && (!plot || hurried || plot_front(plot, report, error));
    (options[OPTION_JSON].given     ? write_pareto_json
     : own[PARETO_OPTION_CSV].given ? write_pareto_csv
                                    : write_pareto_text)(stdout, report);
    return finish_output(error) && saved && (!plot || !hurried || plot_front(plot, report, error));
}

static bool prepare(struct pareto_command *run, struct comm *comm, struct error *error) {
    const struct arguments *arguments = run->arguments;
    double start = clock_seconds();
    bool ok = check_usage(run, error) &&
              pareto_request_from(arguments->options, arguments->own, run->problem.kind,
                                  &run->request, &run->wishes, error);
    run->request.start = start;
    run->wishes.interruption = caught_signals();
    run->wishes.warnings = run->warnings;
    run->request.observe = observe;
    run->request.context = run;
    run->wishes.may_abandon = true;
    if (!comm_agree(comm, ok, error) || !read_on_master(comm, open_files, run, error))
        return false;
    if (run->problem.kind != PROBLEM_KNAPSACK)
        return true;
    ok = knapsack_share(&run->input, comm, error);
    run->problem = knapsack_problem(&run->input);
    return ok;
}

static bool run_pareto(const struct arguments *arguments, struct comm *comm, struct error *error) {
    struct pareto_command run = {arguments, warnings_for(arguments),
                                 .problem.kind = PROBLEM_KNAPSACK,
                                 .display.quiet = arguments->options[OPTION_QUIET].given};
    bool ok = prepare(&run, comm, error);
    if (ok) {
        catch_stop_signals();
        struct session session;
        session_open(&session, comm, run.wishes);
        ok = pareto_solve(&session, &run.problem, &run.request, &run.result, error);
        session_close(&session);
        display_clear_bar();
        ok = ok && comm_agree(comm, comm->rank != MASTER || deliver(&run, error), error);
    }
    pareto_result_free(&run.result);
    input_free(&run.input);
    free(run.report.reference.at);
    free(run.report.json_head);
    free(run.report.name_cell);
    return ok;
}

const struct command pareto_command = {
    "pareto",
    "[FILE]",
    "Find the best trade-offs between several objectives",
    .least_operands = 0,
    .most_operands = 1,
    .shared = (INPUT_OPTIONS & ~SHARED(INSTANCE)) | SHARED(SEED) | SHARED(TIME_LIMIT) |
              SHARED(BACKEND) | SHARED(THREADS) | SHARED(MEMORY_LIMIT) | SHARED(JSON) |
              SHARED(OUTPUT) | SHARED(QUIET),
    .own = pareto_option_specs,
    .own_count = PARETO_OPTION_COUNT,
    .run_on_all = run_pareto,
};
