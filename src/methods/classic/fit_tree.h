/* "The next item that fits" in O(log distance), whatever the order of the weights.
 * The tree is a heap of least weights. Its leaves are the items' weights, then one of 0 that ends
 * every search at `count`. */
#pragma once

#include "methods/classic/plan.h"

/** The first item from `item` on that weighs at most `room`, or the count of items. */
SHARED_INLINE uint32_t next_fit(const struct classic_view *view, uint32_t item, int64_t room) {
    const int64_t *tree = view->tree;
    size_t leaves = view->plan.leaves, node = leaves + item;
    while (tree[node] > room)
        node = (node + 1) >> (node & 1);
    while (node < leaves)
        node = 2 * node + (tree[2 * node] > room);
    return (uint32_t)(node - leaves);
}
