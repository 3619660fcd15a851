#pragma once

#include "pareto/evolve/setup.h"

/** Fills an empty front with those of the first `count` members that no other dominates. Unless a
 * callback gave them, their objectives are worked out again, exactly or in double precision. */
bool collect_final_front(struct machine *machine, const struct population *p, uint32_t count,
                         const struct island *island, struct front *front, struct error *error);
