/* The words of a round of SUBTREES, and the back end that runs it. Its pieces are the subtrees, and
 * then iterations of the proof's own search. */
#pragma once

#include "methods/grasp/prepared.h"
#include "methods/round.h"
#include "methods/tree/tree.h"

extern const struct piece_backend subtrees_on_cpu;

/** The plan is the length of the root's words, those words, and the guide of `prepared`, unless
 * that is NULL. */
void add_plan_words(struct word_list *plan, const struct branch_tree *tree,
                    const struct prepared_model *prepared);

static inline struct word_cursor root_in_plan(const uint64_t *plan) {
    return (struct word_cursor){plan + 1, .left = plan[0]};
}

/** The orders begin with the number of subtrees, and a table of where the own orders of each start,
 * and then those of all iterations. The orders that subtrees share come next. */
void begin_orders(struct word_list *orders, uint64_t subtrees);
void begin_own_orders(struct word_list *orders, uint64_t piece);

/** A record is its piece, its length, and its findings. This finds those of each piece, and gives
 * false unless the records hold just those. */
bool sort_findings(const struct word_list *records, struct word_cursor *findings, uint64_t pieces);
