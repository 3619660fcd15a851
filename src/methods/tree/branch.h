/* The choice of a branch, by pseudo-costs: what a unit of each item's fraction has cost the bound
 * so far, downwards and upwards. Items with too short a record are probed first. */
#pragma once

#include "core/word_list.h"
#include "methods/tree/node.h"

/** The item's count is at most `split`, or if it goes up, more than that. */
struct branch {
    uint32_t item;
    bool up;
    int64_t split;
    double distance; /* from the relaxation's count */
};

struct pseudo_cost {
    double sum;
    uint64_t count;
};

struct brancher {
    uint32_t items;
    struct pseudo_cost (*costs)[2]; /* of each item, and after them of all together */
    struct heap_entry *candidates;
    double *shares;
    uint32_t reliable; /* so many records make probing needless */
    int64_t first_work, probing_work;
    int64_t free_probing; /* the work that it may take beside its part of all */
};

bool brancher_open(struct brancher *brancher, const struct node_solver *solver, uint32_t reliable,
                   struct arena *arena);

static inline bool take_branch(struct domain *domain, struct branch branch) {
    return branch.up ? domain_try(domain, branch.item, branch.split + 1, INT64_MAX)
                     : domain_try(domain, branch.item, 0, branch.split);
}

static inline struct branch other_branch(struct branch branch) {
    return (struct branch){branch.item, !branch.up, branch.split, 1 - branch.distance};
}

void record_loss(struct brancher *brancher, struct branch branch, double loss);
double expected_loss(const struct brancher *brancher, struct branch branch);

void add_cost_words(struct word_list *words, const struct brancher *brancher);
bool read_cost_words(struct word_cursor *cursor, struct brancher *brancher);

/** The records that it has made since it read the words at `before`. */
void add_cost_changes(struct word_list *words, const struct brancher *brancher,
                      struct word_cursor before);
bool take_cost_changes(struct word_cursor *cursor, struct brancher *brancher);

enum branching {
    BRANCH_NONE,   /* the relaxation's counts are whole */
    BRANCH_CHOSEN, /* it is the one to take first */
    BRANCH_FORCED, /* the other one is settled */
};

/** For a node that settle_node has left open. */
enum branching choose_branch(struct brancher *brancher, struct node_solver *solver, int64_t needed,
                             struct branch *branch);
