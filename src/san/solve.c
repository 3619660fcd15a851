#include "san/solve.h"

#include "backends/cgroup.h"
#include "san/averages.h"
#include "san/descriptor.h"
#include "san/flows.h"
#include "san/symmetry.h"

#include <float.h>

static const double USUAL_TOLERANCE = 1e-11, SAFE_MEMORY_SHARE = 0.75;

/* Past this a sparse matrix is seldom of use to the direct method, and the descriptor is faster. */
static const double LARGEST_SPARSE_BYTES = 300e6;

/* An unlumped chain of this size takes a moment to build. */
static const double SMALL_CHAIN = 1e5;

struct task {
    const struct san_model *model;
    struct san_options options;
    struct team *team;
    const struct warnings *warnings;
    struct error *error;
    struct san_space space;
    struct san_chain chain;
    struct san_classes classes;
};

static void close_task(struct task *task) {
    san_classes_free(&task->classes);
    san_chain_free(&task->chain);
    san_space_close(&task->space);
}

static bool open_lumped_space(struct task *task, bool only_if_lumped) {
    uint32_t *partition, automata = task->model->automaton_count, last_class = 0;
    if (!NEW_ARRAY(partition, automata))
        return out_of_memory(task->error);
    bool ok = san_find_replicas(task->model, partition, task->error);
    for (uint32_t a = 0; a < automata; a++)
        last_class = max_u32(last_class, partition[a]);
    if (ok && !(only_if_lumped && last_class + 1 == automata))
        ok =
            san_space_open(&task->space, task->model, partition, task->options.memory, task->error);
    free(partition);
    return ok;
}

/* The lumped chain tells at once how large the unlumped one is. */
static bool check_unlumped_size(struct task *task) {
    size_t most = san_most_states(task->options.memory, 1);
    struct san_count count = SAN_NO_COUNT;
    if (san_count_value(san_product_states(task->model)) <= (double)most)
        return true;
    bool ok = open_lumped_space(task, true) &&
              (!task->space.states.count || san_count_reachable(&task->space, &count, task->error));
    san_space_close(&task->space);
    if (!ok || san_count_value(count) <= (double)most)
        return ok;
    san_report_too_large(task->model, task->options.memory, most, "without lumping", count,
                         task->error);
    return false;
}

static bool choose_storage(struct task *task) {
    const struct san_options *options = &task->options;
    struct san_chain *chain = &task->chain;
    double bytes = 12.0 * (double)chain->edge_count + 8.0 * (double)chain->count;
    double room = options->memory * (1 - (double)chain->count / (double)task->space.most_states);
    bool wanted = options->storage == SAN_SPARSE || options->method == SAN_DIRECT;
    if (wanted && bytes > room)
        return FAIL(task->error, ERROR_INPUT,
                    "%s: the model is too large for a sparse matrix: its %zu states and %zu "
                    "transitions take %.3g GB; use --storage auto and --method auto",
                    task->model->file, chain->count, chain->edge_count, bytes / 1e9);
    if (!wanted &&
        (options->storage == SAN_DESCRIPTOR || bytes > fmin(room / 2, LARGEST_SPARSE_BYTES)))
        return true;
    return san_chain_expand(chain, task->team) || out_of_memory(task->error);
}

static bool build_chain(struct task *task) {
    bool ok = task->options.no_lumping
                  ? check_unlumped_size(task) && san_space_open(&task->space, task->model, NULL,
                                                                task->options.memory, task->error)
                  : open_lumped_space(task, false);
    ok = ok &&
         san_build_descriptor(&task->chain, &task->space, task->team, task->warnings, task->error);
    state_set_drop_index(&task->space.states);
    return ok && choose_storage(task) &&
           (san_find_classes(&task->chain, &task->classes) || out_of_memory(task->error));
}

/* Where the lumped chain leaves the count open, a small unlumped one settles it. */
static bool count_endings(const struct task *task, struct san_solution *solution) {
    struct san_endings *endings = &solution->endings;
    if (!san_count_endings(&task->space, &task->classes, endings, task->error))
        return false;
    if (endings->exact || san_count_value(solution->reachable_states) > SMALL_CHAIN)
        return true;
    struct error ignored;
    struct task full = {.model = task->model,
                        .options = {.no_lumping = true,
                                    .storage = SAN_DESCRIPTOR,
                                    .memory = fmin(task->options.memory, 1000 * SMALL_CHAIN)},
                        .team = task->team,
                        .error = &ignored};
    endings->exact = build_chain(&full);
    if (endings->exact)
        endings->closed_classes = san_count_of(full.classes.count);
    close_task(&full);
    return true;
}

static void report_endings(const struct task *task, const struct san_endings *endings) {
    char count[SAN_COUNT_TEXT_SIZE];
    if (*endings->deadlock)
        warn_user(task->warnings, "%s: the model has %s deadlock%s %s", task->model->file,
                  san_count_text(endings->deadlocks, count),
                  endings->deadlocks.exact == 1 ? ": nothing can happen in the state"
                                                : "s: nothing can happen in states such as",
                  endings->deadlock);
    if (endings->closed_classes.exact != 1)
        warn_user(task->warnings,
                  "%s: the chain has %s%s closed classes, so where it ends depends on the start; "
                  "the results are the limit from a uniform start over the states where the "
                  "reachability function is true",
                  task->model->file, endings->exact ? "" : "at least ",
                  san_count_text(endings->closed_classes, count));
}

