#include "methods/tree/node.h"

#include "methods/cuts/cuts.h"

static bool open_on(struct node_solver *solver, const struct program *program,
                    struct budget *budget) {
    return domain_open(&solver->domain, program, budget) &&
           simplex_open(&solver->simplex, &solver->domain) &&
           allocated(budget, bound_open(&solver->exact, program, &solver->arena));
}

struct node_solver *node_solver_open(const struct program *program, struct budget *budget) {
    struct node_solver *solver = calloc(1, sizeof *solver);
    if (allocated(budget, solver) && open_on(solver, program, budget)) {
        solver->original_rows = program->size.rows;
        return solver;
    }
    node_solver_close(solver);
    return NULL;
}

void node_solver_close(struct node_solver *solver) {
    if (!solver)
        return;
    simplex_close(&solver->simplex);
    domain_close(&solver->domain);
    program_free(&solver->with_cuts);
    arena_free(&solver->arena);
    free(solver);
}

static bool list_rows_to_keep(const struct node_solver *solver, enum cut_change change,
                              struct row_list *rows, uint32_t *renumbered) {
    const struct program *program = solver->domain.program;
    for (uint32_t row = 0; row < program->size.rows; row++) {
        bool goes =
            row >= solver->original_rows &&
            (change == CUTS_DROP || is_basic(&solver->simplex.basis, program->size.items + row));
        renumbered[row] = goes ? NO_INDEX : (uint32_t)rows->count;
        if (!goes && !row_list_copy(rows, program, row))
            return false;
    }
    return true;
}

static bool take_over(struct node_solver *next, const struct node_solver *last,
                      const struct row_list *rows, const uint32_t *renumbered) {
    const struct program *program = last->domain.program;
    uint32_t items = program->size.items;
    if (!program_with_rows(&next->with_cuts, program, rows, last->domain.budget))
        return false;
    next->original_rows = last->original_rows;
    next->bound = last->bound;
    next->first_work = last->first_work;
    if (!open_on(next, &next->with_cuts, last->domain.budget))
        return false;
    for (uint32_t item = 0; item < items; item++)
        domain_narrow(&next->domain, item, last->domain.lower[item], last->domain.upper[item]);
    simplex_copy_basis(&next->simplex, &last->simplex, renumbered);
    return true;
}

bool node_solver_cut(struct node_solver **solver, enum cut_change change) {
    struct node_solver *last = *solver, *next = calloc(1, sizeof *next);
    struct row_list rows = {0};
    uint32_t *renumbered = NULL;
    bool ok = allocated(last->domain.budget,
                        next && NEW_ARRAY(renumbered, last->domain.program->size.rows) &&
                            list_rows_to_keep(last, change, &rows, renumbered));
    size_t kept = rows.count;
    if (ok && change == CUTS_ADD)
        add_cuts(&rows, &last->simplex, &last->domain, last->original_rows);
    ok =
        ok && (change != CUTS_ADD || rows.count > kept) && take_over(next, last, &rows, renumbered);
    row_list_free(&rows);
    free(renumbered);
    node_solver_close(ok ? last : next);
    *solver = ok ? next : last;
    return ok;
}

/* Returns true if the simplex's prices prove the node settled. A ray that proves nothing leaves the
 * prices of the last basis, which still give a bound. */
static bool confirm(struct node_solver *solver, enum simplex_end end, int64_t needed) {
    simplex_prices(&solver->simplex, end, solver->exact.prices);
    if (end == SIMPLEX_INFEASIBLE) {
        if (refuted_by_prices(&solver->exact, &solver->domain))
            return true;
        simplex_prices(&solver->simplex, SIMPLEX_UNFINISHED, solver->exact.prices);
    }
    solver->bound = bound_by_prices(&solver->exact, &solver->domain);
    return solver->bound < needed;
}

static double cutoff_for(int64_t needed) {
    return (double)needed - 1e-4;
}

bool probe_node(struct node_solver *solver, int64_t needed, uint32_t most_pivots) {
    enum simplex_end end = simplex_solve(&solver->simplex, cutoff_for(needed), most_pivots);
    return (end == SIMPLEX_CUT_OFF || end == SIMPLEX_INFEASIBLE) && confirm(solver, end, needed);
}

/* Whether the changes since the trail had that size have left the relaxation's solution outside. */
static bool excludes_solution(const struct node_solver *solver, size_t mark) {
    const struct domain *domain = &solver->domain;
    for (size_t i = mark; i < domain->trail_size; i++) {
        if (domain->trail[i].kind == UNDO_WIDEST)
            continue;
        uint32_t item = domain->trail[i].index;
        double share = solver->simplex.level[item];
        if (share < (double)domain->lower[item] - 1e-6 ||
            share > (double)domain->upper[item] + 1e-6)
            return true;
    }
    return false;
}

bool settle_node(struct node_solver *solver, int64_t needed) {
    struct domain *domain = &solver->domain;
    uint32_t most_pivots =
        (uint32_t)min_u64(1000 + 50 * (uint64_t)domain->program->size.rows, INT32_MAX);
    for (;;) {
        int64_t before = domain->budget->used;
        enum simplex_end end = simplex_solve(&solver->simplex, cutoff_for(needed), most_pivots);
        if (solver->first_work == 0)
            solver->first_work = domain->budget->used - before;
        if (confirm(solver, end, needed) ||
            (end == SIMPLEX_CUT_OFF &&
             confirm(solver, simplex_solve(&solver->simplex, -INFINITY, most_pivots), needed)))
            return true;
        size_t mark = domain->trail_size;
        narrow_by_profits(&solver->exact, domain, needed);
        if (!domain_propagate(domain))
            return true;
        if (!excludes_solution(solver, mark) || is_spent(domain->budget))
            return false;
    }
}
