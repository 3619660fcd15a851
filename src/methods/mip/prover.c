/* The proof for any model. It runs iterations of the GRASP itself between the nodes of its tree, as
 * solutions from other ranks would arrive at other times in each run. */
#include "methods/mip/prover.h"

#include "methods/grasp/learning.h"
#include "methods/grasp/prepared.h"
#include "methods/mip/conflict.h"
#include "methods/tree/solver.h"

/* A quick proof has enough for a few passes over the model, unless that takes long. */
enum { QUICK_WORK = 10000000, QUICK_PASSES = 200, MOST_QUICK_ENTRIES = 1000000 };

enum { SETUP_PASSES = 20 }; /* over the model, which cannot be cut short */

/* Under --iterations the master grants work for each iteration of the tabu search. One of the GRASP
 * costs about so many times as much. */
enum { ITERATION_FACTOR = 8 };

enum { CUT_ROUNDS = 60, RELIABLE = 4, OPTIMISTIC_WORK = 100000000 };

/* The GRASP may use some work at first, a tenth of what the tree has used, and half as much again
 * as it took to reach its last improvement. That last share may pass the tree's by the head start.
 */
enum { FIRST_SEARCH_WORK = 20000000, TREE_PARTS = 10, HEAD_START = 200000000 };
enum { STALLED_ITERATIONS = 8 };

static const uint64_t SEED = 0x6d6970; /* its own, so that it does not repeat the search */

extern const struct method grasp_method;

struct mip_run {
    const struct proof *proof;
    struct shortlist *list;
    const struct reduction *reduction;
    struct exact_solver solver;
    struct budget budget;
    /* For the GRASP, which a quick proof does without. */
    const struct guide *guide;
    struct experience *experience;
    struct grasp_report *report;
    uint64_t iterations;
    int64_t search_work, fruitful_work; /* all of it, and up to its last improvement */
};

static void tell_found(struct mip_run *run, const struct solution *solution) {
    struct solution copy = {0};
    struct error ignored;
    if (allocated(&run->budget, keep_better_copy(&copy, solution, &ignored)))
        run->proof->found(run->proof->context, copy);
}

static void announce(struct mip_run *run, const int64_t *counts) {
    struct solution solution;
    struct error ignored;
    if (!allocated(&run->budget, solution_of_counts(run->reduction, counts, &solution, &ignored)))
        return;
    tell_found(run, &solution);
    allocated(&run->budget, shortlist_offer(run->list, solution, 0));
}

static void announce_news(struct mip_run *run) {
    struct exact_solver *solver = &run->solver;
    if (solver->found)
        announce(run, solver->counts);
    if (solver->found && run->experience)
        experience_offer(run->experience, solver->program, solver->counts);
    solver->found = false;
    if (!run->budget.out_of_memory)
        run->proof->bounded(run->proof->context, max_i64(solver->bound, solver->best));
}

/* Returns true if it is better than any so far. */
static bool take_best_elite(struct mip_run *run) {
    uint32_t best = best_elite(run->experience);
    if (run->experience->values[best] <= run->solver.best)
        return false;
    run->solver.best = run->experience->values[best];
    announce(run, elite_counts(run->experience, run->solver.program, best));
    return true;
}

static void iterate(struct mip_run *run) {
    struct budget *budget = &run->budget;
    int64_t before = budget->used;
    struct attempt attempt;
    memset(run->report, 0, sizeof *run->report);
    if (grasp_iterate(run->guide, run->experience, SEED, ++run->iterations, &attempt, budget)) {
        report_attempt(run->report, run->experience, &attempt, run->iterations,
                       budget->used - before);
        experience_learn(run->experience, run->guide, SEED, run->experience, run->report, budget);
    }
    point_close(&attempt.point);
    run->search_work += budget->used - before;
    if (take_best_elite(run))
        run->fruitful_work = run->search_work;
}

static bool is_searchs_turn(const struct mip_run *run) {
    int64_t tree_work = run->budget.used - run->search_work;
    int64_t earned = min_i64(3 * run->fruitful_work / 2, tree_work + HEAD_START);
    return run->search_work < FIRST_SEARCH_WORK + tree_work / TREE_PARTS + earned;
}

static void attend(struct exact_solver *solver, bool stalled) {
    struct mip_run *run = solver->context;
    announce_news(run);
    run->budget.out_of_memory |= solver->bytes > run->proof->memory_limit;
    for (int due = stalled ? STALLED_ITERATIONS : 0;
         run->experience && (due > 0 || is_searchs_turn(run)) && !is_spent(&run->budget); due--)
        iterate(run);
}

static void keep_pace(void *context) {
    const struct mip_run *run = context;
    if (run->proof->brake.attend)
        run->proof->brake.attend(run->proof->brake.context);
    if (run->proof->pace)
        run->proof->pace(run->proof->context, run->solver.settled);
}

