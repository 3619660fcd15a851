/* All that an iteration of `swap` reads, beside its epoch. Each decision's first option is the one
 * that the relaxation prefers, and the numbers of the others count from that one. */
#pragma once

#include "methods/population/trial.h"

enum { MOST_OPTIONS = 2048, MOST_SWAP_ROWS = 128 };

/** A move is an option that is not taken. Those that lighten the solution fill the slots of one
 * side, and those that weigh it down the other. */
enum { SIDE_SLOTS = 64, SLOTS = 2 * SIDE_SLOTS };

/** A row of the table of steps is padded, to spread a column over a GPU's banks of memory. */
enum { STEPS_PER_ROW = SLOTS + 8 };

enum { VISITED_BITS = 1 << 14 };

struct swap_plan {
    struct population_plan head;
    uint32_t options, rows;
    uint32_t moves;       /* of an iteration with a small core, each of which is a pair */
    float overload_scale; /* makes a typical load's cost a large whole number */
    int64_t constant;
};

struct swap_arrays {
    uint16_t *firsts; /* option of each decision */
    /* By option. */
    uint16_t *decisions;
    int64_t *values;
    float *losses;  /* of value, once loads are paid for at the relaxation's prices */
    float *weights; /* its loads together */
    int32_t *loads; /* and by row */
    /* By row. */
    int32_t *limits;
    float *costs; /* of a unit of overload, in value, at a penalty of 1 */
    size_t size;
};

/** `block` is the plan itself, or NULL. */
SHARED_INLINE struct swap_arrays swap_arrays(const struct swap_plan *plan, const void *block) {
    struct layout_cursor cursor = {block, sizeof *plan};
    struct swap_arrays arrays;
    LAY_OUT(&cursor, arrays.firsts, plan->head.decisions);
    LAY_OUT(&cursor, arrays.decisions, plan->options);
    LAY_OUT(&cursor, arrays.values, plan->options);
    LAY_OUT(&cursor, arrays.losses, plan->options);
    LAY_OUT(&cursor, arrays.weights, plan->options);
    LAY_OUT(&cursor, arrays.loads, plan->options * plan->rows);
    LAY_OUT(&cursor, arrays.limits, plan->rows);
    LAY_OUT(&cursor, arrays.costs, plan->rows);
    arrays.size = cursor.size;
    return arrays;
}

/** Steps are loads in 16 bits, on one scale for all rows. */
struct swap_scratch {
    /* By slot. */
    uint16_t *options, *decisions;
    float *gains;
    int32_t *merits; /* the gains on the scale of overloads */
    uint32_t *tags;  /* what the move does to the solution's hash */
    uint32_t *visited;
    /* By row. */
    int32_t *excess; /* load less limit */
    int16_t *excess_steps;
    uint16_t *taken; /* option of each decision */
    /* These two share their memory, as the first is done with before the second is filled. */
    int32_t *ranks; /* by option */
    int16_t *steps; /* by row and slot: what the move adds, or on the second side takes away */
    size_t size;
};

SHARED_INLINE struct swap_scratch swap_scratch(const struct swap_plan *plan, void *block) {
    struct layout_cursor cursor = {block, 0};
    struct swap_scratch scratch;
    LAY_OUT(&cursor, scratch.options, SLOTS);
    LAY_OUT(&cursor, scratch.decisions, SLOTS);
    LAY_OUT(&cursor, scratch.gains, SLOTS);
    LAY_OUT(&cursor, scratch.merits, SLOTS);
    LAY_OUT(&cursor, scratch.tags, SLOTS);
    LAY_OUT(&cursor, scratch.visited, VISITED_BITS / 32);
    LAY_OUT(&cursor, scratch.excess, plan->rows);
    LAY_OUT(&cursor, scratch.excess_steps, plan->rows);
    LAY_OUT(&cursor, scratch.taken, plan->head.decisions);
    LAY_OUT(&cursor, scratch.steps, max_u32(plan->rows * STEPS_PER_ROW, 2 * plan->options));
    scratch.ranks = (int32_t *)scratch.steps;
    scratch.size = cursor.size;
    return scratch;
}
