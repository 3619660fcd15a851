/* How many subsets of a plane's flips are within a budget, for each split into two sides. This is
 * known before any table is built, so passes are planned and forecast from it. */
#pragma once

#include "methods/join/plane.h"

/** At a split, the flips before it make the entries and the rest the queries. */
struct split_sizes {
    double entries, queries;
    double leftover; /* the share of the budget that a query has left, on average */
};

struct census {
    const struct plane *plane;
    int64_t to_beat;
    int128 budget;
    int budget_shift, unit_shift; /* from a cost to the cost lane, and on to units */
    uint32_t count, units;
    double subsets; /* of all flips; INFINITY if there are too many to list */
    struct priced_flip flips[MOST_FLIPS];
    struct split_sizes splits[MOST_FLIPS + 1]; /* only between two choices, and at the ends */
};

/** The plane's bound must beat the value. It uses only sums, so every machine counts alike. */
void take_census(struct census *census, const struct plane *plane, int64_t to_beat);

static inline int32_t lane_cost(const struct census *census, const struct priced_flip *flip) {
    return (int32_t)(flip->cost >> census->budget_shift);
}

static inline uint32_t flip_units(const struct census *census, const struct priced_flip *flip) {
    return (uint32_t)lane_cost(census, flip) >> census->unit_shift;
}

static inline bool is_split(const struct census *census, uint64_t tabled) {
    return tabled == census->count ||
           (tabled < census->count && census->flips[tabled].first == tabled);
}
