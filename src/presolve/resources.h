/* A few long rules that items only fill, and what they let a sum of the items reach. */
#pragma once

#include "core/arena.h"
#include "core/model.h"

enum { MOST_RESOURCES = 8 };

struct resources {
    const struct model *model;
    uint32_t count;
    struct resource {
        int64_t *weights; /* by item, and not negative */
        int128 room;      /* with every item at its lower bound */
    } at[MOST_RESOURCES];
    struct candidate *candidates; /* for the work of one call */
};

static inline bool is_yes_or_no(const struct model *model, uint32_t item) {
    return item_lower(model, item) == 0 && item_upper(model, item) == 1;
}

/** The model's sums must be small. False if memory runs out. */
bool resources_find(struct resources *resources, const struct model *model, struct arena *arena);

/** The share of all the resources that one of the item uses. It is above 0. */
double resource_use(const struct resources *resources, uint32_t item);

/** No solution takes `sign` x the sum above this. With `taken`, a yes-or-no item outside the sum,
 * that is no solution which has the item; otherwise pass NO_INDEX. O(size log size). */
int64_t most_within_resources(const struct resources *resources, const struct row *sum, int sign,
                              uint32_t taken);
