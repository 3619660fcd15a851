/* Finds a point that is nowhere below a given one: a k-d tree whose nodes know their top corner. */
#pragma once

#include "core/error.h"

/** Node n has the children 2n and 2n + 1, which halve its points, unless it has at most LEAF. */
enum { LEAF = 8, QUERIES_BETWEEN_BRAKES = 32 };

struct cover_tree {
    uint32_t objectives;
    size_t count;
    int64_t *points, *corners;
};

static inline size_t cover_tree_nodes(size_t count) {
    return 4 * (count / LEAF + 1);
}

/** Copies the points, in O(n log n). Call cover_tree_free either way. */
bool cover_tree_build(struct cover_tree *tree, const int64_t *points, size_t count,
                      uint32_t objectives, struct error *error);
void cover_tree_free(struct cover_tree *tree);

/** One of the tree's points, or NULL. */
const int64_t *find_cover(const struct cover_tree *tree, const int64_t *point);

/** Whether a point other than an equal one covers it. */
bool is_dominated(const struct cover_tree *tree, const int64_t *point);

static inline bool covers(const int64_t *high, const int64_t *low, uint32_t objectives) {
    bool all = true;
    for (uint32_t k = 0; k < objectives; k++)
        all &= high[k] >= low[k];
    return all;
}
