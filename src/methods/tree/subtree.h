/* One piece of a round: some open nodes, explored for a fixed amount of work. It builds its own
 * domain and simplex from the root's words, so nothing passes from one piece to the next. */
#pragma once

#include "methods/tree/stage.h"
#include "methods/tree/tree.h"

/** A root whose relaxation has just been solved: its programme with the cuts, its bounds, prices
 * and basis. */
void add_root_words(struct word_list *words, const struct branch_tree *tree);

struct subtree_root {
    struct program program; /* within the words */
    struct node_solver *solver;
    bool settled; /* nothing in it is worth what is needed */
};

/** Narrows it by its prices. It must not be moved. Close its solver either way. */
bool subtree_root_open(struct subtree_root *root, struct word_cursor *words, int64_t needed,
                       struct budget *budget);

/** What all pieces of a round are told: the value needed, their work, and the pseudo-costs. */
void add_shared_orders(struct word_list *words, const struct solver_stage *stage,
                       const struct branch_tree *tree, int64_t work);

/** A piece's own orders are its `enum dive_style`, and then its nodes. It adds what it finds and
 * what it leaves open to `findings`, unless the budget is interrupted. */
void explore_subtree(struct word_cursor root, struct word_cursor shared, struct word_cursor own,
                     struct word_list *findings, struct budget *budget);

struct subtree_effort {
    uint64_t work, visited, dives;
};

/** Takes a piece's findings into the stage and its tree. `known` is as for read_node_words. False
 * if they make no sense. */
bool take_subtree(struct word_cursor findings, struct word_cursor known, struct solver_stage *stage,
                  struct branch_tree *tree, struct subtree_effort *effort);
