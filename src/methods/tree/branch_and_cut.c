#include "methods/tree/branch_and_cut.h"

#include "methods/tree/resume.h"

/* It starts again once no more than this share of the items is open. */
static const double RESTART_AT_ROOT = 0.85, RESTART_IN_TREE = 0.7;
static const double TOO_FAR_TO_RESTART = 0.5; /* the share of the tree that is settled */

/* Cutting ends after so many idle rounds. One is idle if it gains under a share of all that cuts
 * have gained, and also under a share of the gap that is left. */
enum { IDLE_ROUNDS = 3 };
static const double IDLE_GAIN = 0.03, IDLE_CLOSURE = 0.01, LEAST_GAIN = 1e-3;

/* The share of the gap that the densest cuts must close, and the gap to expect with no solution. */
static const double CUTS_WORTH = 0.95, LIKELY_GAP = 0.03;

/* The tree's bound is a pass over its open nodes, so with more of them it is taken less often. */
enum { WORK_PER_OPEN_NODE = 200 };

/* After any start, a tree has this part of the opening to itself, in which it probes and spreads.
 */
enum { LEAD_IN_PART = 16 };

/* The opening lasts up to so many times as long while the tree has few nodes. One dive reaches a
 * solution for less work than many at once. */
enum { SLOW_OPENING = 3, FEW_NODES = 1000 };

static enum stage_end settle_root(struct solver_stage *stage, struct node_solver *root) {
    if (!domain_propagate(&root->domain) || settle_node(root, needed_value(stage)))
        return STAGE_SOLVED;
    if (tighten_bound(stage, root->bound))
        return STAGE_SOLVED;
    stage->solver->bytes = 4 * program_bytes(root->domain.program->size) +
                           sizeof(double) * root->simplex.basis.size * root->simplex.basis.capacity;
    attend_caller(stage, false);
    if (is_spent(stage->budget))
        return STAGE_UNFINISHED;
    return has_shrunk(&root->domain, RESTART_AT_ROOT) ? shrink_to(stage, &root->domain)
                                                      : STAGE_GOES_ON;
}

/* Cuts slow every node, so the denser they are the more of the gap they must close. This gives the
 * value that the best solution must reach for that. */
static double cuts_pay_from(const struct solver_stage *stage, const struct node_solver *root,
                            double uncut) {
    double gain = uncut - root->simplex.objective;
    double density =
        1 - (double)program_work(stage->program) / (double)program_work(root->domain.program);
    return gain > LEAST_GAIN ? uncut - gain / (CUTS_WORTH * density) : (double)INFINITY;
}

enum stage_end cut_root(struct solver_stage *stage, struct node_solver **root) {
    enum stage_end end = settle_root(stage, *root);
    double uncut = (*root)->simplex.objective, last = uncut;
    for (uint32_t round = 0, idle = 0;
         end == STAGE_GOES_ON && round < stage->solver->settings.cut_rounds && idle < IDLE_ROUNDS &&
         node_solver_cut(root, CUTS_ADD);
         round++) {
        end = settle_root(stage, *root);
        double now = (*root)->simplex.objective;
        double fair =
            fmin(IDLE_GAIN * (uncut - now), IDLE_CLOSURE * (now - (double)stage->solver->best));
        idle = last - now > fair + LEAST_GAIN ? 0 : idle + 1;
        last = now;
    }
    if (end == STAGE_GOES_ON && (*root)->with_cuts.values && node_solver_cut(root, CUTS_PRUNE))
        end = settle_root(stage, *root);
    stage->restart_from = INFINITY;
    if (end != STAGE_GOES_ON || (*root)->domain.program->size.rows == (*root)->original_rows)
        return end;
    double pays_from = cuts_pay_from(stage, *root, uncut);
    int64_t best = stage->solver->best;
    if ((best == NO_VALUE ? uncut - LIKELY_GAP * fabs(uncut) : (double)best) >= pays_from)
        return end;
    stage->restart_from = pays_from;
    return node_solver_cut(root, CUTS_DROP) ? settle_root(stage, *root) : STAGE_UNFINISHED;
}

bool is_time_to_restart(const struct solver_stage *stage, const struct branch_tree *tree,
                        const struct domain *root) {
    return (has_shrunk(root, RESTART_IN_TREE) ||
            (double)stage->solver->best >= stage->restart_from) &&
           tree->settled < TOO_FAR_TO_RESTART;
}

/* A tree that lists has no lead-in, as a resumed solve could not repeat how its list rose. */
static bool is_time_for_rounds(const struct solver_stage *stage, const struct branch_tree *tree) {
    const struct long_solve *solve = stage->solver->long_solve;
    int64_t used = stage->budget->used;
    int64_t times = tree->visited < FEW_NODES ? SLOW_OPENING : 1;
    return solve && (solve->begun || used / times >= solve->opening) &&
           (tree->lists ||
            (can_pause(tree) && used - tree->brancher.first_work >= solve->opening / LEAD_IN_PART));
}

static enum stage_end go_on_in_rounds(struct solver_stage *stage, struct branch_tree *tree) {
    struct long_solve *solve = stage->solver->long_solve;
    solve->begun = stage->is_long = true;
    tree_pause(tree);
    return settle_node(tree->solver, needed_value(stage)) ? STAGE_SOLVED
                                                          : solve->run_rounds(stage, tree);
}

static enum stage_end search_tree(struct solver_stage *stage, struct branch_tree *tree,
                                  struct exact_bound *root_prices) {
    struct exact_solver *solver = stage->solver;
    struct domain *domain = &tree->solver->domain;
    int64_t best = solver->best, needed = needed_value(stage), priced_for = NO_VALUE;
    size_t root_bytes = solver->bytes;
    while (!is_spent(stage->budget)) {
        if (is_time_for_rounds(stage, tree))
            return go_on_in_rounds(stage, tree);
        enum tree_news news = tree_step(tree, needed);
        if (news == TREE_DONE)
            return STAGE_SOLVED;
        if (news == TREE_FOUND)
            take_solution(stage, tree->counts);
        if (stage->budget->used >= stage->next_call) {
            if (tighten_bound(stage, tree_bound(tree)))
                return STAGE_SOLVED;
            solver->settled = tree->settled;
            solver->bytes = root_bytes + tree_bytes(tree);
            attend_caller(stage, false);
            stage->next_call += WORK_PER_OPEN_NODE * (int64_t)tree->frontier.open_count;
        }
        if (solver->best > best) {
            best = solver->best;
            needed = needed_value(stage);
        }
        if (news == TREE_AT_ROOT && priced_for < best) {
            priced_for = best;
            if (!narrow_by_prices(stage, root_prices, domain))
                return STAGE_SOLVED;
            if (is_time_to_restart(stage, tree, domain))
                return shrink_to(stage, domain);
        }
    }
    tighten_bound(stage, tree_bound(tree));
    return STAGE_UNFINISHED;
}

enum stage_end branch_from_root(struct solver_stage *stage, struct node_solver *root) {
    const struct program *program = root->domain.program;
    struct branch_tree tree;
    struct exact_bound prices;
    enum stage_end end = STAGE_UNFINISHED;
    if (tree_open(&tree, root, stage->solver->settings.reliable, stage->solver->listed != NULL) &&
        allocated(stage->budget, bound_open(&prices, program, &tree.arena))) {
        memcpy(prices.prices, root->exact.prices, program->size.rows * sizeof *prices.prices);
        end = search_tree(stage, &tree, &prices);
    }
    tree_close(&tree);
    return end;
}
