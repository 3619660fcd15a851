/* Weighted sums of a knapsack's objectives, one for each of a set of directions. */
#pragma once

#include "core/brake.h"
#include "core/input.h"
#include "core/points.h"
#include "methods/lp/prices.h"
#include "pareto/keyed.h"
#include "pareto/problem.h"

struct scalarisations {
    const struct input *knapsack;
    double totals[MAX_OBJECTIVES]; /* of the sizes of each objective's values, and at least 1 */
    struct points weights;         /* on scaled values; no weighted sum passes WEIGHTED_SCALE */
    bool *usable;                  /* the items that fit alone and help some objective */
    struct matrix matrix;          /* with no values. An item that is not usable weighs nothing */
};

#define WEIGHTED_SCALE 0x1p44

/** One direction, with prices near those of its linear relaxation. */
struct weighted_problem {
    int64_t *values;     /* 0 for an item that is not usable */
    double *costs;       /* of each item's weights */
    struct keyed *order; /* by falling value over cost */
    struct prices prices;
    double bound; /* on the weighted sum */
};

/** With `most` directions, or as many as the objectives. Call scalarisations_free either way. */
bool scalarisations_create(struct scalarisations *scalarisations, const struct input *knapsack,
                           uint32_t most, struct error *error);
void scalarisations_free(struct scalarisations *scalarisations);

/** False if memory runs out; call weighted_problem_free either way. If the brake stops it, the
 * prices are only less exact. */
bool weighted_problem_create(const struct scalarisations *scalarisations, size_t direction,
                             struct brake brake, struct weighted_problem *weighted);
void weighted_problem_free(struct weighted_problem *weighted);

static inline double weighted_sum(const struct scalarisations *scalarisations, size_t direction,
                                  const int64_t *point) {
    double sum = 0;
    for (uint32_t k = 0; k < scalarisations->weights.objectives; k++)
        sum += point_at(&scalarisations->weights, direction)[k] * (double)point[k];
    return sum;
}
