#include "methods/tree/tree.h"

/* Short dives find the best solutions, and long ones settle nodes fastest, as a jump costs many
 * pivots. So they take turns. Once so many nodes are stored, each dive goes to its end. */
enum { DIVE_PART = 32, LONGEST_DIVE = 1000, MOST_NODES = 1 << 22 };

bool tree_open(struct branch_tree *tree, struct node_solver *solver, uint32_t reliable) {
    *tree = (struct branch_tree){solver, .diving = true, .start = NO_INDEX,
                                 .root_trail = solver->domain.trail_size};
    return allocated(solver->domain.budget,
                     brancher_open(&tree->brancher, solver, reliable, &tree->arena) &&
                         NEW_IN(&tree->arena, tree->counts, solver->domain.program->size.items));
}

void tree_close(struct branch_tree *tree) {
    arena_free(&tree->arena);
}

static void count_as_settled(struct branch_tree *tree) {
    tree->settled += ldexp(1, -tree->start_depth - (int)min_u64(tree->depth, 2000));
}

static uint32_t store_node(struct branch_tree *tree, struct branch branch, uint32_t parent,
                           int64_t bound) {
    tree->nodes[tree->node_count] = (struct tree_node){branch, parent, bound};
    return (uint32_t)tree->node_count++;
}

static void leave_dive(struct branch_tree *tree) {
    struct domain *domain = &tree->solver->domain;
    if (!allocated(domain->budget, GROW_IN(&tree->arena, tree->nodes, tree->node_room,
                                           tree->node_count + 2 * tree->depth) &&
                                       GROW_IN(&tree->arena, tree->open, tree->open_room,
                                               tree->open_count + tree->depth)))
        return;
    uint32_t parent = tree->start;
    for (size_t depth = 0; depth < tree->depth; depth++) {
        const struct dive_level *level = &tree->levels[depth];
        if (level->has_other) {
            struct branch other = other_branch(level->branch);
            double hope = level->objective - expected_loss(&tree->brancher, other);
            heap_push(tree->open, &tree->open_count,
                      (struct heap_entry){-hope, store_node(tree, other, parent, level->bound)});
        }
        parent = store_node(tree, level->branch, parent, level->bound);
    }
    tree->depth = 0;
    tree->diving = false;
    domain_undo(domain, tree->root_trail);
}

static bool is_time_to_jump(const struct branch_tree *tree) {
    uint64_t length = tree->in_long_dive ? min_u64(tree->visited / DIVE_PART, LONGEST_DIVE) : 0;
    return tree->visited - tree->dive_start >= length && tree->node_count < MOST_NODES;
}

/* After a settled node: moves to the next branch of the dive, or ends it. */
static enum tree_news backtrack(struct branch_tree *tree, int64_t needed) {
    struct domain *domain = &tree->solver->domain;
    count_as_settled(tree);
    for (; tree->depth > 0; tree->depth--) {
        struct dive_level *level = &tree->levels[tree->depth - 1];
        if (!level->has_other)
            continue;
        if (level->bound >= needed && is_time_to_jump(tree))
            break;
        domain_undo(domain, level->trail_size);
        level->has_other = false;
        level->branch = other_branch(level->branch);
        if ((tree->just_branched = level->bound >= needed && take_branch(domain, level->branch)))
            return TREE_GOES_ON;
        count_as_settled(tree);
    }
    leave_dive(tree);
    return tree->open_count > 0 || tree->diving ? TREE_AT_ROOT : TREE_DONE;
}

