/* All that an iteration of `flip` reads, beside its epoch. A decision is whether to take an item.
 * An element is something that items need, and that is paid for once however many of them do. */
#pragma once

#include "methods/population/trial.h"

enum { FLIP_ROWS = CARRIED_PRICES };

/** A value and then a load for each row. */
enum { GAIN, FIRST_LOAD, KINDS = FIRST_LOAD + FLIP_ROWS };

struct flip_plan {
    struct population_plan head;
    uint32_t elements;
    uint32_t rows; /* 1 or FLIP_ROWS, with empty ones to make up the number */
    uint32_t conflict_links, pair_links, element_links;
    uint32_t moves;
    uint32_t alternates; /* between adding and dropping, as the solution fits or not */
    int32_t limits[FLIP_ROWS];
    float prices[FLIP_ROWS]; /* a first guess */
    int64_t constant;
};

/** A list of numbers for each item or element. */
struct links {
    uint32_t *starts;
    uint16_t *ends;
};

/** Gains are values that have been shifted to fit 32 bits. */
struct flip_arrays {
    int32_t *amounts; /* by GAIN or load, and then by item and element */
    struct links conflicts, pairs, needs, users;
    int32_t *pair_gains;
    int64_t *pair_values, *values; /* the latter by item and element */
    size_t size;
};

/** `block` is the plan itself, or NULL. */
SHARED_INLINE struct flip_arrays flip_arrays(const struct flip_plan *plan, const void *block) {
    struct layout_cursor cursor = {block, sizeof *plan};
    uint32_t items = plan->head.decisions, all = items + plan->elements;
    struct flip_arrays arrays;
    LAY_OUT(&cursor, arrays.amounts, (FIRST_LOAD + plan->rows) * all);
    LAY_OUT(&cursor, arrays.conflicts.starts, items + 1);
    LAY_OUT(&cursor, arrays.conflicts.ends, plan->conflict_links);
    LAY_OUT(&cursor, arrays.pairs.starts, items + 1);
    LAY_OUT(&cursor, arrays.pairs.ends, plan->pair_links);
    LAY_OUT(&cursor, arrays.needs.starts, items + 1);
    LAY_OUT(&cursor, arrays.needs.ends, plan->element_links);
    LAY_OUT(&cursor, arrays.users.starts, plan->elements + 1);
    LAY_OUT(&cursor, arrays.users.ends, plan->element_links);
    LAY_OUT(&cursor, arrays.pair_gains, plan->pair_links);
    LAY_OUT(&cursor, arrays.pair_values, plan->pair_links);
    LAY_OUT(&cursor, arrays.values, all);
    arrays.size = cursor.size;
    return arrays;
}

struct flip_scratch {
    int32_t *changes; /* by GAIN or load, and then by item: what flipping it would add */
    int32_t *states;  /* twice the first move that may flip the item, plus 1 if it is taken */
    uint16_t *counts, *owners; /* by element: its users that are taken, and their exclusive or */
    size_t size;
};

SHARED_INLINE struct flip_scratch flip_scratch(const struct flip_plan *plan, void *block) {
    struct layout_cursor cursor = {block, 0};
    uint32_t width = whole_vectors(plan->head.decisions);
    struct flip_scratch scratch;
    LAY_OUT(&cursor, scratch.changes, (FIRST_LOAD + plan->rows) * width);
    LAY_OUT(&cursor, scratch.states, width);
    LAY_OUT(&cursor, scratch.counts, plan->elements);
    LAY_OUT(&cursor, scratch.owners, plan->elements);
    scratch.size = cursor.size;
    return scratch;
}
