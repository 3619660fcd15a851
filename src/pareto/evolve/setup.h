#pragma once

#include "pareto/directions.h"
#include "pareto/evolve/machine.h"
#include "pareto/search.h"

enum { REPAIR_ORDERS = 64 };

/** Of a knapsack whose setup is not cut short. */
static inline uint32_t repair_order_count(uint32_t objectives) {
    return direction_count(objectives, REPAIR_ORDERS);
}

/** Lays a population out in the machine's memory, or refuses one that cannot fit, and fills in its
 * tables. It has no members yet, and `is_initial` is set. If the island must stop, the
 * tables may serve only to make and score children. */
bool population_create(struct population *p, struct machine *machine, const struct island *island,
                       struct error *error);
