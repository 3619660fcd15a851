#include "methods/tree/solver.h"

#include "methods/tree/branch_and_cut.h"
#include "methods/tree/resume.h"
#include "methods/tree/shapes.h"
#include "methods/tree/turns.h"
#include "presolve/presolve.h"

/* The first optimistic try asks for this part of the gap below the bound. */
enum { FIRST_PART = 32 };

/* Beside the settings' work, a try gets that of so many roots, and up to as much again as a part of
 * all that has been used. */
enum { ROOTS_PER_TRY = 20, USED_PART = 8 };

/* Looks only for solutions that beat `value`. That fixes many more items, and either finds the
 * optimum or brings the bound down to it. */
static enum stage_end try_above(struct solver_stage *stage, struct node_solver *root,
                                int64_t value) {
    struct domain *domain = &root->domain;
    struct exact_solver solver = {domain->program, stage->solver->settings, stage->budget,
                                  .best = value};
    if (!allocated(stage->budget, NEW_ARRAY(solver.counts, domain->program->size.items)))
        return STAGE_UNFINISHED;
    size_t mark = domain->trail_size;
    int64_t limit = budget_narrow(stage->budget, solver.settings.optimistic_work +
                                                     ROOTS_PER_TRY * root->first_work +
                                                     min_i64(stage->budget->used / USED_PART,
                                                             solver.settings.optimistic_work));
    solver.settings.optimistic_work = 0;
    narrow_by_profits(&root->exact, domain, value + 1);
    bool solved = solve_exactly(&solver, domain->lower, domain->upper);
    domain_undo(domain, mark);
    stage->budget->limit = limit;
    if (solver.found)
        take_solution(stage, solver.counts);
    free(solver.counts);
    if (tighten_bound(stage, solved ? solver.best : max_i64(solver.best, solver.bound)))
        return STAGE_SOLVED;
    return solved ? STAGE_GOES_ON : STAGE_UNFINISHED;
}

/* Starts near the bound and comes down, until a try gets too costly. */
static enum stage_end try_optimistically(struct solver_stage *stage, struct node_solver *root) {
    const struct exact_solver *solver = stage->solver;
    if (solver->settings.optimistic_work == 0 || solver->best == NO_VALUE ||
        stage->optimism_failed || solver->listed)
        return STAGE_GOES_ON;
    int64_t top = bound_by_prices(&root->exact, &root->domain);
    enum stage_end end = STAGE_GOES_ON;
    int64_t half_gap = top / 2 - solver->best / 2;
    for (int128 drop = 1 + half_gap / (FIRST_PART / 2); end == STAGE_GOES_ON && drop <= half_gap;
         drop *= 2)
        if (top - drop < solver->bound)
            end = try_above(stage, root, (int64_t)(top - drop));
    stage->optimism_failed = end == STAGE_UNFINISHED;
    return end == STAGE_SOLVED ? end : STAGE_GOES_ON;
}

static enum stage_end branch_and_cut(struct solver_stage *stage) {
    struct node_solver *root = node_solver_open(stage->program, stage->budget);
    enum stage_end end = root ? cut_root(stage, &root) : STAGE_UNFINISHED;
    if (end == STAGE_GOES_ON)
        end = try_optimistically(stage, root);
    if (end == STAGE_GOES_ON)
        end = branch_from_root(stage, root);
    node_solver_close(root);
    return end;
}

static enum stage_end try_parts(struct solver_stage *stage) {
    return stage->solver->listed ? STAGE_GOES_ON : solve_parts(stage, solve_exactly);
}

static enum stage_end run_stage(struct solver_stage *stage) {
    static enum stage_end (*const methods[])(struct solver_stage *) = {
        try_parts, try_groups, shrink_by_sweeps, branch_and_cut};
    const struct program *program = stage->program;
    if (!(stage->solver->listed ? presolve_keeping_all : presolve)(
            &stage->reduction, stage->solver->settings.presolve_work, stage->budget))
        return STAGE_UNFINISHED;
    if (stage->reduction.infeasible)
        return STAGE_SOLVED;
    if (program->size.items == 0) {
        if (program->constant > stage->solver->best)
            take_solution(stage, NULL);
        return STAGE_SOLVED;
    }
    measure_values(stage);
    enum stage_end end = STAGE_GOES_ON;
    for (size_t i = 0; end == STAGE_GOES_ON && i < COUNT_OF(methods); i++)
        end = is_spent(stage->budget) ? STAGE_UNFINISHED : methods[i](stage);
    return end;
}

bool solve_exactly(struct exact_solver *solver, const int64_t *lower, const int64_t *upper) {
    struct solver_stage stage = {solver, solver->budget, .program = &stage.reduction.program};
    solver->bound = INT64_MAX;
    enum stage_end end =
        reduce_to_bounds(&stage.reduction, solver->program, lower, upper, solver->budget)
            ? STAGE_SHRUNK
            : STAGE_UNFINISHED;
    if (solver->long_solve) {
        stage.route_start = solver->long_solve->route.count;
        end = end == STAGE_SHRUNK ? start_route(&stage) : end;
    }
    while (end == STAGE_SHRUNK)
        if ((end = run_stage(&stage)) == STAGE_SHRUNK && stage.is_long)
            end = start_route(&stage);
    reduction_free(&stage.reduction);
    return end == STAGE_SOLVED && !solver->budget->out_of_memory;
}
