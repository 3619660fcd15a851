/* Branch and bound. It dives depth first from the open node that promises most, and after a while
 * leaves the rest of that dive open. */
#pragma once

#include "methods/tree/frontier.h"

/** A branch of the dive at hand. */
struct dive_level {
    struct branch branch;
    size_t trail_size; /* before it was taken */
    bool has_other;    /* still to be tried */
    int64_t bound;     /* of the node above it */
    double objective;
};

/** Short dives find the best solutions and lower the bound. Long ones settle nodes fastest, as a
 * jump costs many pivots. */
enum dive_style {
    DIVES_SHORT,   /* to the first node that is settled */
    DIVES_WHOLE,   /* each settles the node that it starts from */
    DIVES_DEEPEST, /* the same, and what a pause leaves open comes before all other nodes */
    DIVES_IN_TURNS,
};

struct branch_tree {
    struct node_solver *solver;
    struct brancher brancher;
    bool lists; /* it finds every solution that is worth enough */
    enum dive_style style;
    int64_t *counts; /* of the solution that was found last */
    uint64_t visited, dives;
    double settled; /* the share of the tree, as if two branches were of one size */
    struct frontier frontier;

    bool diving, just_branched, in_long_dive;
    uint32_t start; /* the node where the dive began */
    int start_depth;
    size_t root_trail;
    uint64_t dive_start, long_visits, fruitful_until; /* in nodes visited */
    struct dive_level *levels;
    size_t depth, level_room;
    struct arena arena;
};

/** The solver's domain is the root. Call tree_close either way. */
bool tree_open(struct branch_tree *tree, struct node_solver *solver, uint32_t reliable, bool lists);
void tree_close(struct branch_tree *tree);

enum tree_news {
    TREE_GOES_ON,
    TREE_AT_ROOT, /* between two dives: the caller may narrow the domain */
    TREE_FOUND,   /* a solution worth at least `needed`, in `counts` */
    TREE_DONE,
};

/** Visits one node. `needed` may only rise. */
enum tree_news tree_step(struct branch_tree *tree, int64_t needed);

/** Whether a pause would keep what the last steps have done. */
static inline bool can_pause(const struct branch_tree *tree) {
    return !tree->diving || tree->depth > 0;
}

/** Leaves all that is not settled in the frontier, and the domain at the root. */
void tree_pause(struct branch_tree *tree);

/** Of what is not settled yet. O(open nodes). */
int64_t tree_bound(const struct branch_tree *tree);

static inline size_t tree_bytes(const struct branch_tree *tree) {
    return tree->level_room * sizeof *tree->levels +
           tree->solver->domain.trail_room * sizeof(struct undo) + frontier_bytes(&tree->frontier);
}
