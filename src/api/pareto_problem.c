#include "api/pareto_handles.h"
#include "io/read_points.h"
#include "pareto/benchmark.h"
#include "pareto/robots/robot.h"
#include "pareto/selections.h"

#include <strings.h>

static bool check_problem(size_t variables, size_t objectives, const float *lower,
                          const float *upper, struct error *error) {
    if (objectives < 2 || objectives > MAX_OBJECTIVES)
        return FAIL(error, ERROR_INPUT, "a front needs from 2 to %d objectives, not %zu",
                    MAX_OBJECTIVES, objectives);
    if (variables < 1 || variables > MAX_VARIABLES)
        return FAIL(error, ERROR_INPUT, "there must be from 1 to %d variables, not %zu",
                    MAX_VARIABLES, variables);
    for (size_t i = 0; i < variables; i++)
        if (!isfinite(lower[i]) || !isfinite(upper[i]) || lower[i] > upper[i])
            return FAIL(error, ERROR_INPUT,
                        "variable %zu runs from %g to %g; its bounds must be finite and in order",
                        i + 1, (double)lower[i], (double)upper[i]);
    return true;
}

static bool make_handle(size_t bounds_size, mochila_pareto **problem, struct error *error) {
    mochila_pareto *made = calloc(1, sizeof *made + bounds_size);
    if (!made || mochila_options_create(&made->options, NULL) != MOCHILA_OK) {
        free(made);
        return out_of_memory(error);
    }
    options_reset(pareto_option_specs, PARETO_OPTION_COUNT, made->own);
    made->report = (struct pareto_report){.input = &made->input, .problem = &made->problem};
    *problem = made;
    return true;
}

mochila_status mochila_pareto_create(size_t variables, size_t objectives, const float *lower,
                                     const float *upper, mochila_pareto_evaluator *evaluate,
                                     void *context, mochila_pareto **problem,
                                     mochila_error *error) {
    struct error fault;
    if (problem)
        *problem = NULL;
    size_t size = variables * sizeof *lower;
    bool ok = REQUIRE(problem, &fault) && REQUIRE(lower, &fault) && REQUIRE(upper, &fault) &&
              REQUIRE(evaluate, &fault) &&
              check_problem(variables, objectives, lower, upper, &fault) &&
              make_handle(2 * size, problem, &fault);
    if (ok)
        (*problem)->problem = (struct pareto_problem){
            PROBLEM_CALLBACK, (uint32_t)objectives, (uint32_t)variables,
            .callback = {evaluate, context, false, memcpy((*problem)->bounds, lower, size),
                         memcpy((*problem)->bounds + variables, upper, size)}};
    return api_status(ok, &fault, error);
}

mochila_status mochila_pareto_create_empty(mochila_pareto **problem, mochila_error *error) {
    struct error fault;
    if (problem)
        *problem = NULL;
    return api_status(REQUIRE(problem, &fault) && make_handle(0, problem, &fault), &fault, error);
}

static void unload(mochila_pareto *problem) {
    input_free(&problem->input);
    free(problem->report.reference.at);
    free(problem->report.path);
    free(problem->problem.robot);
    free(problem->problem.given.at);
    problem->problem = (struct pareto_problem){0};
    problem->report.reference = (struct points){0};
    problem->report.path = NULL;
    problem->evaluates = false;
    problem->recorded = (struct recorded_run){0};
}

void mochila_pareto_free(mochila_pareto *problem) {
    if (!problem)
        return;
    unload(problem);
    mochila_options_free(problem->options);
    options_free(problem->own, PARETO_OPTION_COUNT);
    free(problem);
}

static bool set_switch(const char *name, const char *const *choices, const char *value, bool *is_on,
                       struct error *error) {
    uint64_t choice;
    if (!option_parse(&(struct option_spec){name, .type = TYPE_CHOICE, .choices = choices}, value,
                      &choice, error))
        return false;
    *is_on = choice;
    return true;
}

