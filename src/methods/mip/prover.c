#include "methods/mip/prover.h"

#include "methods/mip/rounds.h"
#include "methods/nearby/nearby.h"
#include "methods/tree/solver.h"

/* A quick proof has enough for a few passes over the model, unless that takes long. */
enum { QUICK_WORK = 10000000, QUICK_PASSES = 200, MOST_QUICK_ENTRIES = 1000000 };
enum { EXPECTED_WORK = 200000000 };

enum { SETUP_PASSES = 20 }; /* over the model, which cannot be cut short */

/* Under --iterations the master grants work for each iteration of the tabu search. One of the GRASP
 * costs about so many times as much. */
enum { ITERATION_FACTOR = 8 };

enum { CUT_ROUNDS = 60, RELIABLE = 4, OPTIMISTIC_WORK = 100000000 };

enum { STALLED_ITERATIONS = 8 };

static const struct tree_sizes USUAL_SIZES = {
    .opening = 320000000, .setups_per_piece = 20, .most_open = 1 << 19};

static void announce_news(struct mip_run *run) {
    struct exact_solver *solver = &run->solver;
    if (solver->found)
        announce(run, solver->counts, program_value(solver->program, solver->counts));
    if (solver->found && run->search.experience)
        experience_offer(run->search.experience, solver->program, solver->counts);
    solver->found = false;
    if (!run->budget.out_of_memory && !run->long_solve.resuming && !run->long_solve.damaged &&
        !run->lists)
        run->proof->bounded(run->proof->context, max_i64(solver->bound, solver->best));
}

static void attend(struct exact_solver *solver, bool stalled) {
    struct mip_run *run = solver->context;
    struct budget *budget = &run->budget;
    announce_news(run);
    budget->out_of_memory |= solver->bytes > run->proof->memory_limit;
    if (!run->search.prepared || run->long_solve.begun)
        return;
    for (int due = stalled ? STALLED_ITERATIONS : 0;
         (due > 0 || own_search_due(&run->search, budget->used, run->sizes.opening) > 0) &&
         !is_spent(budget);
         due--) {
        own_search_iterate(&run->search, budget);
        take_best_elite(run);
    }
}

static void keep_pace(void *context) {
    const struct mip_run *run = context;
    if (run->proof->brake.attend)
        run->proof->brake.attend(run->proof->brake.context);
    if (run->proof->pace)
        run->proof->pace(run->proof->context);
}

/* The solver's counts are the caller's to free. */
static bool open_solver(struct mip_run *run, const struct reduction *reduction, int64_t best) {
    const struct proof *proof = run->proof;
    struct solver_settings settings = {MODEL_PRESOLVE_WORK, CUT_ROUNDS, RELIABLE,
                                       proof->effort == EFFORT_QUICK ? 0 : OPTIMISTIC_WORK,
                                       .never_gives_up =
                                           proof->effort == EFFORT_FULL && !proof->pace};
    run->reduction = reduction;
    run->long_solve.route.count = 0;
    run->solver = (struct exact_solver){&reduction->program, settings,      &run->budget, best,
                                        .attend = attend,    .context = run};
    return allocated(&run->budget, NEW_ARRAY(run->solver.counts, reduction->program.size.items));
}

/* With a prepared model, the proof runs a search of its own. */
static bool find_optimum(struct mip_run *run, const struct reduction *reduction,
                         const struct prepared_model *prepared) {
    const struct solution *start = run->start.found ? &run->start : NULL;
    bool solved = reduction->infeasible;
    if (solved)
        return true;
    if (open_solver(run, reduction, start ? start->value : NO_VALUE) &&
        (!prepared || allocated(&run->budget, own_search_open(&run->search, prepared, start)))) {
        run->solver.long_solve = &run->long_solve;
        take_best_elite(run);
        solved = solve_exactly(&run->solver, NULL, NULL);
        announce_news(run);
    }
    own_search_close(&run->search);
    free(run->solver.counts);
    return solved;
}

static void tell_list(struct mip_run *run) {
    for (size_t i = run->list->count; i-- > 0;)
        allocated(&run->budget, tell_found(run->proof, &run->list->entries[i].solution));
}

/* The optimum bounds the tree, which so ends as soon as the list is full of ties with it. */
static void take_listed(struct exact_solver *solver, int64_t value) {
    struct mip_run *run = solver->context;
    announce(run, solver->counts, value);
    solver->best = value_to_beat(&run->pass);
    solver->bound = min_i64(solver->bound, run->list->entries->solution.value);
}

static bool list_in_tree(struct mip_run *run, const struct reduction *reduction,
                         struct long_solve *long_solve) {
    int64_t best = value_to_beat(&run->pass);
    if (best == run->list->entries->solution.value)
        return true;
    bool ok = open_solver(run, reduction, best);
    run->solver.listed = take_listed;
    run->solver.long_solve = long_solve;
    ok = ok && !is_spent(&run->budget) && solve_exactly(&run->solver, NULL, NULL);
    free(run->solver.counts);
    shortlist_settle(run->list);
    return ok;
}

/* A resumed solve could not repeat how the list rose, so what is left of the opening is a solve of
 * its own. */