static bool open_search(struct mip_run *run, const struct prepared_model *prepared,
                        const struct solution *start, struct arena *arena) {
    const struct program *program = &run->reduction->program;
    run->guide = &prepared->guide;
    run->report = arena_new(arena, 1, report_bytes(change_room(program)));
    run->experience = arena_new(arena, 1, experience_bytes(program));
    return allocated(&run->budget, run->report && run->experience &&
                                       begin_from_start(run->experience, prepared, LEAST_EFFORT,
                                                        start->found ? start : NULL));
}

static enum proof_end prove_reduced(struct mip_run *run, const struct prepared_model *prepared) {
    const struct solution *start =
        run->list->count > 0 ? &run->list->entries->solution : &(struct solution){0};
    const struct program *program = &run->reduction->program;
    struct arena arena = {0};
    int64_t best = start->found ? start->value : NO_VALUE;
    bool is_quick = run->proof->effort == EFFORT_QUICK;
    struct solver_settings settings = {
        MODEL_PRESOLVE_WORK, CUT_ROUNDS, RELIABLE, is_quick ? 0 : OPTIMISTIC_WORK,
        .never_gives_up = run->proof->effort == EFFORT_FULL && !run->proof->pace};
    run->solver = (struct exact_solver){program,      settings,         &run->budget,
                                        .best = best, .attend = attend, .context = run};
    bool solved = run->reduction->infeasible;
    if (!solved &&
        allocated(&run->budget, NEW_IN(&arena, run->solver.counts, program->size.items)) &&
        (!prepared || open_search(run, prepared, start, &arena))) {
        if (start->found)
            tell_found(run, start);
        if (run->experience)
            take_best_elite(run);
        solved = solve_exactly(&run->solver, NULL, NULL);
        announce_news(run);
    }
    arena_free(&arena);
    if (run->budget.out_of_memory)
        return PROOF_OUT_OF_MEMORY;
    return run->budget.stopped ? PROOF_STOPPED : solved ? PROOF_COMPLETE : PROOF_GAVE_UP;
}

static int64_t count_entries(const struct model *model) {
    int64_t entries = model->items;
    for (uint32_t row = 0; row < model->row_count; row++)
        entries += model->rows[row].size;
    return entries;
}

enum proof_end prove_by_tree(const struct search *search, struct shortlist *list,
                             const struct proof *proof, int64_t most_work, double *settled) {
    struct mip_run run = {
        proof, list,
        .budget = {.limit = most_work,
                   .brake = {proof->brake.deadline, proof->brake.pulled, keep_pace, &run}}};
    const struct prepared_model *prepared =
        search->method == &grasp_method && proof->effort != EFFORT_QUICK ? search->state : NULL;
    struct reduction own = {0};
    enum proof_end end = PROOF_GAVE_UP;
    run.reduction = prepared ? &prepared->reduction : &own;
    shortlist_settle(list);
    if (most_work / SETUP_PASSES >= count_entries(search->model))
        end = prepared || reduce_model(&own, search->model, &run.budget)
                  ? prove_reduced(&run, prepared)
                  : PROOF_OUT_OF_MEMORY;
    reduction_free(&own);
    shortlist_settle(list);
    *settled = end == PROOF_COMPLETE ? 1 : run.solver.settled;
    return end == PROOF_COMPLETE && list->wanted > 1 && list->count > 0 ? PROOF_GAVE_UP : end;
}

int64_t tree_work_for(const struct model *model, const struct proof *proof) {
    int64_t entries = count_entries(model);
    if (proof->effort == EFFORT_QUICK)
        return entries > MOST_QUICK_ENTRIES ? 0 : QUICK_WORK + QUICK_PASSES * entries;
    if (proof->effort == EFFORT_FULL || proof->large_tree_work > INT64_MAX / ITERATION_FACTOR)
        return INT64_MAX;
    return proof->large_tree_work * ITERATION_FACTOR;
}

static enum proof_end prove(const struct search *search, struct solution start,
                            const struct proof *proof) {
    struct shortlist list = {.wanted = max_u32(proof->wanted, 1)};
    double settled;
    if (start.found && !shortlist_offer(&list, start, 0))
        return PROOF_OUT_OF_MEMORY;
    enum proof_end end =
        prove_by_tree(search, &list, proof, tree_work_for(search->model, proof), &settled);
    if (end == PROOF_COMPLETE && list.wanted > 1)
        proof->listed(proof->context, list);
    else
        shortlist_free(&list);
    return end;
}

const struct prover mip_prover = {
    .revision = 1, .searches_too = true, .prove = prove, .find_conflict = find_clashing_rows};
