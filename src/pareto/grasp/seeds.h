#pragma once

#include "pareto/grasp/archive.h"
#include "pareto/search.h"

/** How many directions the archive should have. */
uint32_t directions_for(const struct pareto_problem *problem);

/** Records the outlooks of the directions from turn `first` to `end`, and appends to `seeds` a good
 * member for each, not yet oriented. Turns are spread, so that a run cut short still spans the
 * front. Turns past the first lap only add members. The brake never skips turn 0. */
bool sow(struct archive *archive, const struct island *island, size_t first, size_t end,
         struct front *seeds, struct error *error);
