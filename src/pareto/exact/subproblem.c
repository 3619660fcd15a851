#include "pareto/exact/subproblem.h"

#include "core/arena.h"
#include "methods/exact/prover.h"
#include "methods/grasp/prepared.h"
#include "methods/local_proof.h"
#include "methods/table.h"
#include "methods/tree/solver.h"
#include "pareto/scalarisations.h"

/* In the units of a budget, and for the proof in those of its large_tree_work. */
enum { PLAIN_TREE_WORK = 20000000, PLAIN_PRESOLVE_WORK = 100000, FIRST_PROOF_WORK = 1000000 };
enum { MOST_DOUBLINGS = 30 };

/* The most that an objective's terms can add up to in size. */
static double reach_of(const struct model *model, uint32_t k) {
    double reach = 0;
    for (uint32_t item = 0; item < model->items; item++)
        reach += fabs((double)model->objectives[k].values[item]) *
                 (double)max_i64(max_i64(-item_lower(model, item), item_upper(model, item)), 1);
    return reach;
}

static void add_weighted_values(const struct model *model, const double *weights, int64_t *values) {
    double reach = 0;
    for (uint32_t k = 0; k < model->objective_count; k++)
        reach += weights[k] * reach_of(model, k);
    for (uint32_t k = 0; reach > 0 && k < model->objective_count; k++)
        for (uint32_t item = 0; item < model->items; item++)
            values[item] += (int64_t)(weights[k] / reach * WEIGHTED_SCALE *
                                      (double)model->objectives[k].values[item]);
}

/* NO_INDEX if several objectives have a weight. */
static uint32_t lone_objective(const double *weights, uint32_t objectives) {
    uint32_t lone = NO_INDEX, count = 0;
    for (uint32_t k = 0; k < objectives; k++) {
        lone = weights[k] > 0 ? k : lone;
        count += weights[k] > 0;
    }
    return count == 1 ? lone : NO_INDEX;
}

/* `single` borrows from the model and the arena. A lone objective's floor gets no row, as it is
 * the value to beat. */
static bool make_single(const struct model *model, const struct subproblem *subproblem,
                        uint32_t lone, struct model *single, struct arena *arena) {
    *single = (struct model){model->items, .objective_count = 1, model->lower, model->upper};
    if (!NEW_IN(arena, single->rows, (size_t)model->row_count + model->objective_count))
        return false;
    for (uint32_t row = 0; row < model->row_count; row++)
        single->rows[single->row_count++] = model->rows[row];
    for (uint32_t k = 0; k < model->objective_count; k++) {
        const struct objective *objective = &model->objectives[k];
        if (k != lone)
            single->rows[single->row_count++] =
                (struct row){model->items, .coefficients = objective->values,
                             .low = subproblem->floors[k] - objective->constant, .high = NO_HIGH};
    }
    if (lone != NO_INDEX)
        single->objectives[0] = model->objectives[lone];
    else if (NEW_IN(arena, single->objectives[0].values, model->items))
        add_weighted_values(model, subproblem->weights, single->objectives[0].values);
    return single->objectives[0].values != NULL;
}

/* Most subproblems are small, and are over before cuts or probing could pay. */
static bool try_plain_tree(const struct model *single, int64_t to_beat, struct brake brake,
                           struct solution *best, bool *proved, struct error *error) {
    struct budget budget = {.limit = PLAIN_TREE_WORK, .brake = brake};
    struct reduction reduction;
    struct exact_solver solver = {
        &reduction.program, {.presolve_work = PLAIN_PRESOLVE_WORK}, &budget, .best = to_beat};
    bool ok = reduce_model(&reduction, single, &budget) && NEW_ARRAY(solver.counts, single->items);
    *proved = ok && (reduction.infeasible || solve_exactly(&solver, NULL, NULL));
    ok = ((ok && !budget.out_of_memory) || out_of_memory(error)) &&
         (!solver.found || solution_of_counts(&reduction, solver.counts, best, error));
    reduction_free(&reduction);
    free(solver.counts);
    return ok;
}

/* The proof that `solve` would run, with its GRASP. */
static bool try_full_proof(const struct model *single, int64_t work, struct brake brake,
                           struct solution *best, bool *proved, struct error *error) {
    struct recipe recipe;
    if (!method_recipe(method_id("mip"), single, GENERAL_FORM, &recipe, error))
        return false;
    struct search search = {recipe.search, .model = single};
    struct local_proof local;
    local_proof_open(&local, EFFORT_MODEST, brake, SIZE_MAX);
    local.proof.large_tree_work = work;
    struct solution start = {0};
    bool ok =
        recipe.search->prepare(&search, brake, error) && keep_better_copy(&start, best, error);
    if (ok && !must_stop(brake)) {
        enum proof_end end = mip_prover.prove(&search, start, &local.proof);
        *proved = end == PROOF_COMPLETE;
        ok = end != PROOF_OUT_OF_MEMORY || out_of_memory(error);
    } else {
        solution_free(&start);
    }
    keep_better(best, &local.best);
    keep_better(best, &search.start);
    local_proof_close(&local);
    search_close(&search);
    return ok;
}

bool solve_subproblem(const struct pareto_problem *problem, const struct subproblem *subproblem,
                      struct brake brake, void *solution, struct subproblem_answer *answer,
                      struct error *error) {
    const struct model *model = &problem->knapsack->model;
    uint32_t lone = lone_objective(subproblem->weights, model->objective_count);
    int64_t to_beat = lone == NO_INDEX ? NO_VALUE : subproblem->floors[lone] - 1;
    int64_t work = (int64_t)FIRST_PROOF_WORK << min_u32(2 * subproblem->failures, MOST_DOUBLINGS);
    struct arena arena = {0};
    struct model single;
    struct solution best = {0};
    bool ok = (make_single(model, subproblem, lone, &single, &arena) || out_of_memory(error)) &&
              try_plain_tree(&single, to_beat, brake, &best, &answer->proved, error);
    if (ok && !answer->proved && (!best.found || subproblem->failures > 0))
        ok = try_full_proof(&single, work, brake, &best, &answer->proved, error);
    if ((answer->found = best.found && best.value > to_beat))
        store_selection(problem, &best.selection, solution);
    solution_free(&best);
    arena_free(&arena);
    return ok;
}
