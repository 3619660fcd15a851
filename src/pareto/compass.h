/* Weighted sums of a knapsack's objectives, one for each of a set of directions. */
#pragma once

#include "core/brake.h"
#include "core/input.h"
#include "core/points.h"
#include "methods/lp/prices.h"
#include "pareto/keyed.h"
#include "pareto/problem.h"

struct compass {
    const struct input *knapsack;
    double totals[MAX_OBJECTIVES]; /* of the sizes of each objective's values, and at least 1 */
    struct points weights;         /* on scaled values; no weighted sum passes WEIGHTED_SCALE */
    bool *usable;                  /* the items that fit alone and help some objective */
    struct matrix matrix;          /* with no values. An item that is not usable weighs nothing */
};

#define WEIGHTED_SCALE 0x1p44

/** One direction, with prices near those of its linear relaxation. */
struct bearing {
    int64_t *values;     /* 0 for an item that is not usable */
    double *costs;       /* of each item's weights */
    struct keyed *order; /* by falling value over cost */
    struct prices prices;
    double bound; /* on the weighted sum */
};

/** With `most` directions, or as many as the objectives. Call compass_free either way. */
bool compass_create(struct compass *compass, const struct input *knapsack, uint32_t most,
                    struct error *error);
void compass_free(struct compass *compass);

/** Call bearing_free either way. The brake costs only the prices' quality. */
bool take_bearing(const struct compass *compass, size_t direction, struct brake brake,
                  struct bearing *bearing, struct error *error);
void bearing_free(struct bearing *bearing);

static inline double weighted_sum(const struct compass *compass, size_t direction,
                                  const int64_t *point) {
    double sum = 0;
    for (uint32_t k = 0; k < compass->weights.objectives; k++)
        sum += point_at(&compass->weights, direction)[k] * (double)point[k];
    return sum;
}