static enum tree_news start_dive(struct branch_tree *tree, int64_t needed) {
    struct domain *domain = &tree->solver->domain;
    tree->start = heap_pop(tree->open, &tree->open_count).number;
    tree->diving = true;
    tree->root_trail = domain->trail_size;
    tree->long_visits += tree->in_long_dive ? tree->visited - tree->dive_start : 0;
    tree->in_long_dive = tree->long_visits < tree->visited / 2;
    tree->dive_start = tree->visited;
    tree->start_depth = 0;
    bool open = tree->nodes[tree->start].bound >= needed;
    for (uint32_t node = tree->start; node != NO_INDEX; node = tree->nodes[node].parent) {
        open = open && take_branch(domain, tree->nodes[node].branch);
        tree->start_depth++;
    }
    spend(domain->budget, 100 + 5 * (size_t)tree->start_depth);
    return open ? TREE_GOES_ON : backtrack(tree, needed);
}

static bool round_to_solution(struct branch_tree *tree, int64_t needed) {
    const struct domain *domain = &tree->solver->domain;
    const struct program *program = domain->program;
    for (uint32_t item = 0; item < program->size.items; item++) {
        double above =
            rint(simplex_share(&tree->solver->simplex, item) - (double)domain->lower[item]);
        tree->counts[item] = domain->lower[item] + min_i64((int64_t)fmin(fmax(above, 0), 0x1p62),
                                                           domain_range(domain, item));
    }
    spend(domain->budget, 2 * program_work(program));
    return program_value(program, tree->counts) >= needed && program_allows(program, tree->counts);
}

/* Where the relaxation offers no branch and proves nothing, halving a range still gets on. */
static struct branch halving_branch(const struct branch_tree *tree) {
    const struct domain *domain = &tree->solver->domain;
    uint32_t item = domain->open[0];
    for (const uint32_t *other = domain->open; other < domain->open + domain->open_count; other++)
        item = is_basic(&tree->solver->simplex.basis, *other) ? *other : item;
    int64_t split = domain->lower[item] + (domain_range(domain, item) - 1) / 2;
    return (struct branch){item, tree->counts[item] > split, split, 0.5};
}

static enum tree_news descend(struct branch_tree *tree, struct branch branch, double objective,
                              int64_t bound, int64_t needed) {
    struct domain *domain = &tree->solver->domain;
    if (!allocated(domain->budget,
                   GROW_IN(&tree->arena, tree->levels, tree->level_room, tree->depth + 1)))
        return TREE_GOES_ON;
    tree->levels[tree->depth++] =
        (struct dive_level){branch, domain->trail_size, true, bound, objective};
    tree->just_branched = take_branch(domain, branch);
    return tree->just_branched ? TREE_GOES_ON : backtrack(tree, needed);
}

enum tree_news tree_step(struct branch_tree *tree, int64_t needed) {
    if (!tree->diving)
        return start_dive(tree, needed);
    struct node_solver *solver = tree->solver;
    tree->visited++;
    bool settled = settle_node(solver, needed);
    double objective = solver->simplex.objective;
    int64_t bound = solver->bound;
    if (tree->just_branched) {
        const struct dive_level *above = &tree->levels[tree->depth - 1];
        record_loss(&tree->brancher, above->branch, above->objective - objective);
        tree->just_branched = false;
    }
    if (settled)
        return backtrack(tree, needed);
    struct branch branch;
    enum branching branching = choose_branch(&tree->brancher, solver, needed, &branch);
    if (branching == BRANCH_FORCED)
        return take_branch(&solver->domain, branch) ? TREE_GOES_ON : backtrack(tree, needed);
    if (branching == BRANCH_NONE && round_to_solution(tree, needed))
        return TREE_FOUND; /* the next step comes back to this node */
    if (solver->domain.open_count == 0)
        return backtrack(tree, needed);
    return descend(tree, branching == BRANCH_NONE ? halving_branch(tree) : branch, objective, bound,
                   needed);
}

int64_t tree_bound(const struct branch_tree *tree) {
    int64_t bound = INT64_MIN;
    if (tree->diving)
        bound = tree->start == NO_INDEX ? INT64_MAX : tree->nodes[tree->start].bound;
    for (size_t i = 0; i < tree->open_count; i++)
        bound = max_i64(bound, tree->nodes[tree->open[i].number].bound);
    return bound;
}
