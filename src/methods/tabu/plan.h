/* All that an iteration of the tabu search reads: the pool, which is broadcast once, and the arms
 * of its epoch. Each is one block of integers with no pointers. docs/tabu.md defines the method. */
#pragma once

#include "methods/tabu/findings.h"

enum {
    SIDE = 64,       /* the most items of a core that are in, and that are out */
    CORE = 2 * SIDE, /* positions: those below SIDE start in */
    POOL_ROWS = 256,
    SEEN_BITS = 1 << 14,
};

/** The items that some core may free. After it come, for each, its value and then its weights. */
struct pool {
    uint64_t size, seed;
    uint32_t items, rows;
};

SHARED_INLINE const int64_t *pool_item(const struct pool *pool, uint32_t rows, size_t item) {
    return (const int64_t *)(pool + 1) + item * (rows + 1);
}

/** One row of an arm. The search steers by weights scaled to a byte. */
struct arm_row {
    int64_t excess; /* load minus capacity, at the start */
    uint32_t shift, multiplier;
};

/** A subproblem and its settings, followed by an arm_row for each row. On either side, items come
 * in order of doubt. */
struct arm {
    int64_t value; /* at the start */
    uint32_t inside, outside;
    uint32_t kicks, moves;
    uint32_t overload;        /* the mean, in bytes, that the penalty is steered to give */
    uint32_t inverse_penalty; /* at the start */
    int32_t level;            /* the planner's setting that gave that penalty */
    uint16_t items[CORE];     /* of the pool */
    uint32_t worths[CORE];    /* values, stretched to run from 0 to MOST_MERIT */
};

SHARED_INLINE const struct arm_row *arm_rows(const struct arm *arm) {
    return (const struct arm_row *)(arm + 1);
}

SHARED_INLINE size_t arm_size(uint32_t rows) {
    return sizeof(struct arm) + rows * sizeof(struct arm_row);
}

/** Iteration first + i runs arm i modulo the count. The arms follow. */
SHARED_INLINE const struct arm *epoch_arm(const struct epoch *epoch, uint32_t rows, size_t arm) {
    return (const struct arm *)((const char *)(epoch + 1) + arm * arm_size(rows));
}

SHARED_INLINE uint32_t arm_of(const struct epoch *epoch, uint64_t iteration) {
    return (uint32_t)(iteration - epoch->span.first) % arm_count(epoch);
}