static bool set_own(mochila_pareto *problem, enum pareto_option option, const char *value,
                    struct error *error) {
    struct objective_columns *columns = &problem->senses;
    bool is_sense = option == PARETO_OPTION_MAXIMIZE || option == PARETO_OPTION_MINIMIZE;
    if (is_sense && columns->count == MAX_OBJECTIVES)
        return FAIL(error, ERROR_INPUT, "\"%.40s\": the limit is %d objectives", value,
                    MAX_OBJECTIVES);
    if (!option_set(&pareto_option_specs[option], value, &problem->own[option], error))
        return false;
    if ((option == PARETO_OPTION_START || option == PARETO_OPTION_EVALUATE) &&
        problem->problem.objectives > 0)
        return load_vectors(problem, error);
    if (is_sense) {
        columns->names[columns->count] = problem->own[option].text;
        columns->senses[columns->count++] =
            option == PARETO_OPTION_MAXIMIZE ? SENSE_MAXIMISE : SENSE_MINIMISE;
    }
    return true;
}

static bool set_option(mochila_pareto *problem, const char *name, const char *value,
                       struct error *error) {
    static const char *const memories[] = {"host", "device", NULL}, *const answers[] = {"no", "yes",
                                                                                        NULL};
    bool empty = problem->problem.objectives == 0,
         evaluates = problem->problem.kind == PROBLEM_CALLBACK;
    for (enum pareto_option option = 0; option < PARETO_LIBRARY_OPTION_COUNT; option++)
        if (strcmp(name, pareto_option_specs[option].name) == 0 &&
            (empty || option < PARETO_OPTION_MAXIMIZE ||
             (evaluates &&
              (option == PARETO_OPTION_HYPERVOLUME_FROM || option == PARETO_OPTION_EVALUATE))))
            return set_own(problem, option, value, error);
    uint64_t shared = PARETO_SHARED_OPTIONS & ~(empty ? 0 : INPUT_OPTIONS);
    for (enum option_id option = 0; option < LIBRARY_OPTION_COUNT; option++)
        if (shared >> option & 1 && strcmp(name, option_name(option)) == 0)
            return option_set(shared_option(option), value, &problem->options->values[option],
                              error);
    if (strcmp(name, "front-only") == 0)
        return set_switch(name, answers, value, &problem->report.front_only, error);
    if (evaluates && strcmp(name, "arrays") == 0)
        return set_switch(name, memories, value, &problem->problem.callback.on_device, error);
    if (evaluates && strcmp(name, "batch") == 0) {
        struct option_spec spec = {name, .type = TYPE_WHOLE, .least = 1, .most = UINT32_MAX};
        uint64_t batch;
        if (!option_parse(&spec, value, &batch, error))
            return false;
        problem->batch = (uint32_t)batch;
        return true;
    }
    return FAIL(error, ERROR_INPUT, "a search for a front has no option \"%.60s\"%s", name,
                empty || evaluates ? "" : " once its problem is loaded");
}

mochila_status mochila_pareto_set(mochila_pareto *problem, const char *name, const char *value,
                                  mochila_error *error) {
    struct error fault;
    bool ok = REQUIRE(problem, &fault) && REQUIRE(name, &fault) && REQUIRE(value, &fault) &&
              set_option(problem, name, value, &fault);
    return api_status(ok, &fault, error);
}

mochila_options *mochila_pareto_options(mochila_pareto *problem) {
    return problem ? problem->options : NULL;
}

static int pass_progress(const mochila_progress *progress, void *context) {
    const mochila_pareto *problem = context;
    return progress->evaluations == 0 &&
           problem->on_progress(progress->iterations, progress->seconds, problem->progress_context);
}

void mochila_pareto_on_progress(mochila_pareto *problem, mochila_pareto_progress_callback *callback,
                                void *context) {
    if (!problem)
        return;
    problem->on_progress = callback;
    problem->progress_context = context;
    mochila_options_on_progress(problem->options, callback ? pass_progress : NULL, problem);
}

size_t mochila_pareto_objectives(const mochila_pareto *problem) {
    return problem ? problem->problem.objectives : 0;
}

size_t mochila_pareto_variables(const mochila_pareto *problem) {
    return problem ? problem->problem.variables : 0;
}

