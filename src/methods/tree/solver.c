#include "methods/tree/solver.h"

#include "methods/groups/groups.h"
#include "methods/simplex/sweeps.h"
#include "methods/tree/tree.h"
#include "presolve/parts.h"
#include "presolve/presolve.h"

/* It starts again once no more than this share of the items is open. */
static const double RESTART_AT_ROOT = 0.85, RESTART_IN_TREE = 0.7;

/* Cutting ends after so many rounds that each gain under this share of all that cuts have gained.
 */
enum { IDLE_ROUNDS = 3, SWEEPS = 60 };
static const double IDLE_GAIN = 0.03;

static const int64_t WORK_BETWEEN_CALLS = 1000000;

enum stage_end { STAGE_SOLVED, STAGE_SHRUNK, STAGE_GOES_ON, STAGE_UNFINISHED };

/* What is left of the programme, from one start to the next. */
struct solver_stage {
    struct exact_solver *solver;
    struct budget *budget;
    struct reduction reduction;
    const struct program *program; /* the reduction's */
    int64_t value_step;            /* between the values that solutions can have */
    bool tried_groups;
    int64_t next_call;
};

static int64_t needed_value(const struct solver_stage *stage) {
    int64_t best = stage->solver->best, step = stage->value_step;
    if (best == NO_VALUE)
        return -INT64_MAX;
    int128 past = ((int128)best - stage->program->constant) % step;
    return best + step - (int64_t)(past < 0 ? past + step : past);
}

static void take_solution(struct solver_stage *stage, const int64_t *counts) {
    struct exact_solver *solver = stage->solver;
    solver->best = program_value(stage->program, counts);
    solver->found = true;
    reduction_expand(&stage->reduction, counts, solver->counts);
    spend(stage->budget, solver->program->size.items);
}

static void lower_bound_to(struct solver_stage *stage, int64_t bound) {
    stage->solver->bound = min_i64(stage->solver->bound, bound);
}

static void attend(struct solver_stage *stage, bool stalled) {
    if (stage->solver->attend)
        stage->solver->attend(stage->solver, stalled);
    stage->next_call = stage->budget->used + WORK_BETWEEN_CALLS;
}

static enum stage_end shrink_to(struct solver_stage *stage, const struct domain *domain) {
    struct reduction further;
    bool ok =
        reduce_to_bounds(&further, stage->program, domain->lower, domain->upper, stage->budget);
    if (ok)
        reduction_chain(&stage->reduction, &further);
    reduction_free(&further);
    return ok ? STAGE_SHRUNK : STAGE_UNFINISHED;
}

static bool has_shrunk(const struct domain *domain, double share) {
    return domain->open_count <= share * domain->program->size.items;
}

/* Fixes the part's items at its best solution. */
static enum stage_end solve_part(struct solver_stage *stage, const struct parts *parts,
                                 uint32_t part, struct domain *domain, int64_t *counts,
                                 const int64_t *zeros) {
    struct program program;
    if (!part_program(parts, part, &program, stage->budget))
        return STAGE_UNFINISHED;
    struct exact_solver solver = {&program, stage->solver->settings, stage->budget, NO_VALUE,
                                  .counts = counts};
    bool solved = solve_exactly(&solver, zeros, program.upper);
    for (uint32_t i = 0; solver.found && i < program.size.items; i++)
        domain_narrow(domain, parts->items[parts->item_starts[part] + i], counts[i], counts[i]);
    program_free(&program);
    return !solved ? STAGE_UNFINISHED : solver.found ? STAGE_GOES_ON : STAGE_SOLVED;
}

