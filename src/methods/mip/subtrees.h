/* The pieces of a round of SUBTREES: first the subtrees, and then iterations of the proof's own
 * search.
 *
 * The plan is the length of the root's words, those words, and the guide's block. The orders begin
 * with the number of subtrees, and where the own orders of each start, and those of the iterations.
 * The orders that subtrees share follow. A record is its piece, its length, and its findings. */
#pragma once

#include "methods/round.h"

extern const struct piece_backend subtrees_on_cpu;

/** Finds the findings of each piece. False unless the records hold just those. */
bool sort_findings(const struct word_list *records, struct word_cursor *findings, uint64_t pieces);