static bool choose_robot(mochila_pareto *problem, enum robot_task task, struct error *error) {
    const struct option_value *own = problem->own;
    struct task_sizes sizes = sizes_of(task);
    if (own[PARETO_OPTION_OBJECTIVES].given || own[PARETO_OPTION_VARIABLES].given)
        return FAIL(error, ERROR_INPUT, "%s has its own %d objectives and %u variables",
                    task_names[task].name, sizes.returns, policy_size(task));
    problem->problem = (struct pareto_problem){PROBLEM_ROBOT, (uint32_t)sizes.returns,
                                               .variables = policy_size(task)};
    return names_add_all(&problem->input.objective_names, task_names[task].objectives,
                         problem->problem.objectives, error);
}

/* A result that is evaluated is scored as it was made, but for what the caller has set. */
static bool load_robot(mochila_pareto *problem, enum robot_task task, struct error *error) {
    const struct option_spec *spec = &pareto_option_specs[PARETO_OPTION_SET];
    const struct option_value *given = &problem->own[PARETO_OPTION_SET];
    const struct recorded_run *recorded = &problem->recorded;
    struct option_value settings = {0}, *seed = &problem->options->values[OPTION_SEED];
    if (task == TASK_COUNT)
        return !given->given ||
               FAIL(error, ERROR_INPUT, "--set is for the robots, such as --problem mo-hopper");
    bool ok = seed->given || !*recorded->seed ||
              option_set(shared_option(OPTION_SEED), recorded->seed, seed, error);
    for (size_t i = 0; ok && i < COUNT_OF(recorded->settings); i++)
        ok = !*recorded->settings[i] || option_set(spec, recorded->settings[i], &settings, error);
    for (uint32_t use = 0; ok && use < given->use_count; use++)
        ok = option_set(spec, given->uses[use], &settings, error);
    ok = ok && (problem->problem.robot = robot_load(task, settings, error));
    options_free(&settings, 1);
    return ok;
}

static bool choose_benchmark(mochila_pareto *problem, struct error *error) {
    const struct option_value *own = problem->own;
    const char *name = own[PARETO_OPTION_PROBLEM].text;
    enum benchmark benchmark = 0;
    while (benchmark < BENCHMARK_COUNT && strcasecmp(name, benchmark_names[benchmark]) != 0)
        benchmark++;
    if (benchmark == BENCHMARK_COUNT)
        return FAIL(
            error, ERROR_INPUT,
            "--problem: \"%.40s\" is not one of dtlz1 to dtlz7, or lsmop1 to lsmop9, or the robots "
            "mo-halfcheetah, mo-hopper, mo-walker2d, mo-swimmer, mo-idp, mo-reacher, mo-pusher, "
            "mo-humanoid and mo-standup",
            name);
    uint32_t objectives = (uint32_t)own[PARETO_OPTION_OBJECTIVES].number;
    uint32_t variables = (uint32_t)own[PARETO_OPTION_VARIABLES].number;
    problem->problem = (struct pareto_problem){
        PROBLEM_BENCHMARK, objectives,
        variables ? variables : usual_variables(benchmark, objectives), .benchmark = benchmark};
    return objectives >= 2 ||
           FAIL(error, ERROR_INPUT, "--objectives 1: one objective has no front; give two or more");
}

static bool choose_built_in(mochila_pareto *problem, enum robot_task task, struct error *error) {
    const struct option_value *own = problem->own;
    bool reads_vectors = own[PARETO_OPTION_START].given || own[PARETO_OPTION_EVALUATE].given;
    uint64_t of_files =
        INPUT_OPTIONS & ~(reads_vectors ? SHARED(ENCODING) | SHARED(DECIMAL_MARK) : 0);
    for (enum option_id option = 0; option < OPTION_COUNT; option++)
        if (of_files >> option & 1 && problem->options->values[option].given)
            return FAIL(error, ERROR_INPUT, "--%s is for a file, not --problem",
                        option_name(option));
    if (own[PARETO_OPTION_MAXIMIZE].given || own[PARETO_OPTION_MINIMIZE].given)
        return FAIL(error, ERROR_INPUT, "--maximize and --minimize are for a table, not --problem");
    return task < TASK_COUNT ? choose_robot(problem, task, error)
                             : choose_benchmark(problem, error);
}

