#include "san/solve.h"

#include "san/solvers/flows.h"
#include "san/solvers/mixture.h"
#include "san/space/averages.h"
#include "san/space/descriptor.h"
#include "san/space/explore.h"
#include "san/space/symmetry.h"

#include <float.h>

static const double DEFAULT_TOLERANCE = 1e-11;

/* Past this a sparse matrix is seldom of use to the direct method, and the descriptor is faster. */
static const double LARGEST_SPARSE_BYTES = 300e6;

/* An unlumped chain of this size takes a moment to build. */
static const double SMALL_CHAIN = 1e5;

struct san_analysis {
    const struct san_model *model;
    struct san_options options;
    struct team *team;
    const struct warnings *warnings;
    struct error *error;
    struct arena arena;
    struct san_space space;
    struct san_chain chain;
    struct san_classes classes;
};

static void close_analysis(struct san_analysis *analysis) {
    arena_free(&analysis->arena);
    san_free_descriptor(&analysis->chain);
    san_space_close(&analysis->space);
}

static bool open_lumped_space(struct san_analysis *analysis, bool only_if_lumped) {
    uint32_t *partition, automata = analysis->model->automaton_count, last_class = 0;
    if (!NEW_IN(&analysis->arena, partition, automata))
        return out_of_memory(analysis->error);
    bool ok = san_find_replicas(analysis->model, partition, analysis->error);
    for (uint32_t a = 0; a < automata; a++)
        last_class = max_u32(last_class, partition[a]);
    if (ok && !(only_if_lumped && last_class + 1 == automata))
        ok = san_space_open(&analysis->space, analysis->model, partition, analysis->options.memory,
                            analysis->error);
    return ok;
}

/* The lumped chain tells at once how large the unlumped one is. */
static bool check_unlumped_size(struct san_analysis *analysis) {
    size_t most = san_most_states(analysis->options.memory, 1);
    struct san_count count = SAN_NO_COUNT;
    if (san_count_value(san_product_states(analysis->model)) <= (double)most)
        return true;
    bool ok = open_lumped_space(analysis, true) &&
              (!analysis->space.states.count ||
               san_count_reachable(&analysis->space, &count, analysis->error));
    san_space_close(&analysis->space);
    struct san_space unlumped = {
        .layout.model = analysis->model, .memory = analysis->options.memory, .most_states = most};
    return ok && (san_count_value(count) <= (double)most ||
                  san_refuse_size(&unlumped, "without lumping", count, analysis->error));
}

static bool choose_storage(struct san_analysis *analysis) {
    const struct san_options *options = &analysis->options;
    struct san_chain *chain = &analysis->chain;
    double bytes = 12.0 * (double)chain->edge_count + 8.0 * (double)chain->count;
    double room =
        options->memory * (1 - (double)chain->count / (double)analysis->space.most_states);
    bool wanted = options->storage == SAN_SPARSE || options->method == SAN_DIRECT;
    if (wanted && bytes > room)
        return FAIL(analysis->error, ERROR_INPUT,
                    "%s: the model is too large for a sparse matrix: its %zu states and %zu "
                    "transitions take %.3g GB; use --storage auto and --method auto",
                    analysis->model->file, chain->count, chain->edge_count, bytes / 1e9);
    if (!wanted &&
        (options->storage == SAN_DESCRIPTOR || bytes > fmin(room / 2, LARGEST_SPARSE_BYTES)))
        return true;
    return san_chain_expand(chain, analysis->team) || out_of_memory(analysis->error);
}

static bool build_chain(struct san_analysis *analysis) {
    bool ok = analysis->options.no_lumping
                  ? check_unlumped_size(analysis) &&
                        san_space_open(&analysis->space, analysis->model, NULL,
                                       analysis->options.memory, analysis->error)
                  : open_lumped_space(analysis, false);
    ok = ok && san_build_descriptor(&analysis->chain, &analysis->space, analysis->team,
                                    &analysis->arena, analysis->warnings, analysis->error);
    state_set_drop_index(&analysis->space.states);
    return ok && choose_storage(analysis) &&
           (san_find_classes(&analysis->chain, &analysis->classes, &analysis->arena) ||
            out_of_memory(analysis->error));
}

