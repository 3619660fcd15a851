/* The items of a one-constraint instance that are worth deciding on, best ratio first. */
#pragma once

#include "presolve/instance.h"

struct ranked_item {
    int64_t value, weight;
};

/** Every item has a positive value and a weight from 1 to the capacity. The order is exact, with
 * ties in input order. */
struct ranking {
    struct ranked_item *items;
    uint32_t *origins; /* each item's place in the instance */
    uint32_t count;
    uint32_t fitting; /* how many of the first items fit together; the next is the break item */
    int64_t capacity;
    int64_t free_value; /* of the weightless items, which every solution takes */
};

/** O(n log n) at worst, and O(n) unless many unequal ratios agree to 7 digits. */
bool ranking_create(struct ranking *ranking, const struct instance *instance, struct error *error);
void ranking_free(struct ranking *ranking);

/** The instance's items for a solution that holds the first `prefix` ranked items, the `count`
 * listed ones and the weightless ones. */
bool ranking_select(const struct ranking *ranking, const struct instance *instance, uint32_t prefix,
                    const uint32_t *listed, uint32_t count, struct selection *selection,
                    struct error *error);

/** The solution that takes, in order, each item that still fits. */
bool ranking_greedy(const struct ranking *ranking, const struct instance *instance,
                    struct selection *selection, int64_t *value, struct error *error);
