/* The exact check of a query with an entry, and the best pairs that pass it. */
#pragma once

#include "core/word_list.h"
#include "methods/join/plan.h"

/** It is also a record of a round's findings. */
struct valued_pair {
    int64_t value;
    uint64_t query, entry;
};

enum { PAIR_WORDS = sizeof(struct valued_pair) / sizeof(uint64_t) };

/** Of pairs with one value, those with the lowest numbers are kept. */
struct matches {
    const struct join_plan *plan;
    int64_t to_beat;
    int64_t later_to_beat; /* for queries after all that have been offered; it rises */
    struct valued_pair *list;
    size_t count, room;
    bool out_of_memory;
};

/** Writes the census's numbers of the pair's flips, and returns how many there are. */
C_LINKAGE uint32_t flips_of_pair(const struct join_plan *plan, uint64_t query, uint64_t entry,
                                 uint32_t flips[2 * MOST_DEPTH]);

/** Whether the pair keeps every rule and beats `to_beat`. If so it gives its value. */
C_LINKAGE bool check_pair(const struct join_plan *plan, struct valued_pair *pair, int64_t to_beat);

/** A round's orders are the value to beat. */
static inline struct matches matches_begin(const struct join_plan *plan, const void *orders) {
    int64_t to_beat = *(const int64_t *)orders;
    struct matches matches = {plan, to_beat, to_beat, NULL, 0, 0, false};
    return matches;
}

C_LINKAGE void matches_offer(struct matches *matches, uint64_t query, uint64_t entry);

/** Adds the plan's `wanted` best to the findings, and frees the list. */
C_LINKAGE void matches_end(struct matches *matches, struct word_list *findings);

/** By query, and then by entry. */
C_LINKAGE int compare_pairs(const void *left, const void *right);
