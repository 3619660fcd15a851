#pragma once

#include "pareto/evolve/setup.h"

/** Copies the members that no other dominates out of the machine, and has plain code evaluate them
 * again. A callback's values stand, since it may be costly or noisy. */
bool harvest(struct machine *machine, const struct population *p, const struct island *island,
             struct front *front, struct error *error);