static bool load_file(mochila_pareto *problem, const char *path, struct input_options options,
                      struct error *error) {
    struct warnings warnings = warnings_of(problem->options);
    if (problem->own[PARETO_OPTION_OBJECTIVES].given || problem->own[PARETO_OPTION_VARIABLES].given)
        return FAIL(error, ERROR_INPUT,
                    "--objectives and --variables belong to --problem; a file has its own");
    if (!(problem->report.path = strdup(path)))
        return out_of_memory(error);
    options.objectives = &problem->senses;
    if (!read_input(problem->report.path, &options, &warnings, &problem->input, error))
        return false;
    problem->problem = knapsack_problem(&problem->input);
    return true;
}

static bool load_reference(mochila_pareto *problem, struct error *error) {
    struct pareto_report *report = &problem->report;
    const char *path = problem->own[PARETO_OPTION_REFERENCE].text;
    report->reference_is_given = path || problem->input.front.count > 0;
    if (!path && problem->problem.kind == PROBLEM_BENCHMARK)
        return benchmark_front(&problem->problem, &report->reference, error);
    if (!path) {
        report->reference = problem->input.front;
        problem->input.front.at = NULL;
        return true;
    }
    char texts[MAX_OBJECTIVES][OBJECTIVE_TEXT_SIZE];
    const char *titles[MAX_OBJECTIVES];
    for (uint32_t k = 0; k < problem->problem.objectives; k++)
        titles[k] = objective_name(report, k, texts[k]);
    const struct option_value *own = problem->own;
    struct warnings warnings = warnings_of(problem->options);
    struct sheet_file file = {path, own[PARETO_OPTION_REFERENCE_ENCODING].text,
                              (enum decimal_mark)own[PARETO_OPTION_REFERENCE_MARK].number};
    bool ok = read_points(file, problem->problem.objectives, titles, &warnings, &report->reference,
                          error);
    for (size_t i = 0; ok && i < report->reference.count; i++)
        flip_signs(report, point_at(&report->reference, i));
    return ok;
}

static bool load(mochila_pareto *problem, const char *path, const struct input_options *wishes,
                 struct error *error) {
    const struct option_value *own = problem->own;
    const char *corner = own[PARETO_OPTION_HYPERVOLUME_FROM].text;
    if (problem->problem.objectives > 0)
        return FAIL(error, ERROR_INPUT, "only an empty problem can be loaded");
    if (own[PARETO_OPTION_PROBLEM].given == (path != NULL))
        return FAIL(error, ERROR_INPUT,
                    "give either a FILE or --problem NAME; see mochila pareto --help");
    for (size_t i = PARETO_OPTION_REFERENCE_MARK; i <= PARETO_OPTION_REFERENCE_ENCODING; i++)
        if (own[i].given && !own[PARETO_OPTION_REFERENCE].given)
            return FAIL(error, ERROR_INPUT, "--%s needs --reference", pareto_option_specs[i].name);
    enum robot_task task = path ? TASK_COUNT : find_task(own[PARETO_OPTION_PROBLEM].text);
    bool ok =
        (path ? load_file(problem, path, *wishes, error) : choose_built_in(problem, task, error)) &&
        load_vectors(problem, error) && load_robot(problem, task, error) &&
        load_reference(problem, error) &&
        check_corner(corner, problem->problem.objectives, error) &&
        measure_reference(&problem->report, corner, error);
    if (!ok)
        unload(problem);
    return ok;
}

mochila_status mochila_pareto_load(mochila_pareto *problem, const char *path,
                                   mochila_error *error) {
    struct error fault;
    if (!REQUIRE(problem, &fault))
        return api_status(false, &fault, error);
    struct input_options wishes = reading_wishes(problem->options);
    return api_status(load(problem, path, &wishes, &fault), &fault, error);
}

mochila_status mochila_pareto_load_table(mochila_pareto *problem, const mochila_table *items,
                                         const mochila_table *knapsacks, mochila_error *error) {
    struct error fault;
    if (!REQUIRE(problem, &fault) || !REQUIRE(items, &fault))
        return api_status(false, &fault, error);
    struct input_options wishes = reading_wishes(problem->options);
    const char *name = use_tables(&wishes, items, knapsacks, NULL);
    return api_status(load(problem, name, &wishes, &fault), &fault, error);
}