static bool run_pass(struct mip_run *run, const struct reduction *reduction) {
    struct budget *budget = &run->budget;
    int64_t limit = budget_narrow(budget, run->sizes.opening - budget->used);
    bool solved = !run->long_solve.resuming && list_in_tree(run, reduction, NULL);
    budget->limit = limit;
    return solved || list_in_tree(run, reduction, &run->long_solve);
}

static void begin_list(struct mip_run *run, const struct model *model) {
    shortlist_settle(run->list);
    solution_free(&run->start);
    int64_t optimum = run->list->entries->solution.value;
    run->proof->bounded(run->proof->context, optimum);
    run->lists = true;
    run->pass = first_pass(run->list);
    search_nearby(model, run->list, optimum, &run->budget);
    tell_list(run);
}

/* For a list that holds the optimum. */
static bool list_runners_up(struct mip_run *run, const struct model *model,
                            const struct reduction *reduction) {
    if (!run->lists)
        begin_list(run, model);
    run->long_solve.begun = true;
    while (run_pass(run, reduction))
        if (!next_pass(&run->pass))
            return true;
    return false;
}

static bool solve_model(struct mip_run *run, const struct search *search) {
    const struct prepared_model *prepared =
        run->proof->effort != EFFORT_QUICK ? search->prepared : NULL;
    const struct shortlist *list = run->list;
    struct reduction all = {0}; /* which keeps every solution */
    bool solved =
        (prepared && run->pass.wanted == 1) || reduce_model(&all, search->model, &run->budget);
    if (solved && !run->lists)
        solved = find_optimum(run, prepared ? &prepared->reduction : &all, prepared) &&
                 !run->long_solve.resuming;
    if (solved && run->pass.wanted > 1 && list->count > 0)
        solved = list_runners_up(run, search->model, &all);
    reduction_free(&all);
    return solved && !run->long_solve.resuming;
}

/* `*damaged` says that the saved words, or findings from a file, have made no sense. */
static enum proof_end prove_from(struct word_cursor saved, struct mip_run run,
                                 const struct search *search, double *settled, bool *damaged) {
    struct brake brake = run.proof->brake;
    struct shortlist *list = run.list;
    struct error ignored;
    bool resuming = read_run_words(&saved, &run, search->model);
    run.budget.brake = (struct brake){brake.deadline, brake.pulled, keep_pace, &run};
    run.long_solve = (struct long_solve){run.sizes.opening, branch_in_rounds, &run,
                                         .resuming = resuming, .saved = saved};
    shortlist_settle(list);
    if (!resuming && list->count > 0)
        allocated(&run.budget, keep_better_copy(&run.start, &list->entries->solution, &ignored));
    tell_list(&run);
    bool solved = solve_model(&run, search);
    shortlist_settle(list);
    list->wanted = run.pass.wanted;
    if (list->wanted > 1 && list->count > 0) /* of ties, the last that is told counts */
        allocated(&run.budget, tell_found(run.proof, &list->entries->solution));
    *settled = solved ? 1 : run.solver.settled;
    *damaged = run.long_solve.damaged || (run.long_solve.resuming && !is_spent(&run.budget));
    word_list_free(&run.long_solve.route);
    solution_free(&run.start);
    if (run.budget.out_of_memory)
        return PROOF_OUT_OF_MEMORY;
    return run.budget.stopped ? PROOF_STOPPED : solved ? PROOF_COMPLETE : PROOF_GAVE_UP;
}

static int64_t count_entries(const struct model *model) {
    int64_t entries = model->items;
    for (uint32_t row = 0; row < model->row_count; row++)
        entries += model->rows[row].size;
    return entries;
}

enum proof_end prove_by_sized_tree(const struct search *search, struct shortlist *list,
                                   const struct proof *proof, int64_t most_work,
                                   struct tree_sizes sizes, double *settled) {
    struct mip_run run = {proof, sizes, list, .budget = {.limit = most_work},
                          .pass = {list, list->wanted, NO_VALUE}};
    bool damaged;
    *settled = 0;
    shortlist_settle(list);
    if (most_work / SETUP_PASSES < count_entries(search->model))
        return PROOF_GAVE_UP;
    enum proof_end end = prove_from(proof->saved, run, search, settled, &damaged);
    if (damaged)
        end = prove_from((struct word_cursor){0}, run, search, settled, &damaged);
    return damaged ? PROOF_GAVE_UP : end;
}

enum proof_end prove_by_tree(const struct search *search, struct shortlist *list,
                             const struct proof *proof, int64_t most_work, double *settled) {
    return prove_by_sized_tree(search, list, proof, most_work, USUAL_SIZES, settled);
}

int64_t tree_work_for(const struct model *model, const struct proof *proof) {
    int64_t entries = count_entries(model);
    int64_t quick_work = proof->is_expected ? EXPECTED_WORK : QUICK_WORK;
    if (proof->effort == EFFORT_QUICK)
        return entries > MOST_QUICK_ENTRIES ? 0 : quick_work + QUICK_PASSES * entries;
    if (proof->effort == EFFORT_FULL || proof->large_tree_work > INT64_MAX / ITERATION_FACTOR)
        return INT64_MAX;
    return proof->large_tree_work * ITERATION_FACTOR;
}
