/* A knapsack with several rows of values. */
#pragma once

#include "comm/comm.h"
#include "pareto/front.h"
#include "pareto/problem.h"

void knapsack_free(struct knapsack *knapsack);

/** Collective. Gives every rank the master's. Call knapsack_free either way. */
bool knapsack_share(struct knapsack *knapsack, struct comm *comm, struct error *error);

/** Whether the item fits alone. */
bool item_fits(const struct knapsack *knapsack, uint32_t item);

/** The values of a feasible solution. */
void knapsack_evaluate(const struct knapsack *knapsack, const void *solution, int64_t *point);

/** Confirms every sum of every solution: the first by the answer checker, and each other by the
 * items in which it differs from the one before. The checker names any fault. */
bool knapsack_check_front(const struct knapsack *knapsack, const struct front *front,
                          struct error *error);

static inline struct pareto_problem knapsack_problem(const struct knapsack *knapsack) {
    return (struct pareto_problem){PROBLEM_KNAPSACK, knapsack->objectives, knapsack->instance.items,
                                   .knapsack = knapsack};
}
