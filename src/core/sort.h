/* Sorting. The radix sorts are for millions of items, which comparisons would make slow. */
#pragma once

#include "core/portable.h"

struct keyed_item {
    uint32_t key, item;
};

/** By rising key and stably, in O(n). `spare` has room for as many. */
void sort_by_key(struct keyed_item *items, struct keyed_item *spare, uint32_t count);

/** Writes the numbers 0 to count - 1 by rising key_of, and by number on a tie, in O(n). False if
 * memory runs out. */
bool order_by_key(uint32_t *order, uint32_t count,
                  uint64_t (*key_of)(const void *context, uint32_t item), const void *context);

/** The same by falling score. */
bool order_by_score(uint32_t *order, uint32_t count, const double *scores);

static inline int compare_u64(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}
