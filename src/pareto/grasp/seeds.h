#pragma once

#include "pareto/grasp/archive.h"
#include "pareto/search.h"

/** How many directions the archive should have. */
uint32_t directions_for(const struct pareto_problem *problem);

/** Each turn from `first` to `end` takes one direction, records its relaxation, and appends a good
 * member for it to `seeds`, with no direction assigned yet. Successive turns take directions far
 * apart, so that a run cut short still spans the front. Once every direction has had a turn, later
 * turns only add members. The brake never skips turn 0. */
bool seed_archive(struct archive *archive, const struct island *island, size_t first, size_t end,
                  struct front *seeds, struct error *error);