/* Where the lumped chain gives only a lower bound, a small unlumped one is built to count them. */
static bool count_classes(const struct san_analysis *analysis, struct san_solution *solution) {
    struct san_class_counts *class_counts = &solution->class_counts;
    if (!san_count_classes(&analysis->space, &analysis->classes, class_counts, analysis->error))
        return false;
    if (class_counts->exact || san_count_value(solution->reachable_states) > SMALL_CHAIN)
        return true;
    struct error ignored;
    struct san_analysis full = {
        .model = analysis->model,
        .options = {.no_lumping = true,
                    .storage = SAN_DESCRIPTOR,
                    .memory = fmin(analysis->options.memory, 1000 * SMALL_CHAIN)},
        .team = analysis->team,
        .error = &ignored};
    class_counts->exact = build_chain(&full);
    if (class_counts->exact)
        class_counts->closed_classes = san_count_of(full.classes.count);
    close_analysis(&full);
    return true;
}

static void warn_of_classes(const struct san_analysis *analysis,
                            const struct san_class_counts *class_counts) {
    char count[SAN_COUNT_TEXT_SIZE];
    if (*class_counts->deadlock)
        warn_user(analysis->warnings, "%s: the model has %s deadlock%s %s", analysis->model->file,
                  san_count_text(class_counts->deadlocks, count),
                  class_counts->deadlocks.exact == 1 ? ": nothing can happen in the state"
                                                     : "s: nothing can happen in states such as",
                  class_counts->deadlock);
    if (class_counts->closed_classes.exact != 1)
        warn_user(analysis->warnings,
                  "%s: the chain has %s%s closed classes, so where it ends depends on the start; "
                  "the results are the limit from a uniform start over the states where the "
                  "reachability function is true",
                  analysis->model->file, class_counts->exact ? "" : "at least ",
                  san_count_text(class_counts->closed_classes, count));
}

/* Uniform over the unlumped states where the reachability function is true. */
static bool fill_start(struct san_analysis *analysis, double *x) {
    const struct san_space *space = &analysis->space;
    uint32_t root = analysis->model->reachability.node;
    struct san_program program;
    struct san_view view;
    double *values = san_new_values(analysis->model, &analysis->arena), largest = 0;
    bool ok =
        ((san_view_open(&view, &space->layout, &analysis->arena) && values) ||
         out_of_memory(analysis->error)) &&
        san_program_open(&program, &space->layout, &root, 1, &analysis->arena, analysis->error);
    for (size_t state = 0; ok && state < space->states.count; state++) {
        san_unpack(&space->layout, state_key(&space->states, state), &view);
        san_evaluate(&program, &view, values);
        x[state] = values[root] != 0 ? (double)san_orbit(&space->layout, &view).log : -1;
        largest = fmax(largest, x[state]);
    }
    for (size_t state = 0; ok && state < space->states.count; state++)
        x[state] = x[state] < 0 ? 0 : fmax(exp(x[state] - largest), DBL_MIN);
    return ok;
}

static bool find_distribution(struct san_analysis *analysis, struct san_solver *solver, double *x) {
    const struct san_classes *classes = &analysis->classes;
    if (classes->count == 1)
        return san_solve_class(solver, &analysis->chain, classes->members, classes->starts[1], x);
    return fill_start(analysis, x) && san_solve_mixture(solver, &analysis->chain, classes, x);
}

/* If a result rests on states below the floor, the chain is solved again with the lowest floor. One
 * that still does is reported as 0. */
