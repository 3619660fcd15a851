#include "methods/tree/tree.h"

/* Where dives take turns, a long one may have this part of the nodes so far. */
enum { DIVE_PART = 32, LONGEST_DIVE = 1000 };

/* A dive that has listed a solution goes on for so many nodes. Among many ties, it would otherwise
 * come all the way down again for each. */
enum { FRUITFUL_NODES = 20 };

bool tree_open(struct branch_tree *tree, struct node_solver *solver, uint32_t reliable,
               bool lists) {
    *tree = (struct branch_tree){
        solver,         .lists = lists,     .style = DIVES_IN_TURNS,
        .diving = true, .start = ROOT_NODE, .root_trail = solver->domain.trail_size};
    return frontier_create(&tree->frontier, solver->domain.budget) &&
           allocated(solver->domain.budget,
                     brancher_open(&tree->brancher, solver, reliable, &tree->arena) &&
                         NEW_IN(&tree->arena, tree->counts, solver->domain.program->size.items));
}

void tree_close(struct branch_tree *tree) {
    frontier_free(&tree->frontier);
    arena_free(&tree->arena);
}

static void count_as_settled(struct branch_tree *tree) {
    tree->settled += ldexp(1, -tree->start_depth - (int)min_u64(tree->depth, 2000));
}

static double deepest_first(const struct branch_tree *tree, size_t depth) {
    return URGENT_KEY * ((double)tree->start_depth + (double)depth + 1);
}

static double key_of(const struct branch_tree *tree, size_t depth, struct branch branch) {
    if (tree->style == DIVES_DEEPEST || tree->visited < tree->fruitful_until)
        return deepest_first(tree, depth);
    return expected_loss(&tree->brancher, branch) - tree->levels[depth].objective;
}

/* Opens the branches that the dive has not tried. Returns the node where it stands. */
static uint32_t leave_dive(struct branch_tree *tree) {
    struct frontier *frontier = &tree->frontier;
    uint32_t node = tree->start;
    for (size_t depth = 0; depth < tree->depth; depth++) {
        const struct dive_level *level = &tree->levels[depth];
        struct branch other = other_branch(level->branch);
        if (level->has_other)
            open_node(frontier, add_node(frontier, node, other, level->bound),
                      key_of(tree, depth, other));
        node = add_node(frontier, node, level->branch, level->bound);
    }
    tree->depth = 0;
    tree->diving = tree->just_branched = false;
    domain_undo(&tree->solver->domain, tree->root_trail);
    return node;
}

/* The dive goes on first, as one that never reaches its end finds no solution. */
void tree_pause(struct branch_tree *tree) {
    double key = deepest_first(tree, tree->depth);
    if (tree->diving)
        open_node(&tree->frontier, leave_dive(tree), key);
}

static bool is_time_to_jump(const struct branch_tree *tree) {
    if (tree->visited < tree->fruitful_until)
        return false;
    if (tree->style != DIVES_IN_TURNS)
        return tree->style == DIVES_SHORT;
    uint64_t length = tree->in_long_dive ? min_u64(tree->visited / DIVE_PART, LONGEST_DIVE) : 0;
    return tree->visited - tree->dive_start >= length;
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
    return tree->frontier.open_count > 0 ? TREE_AT_ROOT : TREE_DONE;
}

static enum tree_news start_dive(struct branch_tree *tree, int64_t needed) {
    struct domain *domain = &tree->solver->domain;
    const struct tree_node *nodes = tree->frontier.nodes;
    if (tree->frontier.open_count == 0)
        return TREE_DONE;
    tree->start = heap_pop(tree->frontier.open, &tree->frontier.open_count).number;
    tree->dives++;
    tree->diving = true;
    tree->root_trail = domain->trail_size;
    tree->long_visits += tree->in_long_dive ? tree->visited - tree->dive_start : 0;
    tree->in_long_dive = tree->long_visits < tree->visited / 2;
    tree->dive_start = tree->visited;
    tree->start_depth = 0;
    bool open = nodes[tree->start].bound >= needed;
    for (uint32_t node = tree->start; node != ROOT_NODE; node = nodes[node].parent) {
        open = open && take_branch(domain, branch_to(&nodes[node]));
        tree->start_depth++;
    }
    spend(domain->budget, 100 + 5 * (size_t)tree->start_depth);
    return open ? TREE_GOES_ON : backtrack(tree, needed);
}

static int64_t rounded_share(const struct branch_tree *tree, uint32_t item) {
    const struct domain *domain = &tree->solver->domain;
    double above = rint(simplex_share(&tree->solver->simplex, item) - (double)domain->lower[item]);
    return domain->lower[item] +
           min_i64((int64_t)fmin(fmax(above, 0), 0x1p62), domain_range(domain, item));
}

static bool round_to_solution(struct branch_tree *tree, int64_t needed) {
    const struct domain *domain = &tree->solver->domain;
    const struct program *program = domain->program;
    for (uint32_t item = 0; item < program->size.items; item++)
        tree->counts[item] = rounded_share(tree, item);
    spend(domain->budget, 2 * program_work(program));
    return program_value(program, tree->counts) >= needed && program_allows(program, tree->counts);
}

static uint32_t any_basic_item(const struct node_solver *solver) {
    const struct domain *domain = &solver->domain;
    uint32_t item = domain->open[0];
    for (const uint32_t *other = domain->open; other < domain->open + domain->open_count; other++)
        item = is_basic(&solver->simplex.basis, *other) ? *other : item;
    return item;
}

/* Its other branch has the least left to lose, and so is the smallest. */
static uint32_t costliest_item(const struct node_solver *solver) {
    const struct domain *domain = &solver->domain;
    uint32_t item = domain->open[0];
    int128 most = 0;
    for (const uint32_t *other = domain->open; other < domain->open + domain->open_count; other++) {
        int128 profit = solver->exact.profits[*other], loss = profit < 0 ? -profit : profit;
        item = loss > most ? *other : item;
        most = loss > most ? loss : most;
    }
    return item;
}

/* Where the relaxation offers no branch and proves nothing, halving a range still gets on. */
static struct branch halving_branch(const struct branch_tree *tree) {
    const struct domain *domain = &tree->solver->domain;
    uint32_t item = tree->lists ? costliest_item(tree->solver) : any_basic_item(tree->solver);
    int64_t split = domain->lower[item] + (domain_range(domain, item) - 1) / 2;
    return (struct branch){item, rounded_share(tree, item) > split, split, 0.5};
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
    /* A tree that lists splits a node until it holds one solution, and so tells of each once. */
    bool is_leaf = solver->domain.open_count == 0;
    if (branching == BRANCH_NONE && (is_leaf || !tree->lists) && round_to_solution(tree, needed)) {
        if (tree->lists) {
            tree->fruitful_until = tree->visited + FRUITFUL_NODES;
            backtrack(tree, needed);
        }
        return TREE_FOUND; /* otherwise the next step comes back to this node */
    }
    if (is_leaf)
        return backtrack(tree, needed);
    return descend(tree, branching == BRANCH_NONE ? halving_branch(tree) : branch, objective, bound,
                   needed);
}

int64_t tree_bound(const struct branch_tree *tree) {
    return max_i64(frontier_bound(&tree->frontier),
                   tree->diving ? tree->frontier.nodes[tree->start].bound : INT64_MIN);
}
