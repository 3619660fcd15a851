/* An answer for a large instance that was stopped before its relaxation gave one. */
#pragma once

#include "core/solution.h"
#include "presolve/instance.h"

/** Takes items by their value over the share of all capacities that they use. It costs two passes
 * over the weights, in their order in memory. `bound` is the sum of the values. */
bool greedy_solution(const struct instance *instance, struct solution *solution, int64_t *bound,
                     struct error *error);
