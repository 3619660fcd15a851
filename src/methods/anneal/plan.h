/* What the master broadcasts for simulated annealing: one block with no pointers. */
#pragma once

#include "core/portable.h"

enum {
    TILE = 32, /* items that are scored together */
    ITEM_BITS = 9,
    MAX_CORE_ITEMS = 1 << ITEM_BITS,
    MAX_CORES = 128,
    NO_ITEM =
        0, /* every core's first, of no value and no weight: it makes a swap an add or a drop */
    NOISE_BITS = 11,
    NOISE_UNIT = 16,
    MAX_NOISE = 12,   /* in temperatures */
    FACTOR_BITS = 16, /* a factor is a fraction of 2^FACTOR_BITS */
    PLAN_ALIGNMENT = 128,
};

/* Scaled numbers stay within these, so that a move's score fits 32 bits. */
enum { MAX_TOTAL_LOAD = 1 << 28, MAX_MERIT = 1 << 27, MAX_TEMPERATURE = 1 << 23 };

/** The items that some iterations may change, and how those iterations cool. */
struct anneal_core {
    uint64_t offset;     /* of its arrays in the plan */
    int64_t fixed_value; /* of the items outside it that are in */
    uint32_t count;      /* of items, NO_ITEM included, by rising value */
    uint32_t rows;       /* those that its items can overflow */
    uint32_t stages, steps_per_stage;
    uint32_t skips;                /* how many items a start passes over, on average */
    uint32_t temperature, cooling; /* the first, and its factor for each stage */
    /* Value counts this factor against overload: it is the inverse of a penalty. It is multiplied
     * by `tightening` after each of the first stages, and steered after the others. */
    uint32_t leniency, tightening, tightening_stages;
};

struct anneal_plan {
    uint64_t size, seed;
    int64_t start_value; /* no iteration gives less */
    uint64_t core_count; /* iteration i anneals core i modulo this */
    struct anneal_core cores[MAX_CORES];
    int32_t noise[(1 << NOISE_BITS) + MAX_CORE_ITEMS]; /* Gumbel, times NOISE_UNIT */
};

/** A load is a weight times its row's price, rounded down, and a limit is the row's room likewise,
 * rounded up. So whatever fits the room fits the limits. */
struct core_arrays {
    int32_t *tiled_loads; /* by tile, then row, then item */
    int32_t *loads;       /* by item, then row */
    int32_t *total_loads, *merits, *limits;
    uint32_t *greedy_order;           /* count - 1 items */
    int64_t *values, *weights, *room; /* exact; the weights are by item, then row */
};

SHARED_INLINE uint32_t whole_tiles(uint32_t count) {
    return (count + TILE - 1) / TILE * TILE;
}

SHARED_INLINE size_t core_size(const struct anneal_core *core) {
    return (size_t)whole_tiles(core->count) * (16 * core->rows + 20) + 12 * whole_tiles(core->rows);
}

SHARED_INLINE struct core_arrays core_arrays(const struct anneal_plan *plan,
                                             const struct anneal_core *core) {
    size_t items = whole_tiles(core->count), rows = core->rows;
    struct core_arrays arrays;
    arrays.tiled_loads = (int32_t *)((const char *)plan + core->offset);
    arrays.loads = arrays.tiled_loads + items * rows;
    arrays.total_loads = arrays.loads + items * rows;
    arrays.merits = arrays.total_loads + items;
    arrays.limits = arrays.merits + items;
    arrays.greedy_order = (uint32_t *)arrays.limits + whole_tiles(core->rows);
    arrays.values = (int64_t *)(arrays.greedy_order + items);
    arrays.weights = arrays.values + items;
    arrays.room = arrays.weights + items * rows;
    return arrays;
}

SHARED_INLINE const struct anneal_core *core_of(const struct anneal_plan *plan,
                                                uint64_t iteration) {
    return &plan->cores[iteration % plan->core_count];
}
