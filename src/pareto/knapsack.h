/* Sharing and checking a knapsack with several objectives. */
#pragma once

#include "comm/comm.h"
#include "core/input.h"
#include "pareto/front.h"
#include "pareto/problem.h"

/** Collective. Gives every rank the master's. Call input_free either way. */
bool knapsack_share(struct input *knapsack, struct comm *comm, struct error *error);

/** The values of a feasible solution. */
void knapsack_evaluate(const struct input *knapsack, const void *solution, int64_t *point);

/** Confirms every sum of every solution: the first by the answer checker, and each other by the
 * items in which it differs from the one before. The checker names any fault. */
bool knapsack_check_front(const struct input *knapsack, const struct front *front,
                          struct error *error);

static inline struct pareto_problem knapsack_problem(const struct input *knapsack) {
    return (struct pareto_problem){PROBLEM_KNAPSACK, knapsack->model.objective_count,
                                   knapsack->model.items, .knapsack = knapsack};
}