/* Uniform over the unlumped states where the reachability function is true. */
static bool fill_start(const struct task *task, double *x) {
    const struct san_space *space = &task->space;
    uint32_t root = task->model->reachability.node;
    struct san_program program = {0};
    struct san_view view;
    double *values = san_new_values(task->model), largest = 0;
    bool ok = ((san_view_open(&view, &space->layout) && values) || out_of_memory(task->error)) &&
              san_program_open(&program, &space->layout, &root, 1, task->error);
    for (size_t state = 0; ok && state < space->states.count; state++) {
        san_unpack(&space->layout, state_key(&space->states, state), &view);
        san_evaluate(&program, &view, values);
        x[state] = values[root] != 0 ? (double)san_orbit(&space->layout, &view).log : -1;
        largest = fmax(largest, x[state]);
    }
    for (size_t state = 0; ok && state < space->states.count; state++)
        x[state] = x[state] < 0 ? 0 : fmax(exp(x[state] - largest), DBL_MIN);
    san_program_close(&program);
    san_view_close(&view);
    free(values);
    return ok;
}

static bool find_distribution(const struct task *task, struct san_solver *solver, double *x) {
    const struct san_classes *classes = &task->classes;
    if (classes->count == 1)
        return san_solve_class(solver, &task->chain, classes->members, classes->starts[1], x);
    return fill_start(task, x) && san_solve_mixture(solver, &task->chain, classes, x);
}

/* A result that is made of very rare states asks the iteration to go on, with a lower floor. */
static bool find_results(const struct task *task, double *x, struct san_average *averages,
                         struct san_solution *solution) {
    const struct san_options *options = &task->options;
    double held = (20.0 + 8.0 * task->space.layout.words) * (double)task->chain.count;
    struct san_solver solver = {.file = task->model->file,
                                .team = task->team,
                                .method = options->method,
                                .tolerance = options->tolerance,
                                .floor = SAN_USUAL_FLOOR,
                                .most_iterations = options->most_iterations,
                                .memory = options->memory - san_chain_bytes(&task->chain) - held,
                                .error = task->error,
                                .used = SAN_DIRECT};
    for (bool again = true; again; solver.floor = SAN_LOWEST_FLOOR) {
        if (!find_distribution(task, &solver, x) ||
            !san_average_results(&task->space, x, solver.floor, task->team, averages, task->error))
            return false;
        again = false;
        for (uint32_t i = 0; i < task->model->result_count; i++) {
            bool unsure = averages[i].rests_on_floor && solver.used != SAN_DIRECT;
            again |= unsure && solver.floor > SAN_LOWEST_FLOOR;
            solution->results[i] = unsure ? 0 : averages[i].value + 0.0;
        }
    }
    solution->method = solver.used;
    solution->iterations = solver.iterations;
    return true;
}

static bool solve_chain(const struct task *task, struct san_solution *solution) {
    const struct san_model *model = task->model;
    double *x = NULL, *scratch = NULL;
    struct san_average *averages = NULL;
    bool ok = (NEW_ARRAY(x, task->chain.count) && NEW_ARRAY(averages, model->result_count) &&
               NEW_ARRAY(solution->results, model->result_count)) ||
              out_of_memory(task->error);
    ok = ok && find_results(task, x, averages, solution) &&
         (NEW_ARRAY(scratch, task->chain.count) || out_of_memory(task->error));
    if (ok)
        solution->residual = san_residual(&task->chain, task->team, x, scratch);
    if (ok && !isfinite(solution->residual))
        ok = FAIL(task->error, ERROR_RUN, "%s: the rates are too far apart for double precision",
                  model->file);
    for (uint32_t i = 0; ok && i < model->result_count; i++)
        if (!isfinite(solution->results[i]))
            san_warn(model, model->results[i].place, task->warnings,
                     "the result '%s' is infinite or undefined in a state that occurs",
                     san_name(model, model->results[i].name));
    free(x);
    free(scratch);
    free(averages);
    return ok;
}

bool san_solve(const struct san_model *model, const struct san_options *options, struct team *team,
               const struct warnings *warnings, struct san_solution *solution,
               struct error *error) {
    struct task task = {
        .model = model, .options = *options, .team = team, .warnings = warnings, .error = error};
    *solution = (struct san_solution){.product_states = san_product_states(model)};
    if (options->method == SAN_DIRECT && options->storage == SAN_DESCRIPTOR)
        return FAIL(error, ERROR_INPUT,
                    "--method direct needs the matrix, which --storage descriptor never forms");
    if (options->memory == 0)
        task.options.memory = SAFE_MEMORY_SHARE * usable_memory(SYSTEM_ROOT);
    if (options->tolerance == 0)
        task.options.tolerance = USUAL_TOLERANCE;
    bool ok = build_chain(&task) &&
              san_count_reachable(&task.space, &solution->reachable_states, error) &&
              count_endings(&task, solution);
    if (ok) {
        report_endings(&task, &solution->endings);
        solution->solved_states = task.chain.count;
        solution->transitions = task.chain.edge_count;
        solution->storage = san_is_sparse(&task.chain) ? SAN_SPARSE : SAN_DESCRIPTOR;
    }
    ok = ok && solve_chain(&task, solution);
    close_task(&task);
    return ok;
}

void san_solution_free(struct san_solution *solution) {
    free(solution->results);
    solution->results = NULL;
}
