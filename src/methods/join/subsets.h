/* The subsets of one side's flips, by number. Kernels include this too.
 *
 * Subset 0 is empty. Then come those whose highest flip is 0, those whose highest is 1, and so on,
 * each lot in the same order. ways[units][j] counts the subsets of the first j flips within so many
 * units. `width` is a constant wherever speed matters. */
#pragma once

#include "methods/join/plan.h"

/** A subset's flips, the highest first. Its sum is kept apart, so that it can stay in registers. */
struct subset {
    uint32_t depth;
    uint16_t flips[MOST_DEPTH];
};

struct numbering {
    const int32_t *vectors;
    const uint64_t *ways;
    uint32_t flips;
};

SHARED_INLINE struct numbering numbering_of(const void *plan, const struct join_side *side) {
    struct numbering numbering = {(const int32_t *)((const char *)plan + side->vectors),
                                  (const uint64_t *)((const char *)plan + side->ways), side->flips};
    return numbering;
}

/* The hash lane wraps around. */
SHARED_INLINE void add_flip(uint32_t width, int32_t *__restrict__ sum,
                            const int32_t *__restrict__ flip, uint32_t sign) {
    flip = (const int32_t *)__builtin_assume_aligned(flip, 16);
    EACH_LANE
    for (uint32_t lane = 0; lane < width; lane++)
        sum[lane] = (int32_t)((uint32_t)sum[lane] + sign * (uint32_t)flip[lane]);
}

/** What is left to find of a subset: its number among those of the flips before `end`. */
struct remainder {
    uint64_t number;
    uint32_t end;
};

/** Adds the flips that `count` subsets from that one on all have. `subset` may be NULL. */
SHARED_INLINE struct remainder add_common_flips(uint32_t width, struct numbering side,
                                                struct remainder rest, uint32_t count,
                                                struct subset *subset, int32_t *sum) {
    while (rest.number > 0) {
        const uint64_t *ways = side.ways + (size_t)sum[UNITS_LANE] * (side.flips + 1);
        uint32_t flip = 0;
        for (uint32_t span = rest.end; span > 1; span -= span / 2)
            flip += ways[flip + span / 2] <= rest.number ? span / 2 : 0;
        if (count > 1 && rest.number + count > ways[flip + 1])
            break;
        if (subset)
            subset->flips[subset->depth++] = (uint16_t)flip;
        add_flip(width, sum, side.vectors + flip * width, 1);
        rest.number -= ways[flip];
        rest.end = (uint32_t)side.vectors[flip * width + FIRST_LANE];
    }
    return rest;
}

SHARED_INLINE void copy_lanes(uint32_t width, int32_t *to, const int32_t *from) {
    EACH_LANE
    for (uint32_t lane = 0; lane < width; lane++)
        to[lane] = from[lane];
}

SHARED_INLINE void find_subset(uint32_t width, struct numbering side, const int32_t *empty,
                               uint64_t number, struct subset *subset, int32_t *sum) {
    struct remainder whole = {number, side.flips};
    copy_lanes(width, sum, empty);
    if (subset)
        subset->depth = 0;
    add_common_flips(width, side, whole, 1, subset, sum);
}

/** Moves to the subset with the next number, which must exist. O(1) on average. */
SHARED_INLINE void next_subset(uint32_t width, struct numbering side, struct subset *subset,
                               int32_t *sum) {
    for (uint32_t flip = 0;;) {
        uint32_t end =
            subset->depth == 0
                ? side.flips
                : (uint32_t)side.vectors[subset->flips[subset->depth - 1] * width + FIRST_LANE];
        const int32_t *vector = side.vectors + flip * width;
        if (flip < end && sum[UNITS_LANE] + vector[UNITS_LANE] >= 0) {
            subset->flips[subset->depth++] = (uint16_t)flip;
            add_flip(width, sum, vector, 1);
            return;
        }
        /* Flips get dearer within a choice, and so do the first flips of the choices. */
        if (flip < end && (uint32_t)vector[FIRST_LANE] != flip) {
            flip = (uint32_t)vector[END_LANE];
        } else {
            flip = subset->flips[--subset->depth];
            add_flip(width, sum, side.vectors + flip++ * width, UINT32_MAX);
        }
    }
}