/* All but the largest, which then has the whole's best value to beat. */
static enum stage_end solve_small_parts(struct solver_stage *stage) {
    struct parts parts;
    struct domain domain = {0};
    int64_t *counts = NULL, *zeros = NULL;
    uint32_t items = stage->program->size.items;
    enum stage_end end = STAGE_GOES_ON;
    if (!parts_find(&parts, stage->program, stage->budget) ||
        (parts.count > 1 && !(domain_open(&domain, stage->program, stage->budget) &&
                              allocated(stage->budget, NEW_IN(&parts.arena, counts, items) &&
                                                           NEW_IN(&parts.arena, zeros, items)))))
        end = STAGE_UNFINISHED;
    for (uint32_t part = 0; end == STAGE_GOES_ON && part + 1 < parts.count; part++)
        end = solve_part(stage, &parts, part, &domain, counts, zeros);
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

/* Narrows the domain by prices that the bound holds already. False if nothing better is left. */
static bool narrow_by_prices(struct solver_stage *stage, struct exact_bound *exact,
                             struct domain *domain) {
    int64_t bound = bound_by_prices(exact, domain), needed = needed_value(stage);
    lower_bound_to(stage, bound);
    if (bound >= needed)
        narrow_by_profits(exact, domain, needed);
    return bound >= needed && domain_propagate(domain);
}

/* With too many rows for the simplex, rough prices and better solutions may still shrink it. */
static enum stage_end shrink_by_sweeps(struct solver_stage *stage) {
    const struct program *program = stage->program;
    struct domain domain = {0};
    struct exact_bound exact;
    double *shares;
    enum stage_end end = STAGE_UNFINISHED;
    if (min_u32(program->size.rows, program->size.items) <= MOST_TIGHT_ROWS)
        return STAGE_GOES_ON;
    if (domain_open(&domain, program, stage->budget) &&
        allocated(stage->budget, bound_open(&exact, program, &domain.arena) &&
                                     NEW_IN(&domain.arena, shares, program->size.items)) &&
        price_by_sweeps(program, SWEEPS, exact.prices, shares, stage->budget))
        end = STAGE_GOES_ON;
    for (int tries = 0; end == STAGE_GOES_ON && tries < IDLE_ROUNDS && !is_spent(stage->budget);
         tries++) {
        int64_t best = stage->solver->best;
        if (!narrow_by_prices(stage, &exact, &domain))
            end = STAGE_SOLVED;
        else if (has_shrunk(&domain, RESTART_IN_TREE))
            end = shrink_to(stage, &domain);
        else
            attend(stage, true);
        tries = stage->solver->best > best ? -1 : tries;
    }
    domain_close(&domain);
    return end;
}

static enum stage_end settle_root(struct solver_stage *stage, struct node_solver *root) {
    if (!domain_propagate(&root->domain) || settle_node(root, needed_value(stage)))
        return STAGE_SOLVED;
    lower_bound_to(stage, root->bound);
    stage->solver->bytes = 4 * program_bytes(root->domain.program->size) +
                           sizeof(double) * root->simplex.basis.size * root->simplex.basis.capacity;
    attend(stage, false);
    if (is_spent(stage->budget))
        return STAGE_UNFINISHED;
    return has_shrunk(&root->domain, RESTART_AT_ROOT) ? shrink_to(stage, &root->domain)
                                                      : STAGE_GOES_ON;
}

static enum stage_end cut_root(struct solver_stage *stage, struct node_solver **root) {
    enum stage_end end = settle_root(stage, *root);
    double first = (*root)->simplex.objective, last = first;
    for (uint32_t round = 0, idle = 0;
         end == STAGE_GOES_ON && round < stage->solver->settings.cut_rounds && idle < IDLE_ROUNDS &&
         node_solver_cut(root, false);
         round++) {
        end = settle_root(stage, *root);
        double now = (*root)->simplex.objective;
        idle = last - now > IDLE_GAIN * (first - now) + 1e-3 ? 0 : idle + 1;
        last = now;
    }
    if (end == STAGE_GOES_ON && (*root)->with_cuts.values && node_solver_cut(root, true))
        end = settle_root(stage, *root);
    return end;
}

static enum stage_end search_tree(struct solver_stage *stage, struct branch_tree *tree,
                                  struct exact_bound *root_prices) {
    struct exact_solver *solver = stage->solver;
    struct domain *domain = &tree->solver->domain;
    int64_t best = solver->best, needed = needed_value(stage), priced_for = NO_VALUE;
    size_t root_bytes = solver->bytes;
    while (!is_spent(stage->budget)) {
        enum tree_news news = tree_step(tree, needed);
        if (news == TREE_DONE)
            return STAGE_SOLVED;
        if (news == TREE_FOUND)
            take_solution(stage, tree->counts);
        if (stage->budget->used >= stage->next_call) {
            lower_bound_to(stage, tree_bound(tree));
            solver->settled = tree->settled;
            solver->bytes = root_bytes + tree_bytes(tree);
            attend(stage, false);
            stage->next_call += 50 * (int64_t)tree->open_count;
        }
        if (solver->best > best) {
            best = solver->best;
            needed = needed_value(stage);
        }
        if (news == TREE_AT_ROOT && !tree->diving && priced_for < best) {
            priced_for = best;
            if (!narrow_by_prices(stage, root_prices, domain))
                return STAGE_SOLVED;
            if (has_shrunk(domain, RESTART_IN_TREE) && tree->settled < 0.5)
                return shrink_to(stage, domain);
        }
    }
    lower_bound_to(stage, tree_bound(tree));
    return STAGE_UNFINISHED;
}

static enum stage_end branch_and_cut(struct solver_stage *stage) {
    struct node_solver *root = node_solver_open(stage->program, stage->budget);
    enum stage_end end = root ? cut_root(stage, &root) : STAGE_UNFINISHED;
    if (end == STAGE_GOES_ON) {
        const struct program *program = root->domain.program;
        struct branch_tree tree;
        struct exact_bound prices;
        end = STAGE_UNFINISHED;
        if (tree_open(&tree, root, stage->solver->settings.reliable) &&
            allocated(stage->budget, bound_open(&prices, program, &tree.arena))) {
            memcpy(prices.prices, root->exact.prices, program->size.rows * sizeof *prices.prices);
            end = search_tree(stage, &tree, &prices);
        }
        tree_close(&tree);
    }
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
