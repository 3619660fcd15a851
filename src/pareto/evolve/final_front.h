#pragma once

#include "pareto/evolve/setup.h"

/** Fills an empty front with those of the first `count` members that no other dominates. Unless
 * they are costly, their objectives are worked out again. */
bool collect_final_front(struct machine *machine, const struct population *p, uint32_t count,
                         const struct island *island, struct front *front, struct error *error);

/** Sets the points of a knapsack's solutions exactly, and a benchmark's in double precision. */
bool evaluate_exactly(const struct island *island, struct front *front, struct error *error);
