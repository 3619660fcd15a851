#pragma once

#include "pareto/search.h"

/** Runs a few of solve's GRASP trajectories on the knapsack with `values` for its only objective:
 * classic ones for one constraint, and `epochs` of tabu ones for several. Writes the best into a
 * `solution` of zeros. Threads may call it at once. */
bool run_trajectories(const struct island *island, int64_t *values, uint64_t seed, uint64_t epochs,
                      void *solution, struct error *error);