static bool find_results(struct san_analysis *analysis, double *x, struct san_average *averages,
                         struct san_solution *solution) {
    const struct san_options *options = &analysis->options;
    double held = (20.0 + 8.0 * analysis->space.layout.words) * (double)analysis->chain.count;
    struct san_solver solver = {.file = analysis->model->file,
                                .team = analysis->team,
                                .method = options->method,
                                .tolerance = options->tolerance,
                                .floor = SAN_DEFAULT_FLOOR,
                                .most_iterations = options->most_iterations,
                                .memory =
                                    options->memory - san_chain_bytes(&analysis->chain) - held,
                                .error = analysis->error,
                                .used = SAN_DIRECT};
    for (bool again = true; again; solver.floor = SAN_LOWEST_FLOOR) {
        if (!find_distribution(analysis, &solver, x) ||
            !san_average_results(&analysis->space, x, solver.floor, analysis->team, averages,
                                 analysis->error))
            return false;
        again = false;
        for (uint32_t i = 0; i < analysis->model->result_count; i++) {
            bool unsure = averages[i].rests_on_floor && solver.used != SAN_DIRECT;
            again |= unsure && solver.floor > SAN_LOWEST_FLOOR;
            solution->results[i] = unsure ? 0 : averages[i].value + 0.0;
        }
    }
    solution->method = solver.used;
    solution->iterations = solver.iterations;
    return true;
}

static bool solve_chain(struct san_analysis *analysis, struct san_solution *solution) {
    const struct san_model *model = analysis->model;
    double *x = NULL, *scratch = NULL;
    struct san_average *averages = NULL;
    bool ok = (NEW_IN(&analysis->arena, x, analysis->chain.count) &&
               NEW_IN(&analysis->arena, averages, model->result_count) &&
               NEW_ARRAY(solution->results, model->result_count)) ||
              out_of_memory(analysis->error);
    ok = ok && find_results(analysis, x, averages, solution) &&
         (NEW_IN(&analysis->arena, scratch, analysis->chain.count) ||
          out_of_memory(analysis->error));
    if (ok)
        solution->residual = san_residual(&analysis->chain, analysis->team, x, scratch);
    if (ok && !isfinite(solution->residual))
        ok = FAIL(analysis->error, ERROR_RUN,
                  "%s: the rates are too far apart for double precision", model->file);
    for (uint32_t i = 0; ok && i < model->result_count; i++)
        if (!isfinite(solution->results[i]))
            SAN_WARN(model, model->results[i].place, analysis->warnings,
                     "the result '%s' is infinite or undefined in a state that occurs",
                     san_name(model, model->results[i].name));
    return ok;
}

bool san_solve(const struct san_model *model, const struct san_options *options, struct team *team,
               const struct warnings *warnings, struct san_solution *solution,
               struct error *error) {
    struct san_analysis analysis = {
        .model = model, .options = *options, .team = team, .warnings = warnings, .error = error};
    *solution = (struct san_solution){.product_states = san_product_states(model)};
    if (options->method == SAN_DIRECT && options->storage == SAN_DESCRIPTOR)
        return FAIL(error, ERROR_INPUT,
                    "--method direct needs the matrix, which --storage descriptor never forms");
    if (options->tolerance == 0)
        analysis.options.tolerance = DEFAULT_TOLERANCE;
    bool ok = build_chain(&analysis) &&
              san_count_reachable(&analysis.space, &solution->reachable_states, error) &&
              count_classes(&analysis, solution);
    if (ok) {
        warn_of_classes(&analysis, &solution->class_counts);
        solution->solved_states = analysis.chain.count;
        solution->transitions = analysis.chain.edge_count;
        solution->storage = san_is_sparse(&analysis.chain) ? SAN_SPARSE : SAN_DESCRIPTOR;
    }
    ok = ok && solve_chain(&analysis, solution);
    close_analysis(&analysis);
    return ok;
}

void san_solution_free(struct san_solution *solution) {
    free(solution->results);
    solution->results = NULL;
}
