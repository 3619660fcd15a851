#include "api/ranks.h"
#include "cli/commands.h"
#include "cli/outputs.h"
#include "cli/signals.h"
#include "report/result.h"

#include <unistd.h>

enum { SOLVE_START, SOLVE_PLOT, SOLVE_OPTION_COUNT };

static const struct option_spec solve_options[SOLVE_OPTION_COUNT] = {
    [SOLVE_START] = {"start", "RESULT.json", TYPE_FILE, .help = "a known solution to improve on"},
    [SOLVE_PLOT] = {"plot", "FILE.svg", TYPE_FILE, .help = "draw the sweep, with gnuplot"},
};

struct solve_run {
    const struct arguments *arguments;
    mochila_options *options;
    mochila_instance *instance;
    const mochila_result *result;
    mochila_format format;
    struct display display;
};

static bool check_files(const struct arguments *arguments, struct error *error) {
    const struct option_value *options = arguments->options;
    const char *start = arguments->own[SOLVE_START].text, *plot = arguments->own[SOLVE_PLOT].text;
    struct named_file inputs[] = {{"the instance", .path = arguments->operands[0]},
                                  {"the file of --start", .path = start}};
    struct named_file outputs[] = {
        {"--output", options[OPTION_OUTPUT].text, "a result is saved as .json, .csv or .html",
         .extensions = {".json", ".csv", ".html", ".htm"}, .may_replace = start},
        {"--plot", .path = plot},
        {"--checkpoint", .path = options[OPTION_CHECKPOINT].text},
        {"--trace", options[OPTION_TRACE].text, "a trace is written as plain .csv",
         .extensions = {".csv"}, .plain = true}};
    if (plot && !options[OPTION_SWEEP].given)
        return FAIL(error, ERROR_INPUT, "--plot needs --sweep");
    return check_outputs_of(arguments, outputs, COUNT_OF(outputs), inputs, COUNT_OF(inputs),
                            error) &&
           (format_of_path(outputs[0].path) != MOCHILA_FORMAT_CSV ||
            check_fits_csv(options[OPTION_BEST].given, options[OPTION_SWEEP].given,
                           options[OPTION_EXPLAIN].given, error)) &&
           (!plot || check_plot(plot, error));
}

static bool open_files(void *context, struct error *error) {
    struct solve_run *run = context;
    const struct option_value *options = run->arguments->options;
    const char *checkpoint = options[OPTION_CHECKPOINT].text;
    const char *start = run->arguments->own[SOLVE_START].text;
    if (!check_files(run->arguments, error))
        return false;
    mochila_instance_read(run->arguments->operands[0], run->options, &run->instance,
                          &error->as_public);
    if (run->instance && start)
        mochila_options_read_start(run->options, start, run->instance, &error->as_public);
    run->display = (struct display){.places = mochila_instance_decimals(run->instance),
                                    .quiet = options[OPTION_QUIET].given,
                                    .trace_path = options[OPTION_TRACE].text,
                                    .resumes = checkpoint && access(checkpoint, F_OK) == 0};
    return error->kind == ERROR_NONE;
}

static void write_result(FILE *file, const void *context) {
    const struct solve_run *run = context;
    mochila_result_write(run->result, run->instance, run->format, file, NULL);
}

/* A sweep with no value has nothing to draw, which is no failure of the run. */
static bool draw(const struct solve_run *run, const char *path, struct error *error) {
    for (size_t place = 0; place < mochila_result_sweep_size(run->result); place++)
        if (mochila_result_sweep(run->result, place).value != MOCHILA_NO_VALUE)
            return mochila_result_plot(run->result, run->instance, path, &error->as_public) ==
                   MOCHILA_OK;
    struct warnings warnings = warnings_for(run->arguments);
    warn_user(&warnings, "--plot: no limit has a value, so %s was not written", path);
    return true;
}

/* The file goes first, so that a closed pipe cannot cost it; a full disk still gets the print. */
static mochila_status deliver(const mochila_result *result, void *context, mochila_error *failure) {
    struct solve_run *run = context;
    bool json = run->arguments->options[OPTION_JSON].given;
    struct error error;
    run->result = result;
    bool saved = display_finish(&run->display, &error);
    saved &= save_result(run->arguments, write_result, run, &run->format, &error);
    run->format = json ? MOCHILA_FORMAT_JSON : MOCHILA_FORMAT_TEXT;
    write_result(stdout, run);
    const char *plot = run->arguments->own[SOLVE_PLOT].text;
    saved = finish_output(&error) && saved && (!plot || draw(run, plot, &error));
    return saved ? MOCHILA_OK : (*failure = error.as_public).status;
}

static bool has_succeeded(const mochila_result *result, struct error *error) {
    mochila_outcome outcome = mochila_result_outcome(result);
    if (mochila_result_stop(result) == MOCHILA_STOP_GPU)
        return FAIL(error, ERROR_RUN, "no GPU is left, so the result is only the best so far");
    return outcome == MOCHILA_FEASIBLE || outcome == MOCHILA_OPTIMAL ||
           FAIL(error, ERROR_NO_SOLUTION, "no solution");
}

static bool run_solve(const struct arguments *arguments, struct comm *comm, struct error *error) {
    struct solve_run run = {.arguments = arguments};
    mochila_result *result = NULL;
    bool ok = comm_agree(comm, library_options(arguments, &run.options, error), error) &&
              read_on_master(comm, open_files, &run, error);
    if (ok) {
        mochila_options_on_progress(run.options, display_progress, &run.display);
        mochila_options_on_result(run.options, deliver, &run);
        catch_stop_signals();
        ok = mochila_solve_on(&(mochila_ranks){comm}, run.instance, run.options, &result,
                              &error->as_public) == MOCHILA_OK &&
             comm_agree(comm, comm->rank != MASTER || has_succeeded(result, error), error);
    }
    display_finish(&run.display, &(struct error){0});
    mochila_result_free(result);
    mochila_instance_free(run.instance);
    mochila_options_free(run.options);
    return ok;
}

const struct command solve_command = {
    "solve",
    "FILE",
    "Solve an instance; FILE may be - for standard input",
    .least_operands = 1,
    .most_operands = 1,
    .shared = SHARED(COUNT) - 1,
    .own = solve_options,
    .own_count = SOLVE_OPTION_COUNT,
    .uses_library = true,
    .run_on_all = run_solve,
};
