/* Stable radix sorts, for the orders of millions of items that comparisons would make slow. */
#pragma once

#include "core/portable.h"

struct keyed_item {
    uint32_t key, item;
};

/** By rising key, in O(n). `spare` has room for as many. */
void sort_by_key(struct keyed_item *items, struct keyed_item *spare, uint32_t count);

/** Writes the numbers 0 to count - 1 by rising key_of, and by number on a tie, in O(n). False if
 * memory runs out. */
bool order_by_key(uint32_t *order, uint32_t count,
                  uint64_t (*key_of)(const void *context, uint32_t item), const void *context);
