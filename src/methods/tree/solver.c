#include "methods/tree/solver.h"

#include "methods/groups/groups.h"
#include "methods/simplex/sweeps.h"
#include "methods/tree/branch_and_cut.h"
#include "presolve/parts.h"
#include "presolve/presolve.h"

enum { SWEEPS = 60, IDLE_TRIES = 3 };
static const double SHRUNK_BY_SWEEPS = 0.7; /* the share of the items that may still be open */

/* The first optimistic try asks for this part of the gap below the bound. */
enum { FIRST_PART = 32 };

/* Fixes the part's items at its best solution. */
static enum stage_end solve_part(struct solver_stage *stage, const struct parts *parts,
                                 uint32_t part, struct domain *domain, int64_t *counts) {
    struct program program;
    if (!part_program(parts, part, &program, stage->budget))
        return STAGE_UNFINISHED;
    struct exact_solver solver = {&program, stage->solver->settings, stage->budget, NO_VALUE,
                                  .counts = counts};
    bool solved = solve_exactly(&solver, NULL, NULL);
    for (uint32_t i = 0; solver.found && i < program.size.items; i++)
        domain_narrow(domain, parts->items[parts->item_starts[part] + i], counts[i], counts[i]);
    program_free(&program);
    return !solved ? STAGE_UNFINISHED : solver.found ? STAGE_GOES_ON : STAGE_SOLVED;
}

/* All but the largest, which then has the whole's best value to beat. */
static enum stage_end solve_small_parts(struct solver_stage *stage) {
    struct parts parts;
    struct domain domain = {0};
    int64_t *counts = NULL;
    uint32_t items = stage->program->size.items;
    enum stage_end end = STAGE_GOES_ON;
    if (!parts_find(&parts, stage->program, stage->budget) ||
        (parts.count > 1 && !(domain_open(&domain, stage->program, stage->budget) &&
                              allocated(stage->budget, NEW_IN(&parts.arena, counts, items)))))
        end = STAGE_UNFINISHED;
    for (uint32_t part = 0; end == STAGE_GOES_ON && part + 1 < parts.count; part++)
        end = solve_part(stage, &parts, part, &domain, counts);
    if (end == STAGE_GOES_ON && parts.count > 1)
        end = shrink_to(stage, &domain);
    domain_close(&domain);
    parts_free(&parts);
    return end;
}

static enum stage_end try_groups(struct solver_stage *stage) {
    int64_t *counts;
    bool found = false;
    if (stage->tried_groups ||
        !allocated(stage->budget, NEW_ARRAY(counts, stage->program->size.items)))
        return STAGE_GOES_ON;
    enum groups_end end =
        solve_groups(stage->program, needed_value(stage), counts, &found, stage->budget);
    if (found)
        take_solution(stage, counts);
    free(counts);
    stage->tried_groups = end == GROUPS_UNFINISHED;
    return end == GROUPS_SOLVED ? STAGE_SOLVED : STAGE_GOES_ON;
}

/* With too many rows for the simplex, rough prices and better solutions may still shrink it. */
static enum stage_end shrink_by_sweeps(struct solver_stage *stage) {
    const struct program *program = stage->program;
    struct domain domain = {0};
    struct exact_bound exact;
    double *shares = NULL;
    enum stage_end end = STAGE_UNFINISHED;
    if (!stage->solver->attend ||
        min_u32(program->size.rows, program->size.items) <= MOST_TIGHT_ROWS)
        return STAGE_GOES_ON;
    if (domain_open(&domain, program, stage->budget) &&
        allocated(stage->budget, bound_open(&exact, program, &domain.arena) &&
                                     NEW_IN(&domain.arena, shares, program->size.items)) &&
        price_by_sweeps(program, SWEEPS, exact.prices, shares, stage->budget))
        end = STAGE_GOES_ON;
    for (int tries = 0; end == STAGE_GOES_ON && tries < IDLE_TRIES && !is_spent(stage->budget);
         tries++) {
        int64_t best = stage->solver->best;
        if (!narrow_by_prices(stage, &exact, &domain))
            end = STAGE_SOLVED;
        else if (has_shrunk(&domain, SHRUNK_BY_SWEEPS))
            end = shrink_to(stage, &domain);
        else
            attend_caller(stage, true);
        tries = stage->solver->best > best ? -1 : tries;
    }
    uint32_t tight = 0;
    for (uint32_t row = 0; end == STAGE_GOES_ON && row < program->size.rows; row++)
        tight += exact.prices[row] != 0;
    domain_close(&domain);
    return tight > MOST_TIGHT_ROWS && !stage->solver->settings.persists ? STAGE_UNFINISHED : end;
}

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
    int64_t limit =
        budget_narrow(stage->budget, solver.settings.optimistic_work + stage->budget->used / 8);
    solver.settings.optimistic_work = 0;
    narrow_by_profits(&root->exact, domain, value + 1);
    bool solved = solve_exactly(&solver, domain->lower, domain->upper);
    domain_undo(domain, mark);
    stage->budget->limit = limit;
    if (solver.found)
        take_solution(stage, solver.counts);
    free(solver.counts);
    if (lower_bound_to(stage, solved ? solver.best : max_i64(solver.best, solver.bound)))
        return STAGE_SOLVED;
    return solved ? STAGE_GOES_ON : STAGE_UNFINISHED;
}

/* Starts near the bound and comes down, until a try gets too costly. */
static enum stage_end try_optimistically(struct solver_stage *stage, struct node_solver *root) {
    const struct exact_solver *solver = stage->solver;
    if (solver->settings.optimistic_work == 0 || solver->best == NO_VALUE || stage->tried_optimism)
        return STAGE_GOES_ON;
    int64_t top = bound_by_prices(&root->exact, &root->domain);
    enum stage_end end = STAGE_GOES_ON;
    for (int64_t drop = 1 + (top - solver->best) / FIRST_PART;
         end == STAGE_GOES_ON && drop <= (top - solver->best) / 2; drop *= 2)
        if (top - drop < solver->bound)
            end = try_above(stage, root, top - drop);
    stage->tried_optimism = end == STAGE_UNFINISHED;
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

static enum stage_end run_stage(struct solver_stage *stage) {
    static enum stage_end (*const methods[])(struct solver_stage *) = {
        solve_small_parts, try_groups, shrink_by_sweeps, branch_and_cut};
    const struct program *program = stage->program;
    if (!presolve(&stage->reduction, stage->solver->settings.presolve_work, stage->budget))
        return STAGE_UNFINISHED;
    if (stage->reduction.infeasible)
        return STAGE_SOLVED;
    if (program->size.items == 0) {
        if (program->constant > stage->solver->best)
            take_solution(stage, NULL);
        return STAGE_SOLVED;
    }
    stage->value_step = 0;
    for (uint32_t item = 0; item < program->size.items; item++)
        stage->value_step = common_divisor(llabs(program->values[item]), stage->value_step);
    stage->value_step += stage->value_step == 0;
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
    while (end == STAGE_SHRUNK)
        end = run_stage(&stage);
    reduction_free(&stage.reduction);
    return end == STAGE_SOLVED && !solver->budget->out_of_memory;
}
