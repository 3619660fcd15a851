/* Evenly spread weight vectors (Das and Dennis, 1998). */
#pragma once

#include "backends/team.h"
#include "core/brake.h"
#include "core/points.h"

/** How many there are within `most`, which must be at least the objectives. That is the finest
 * lattice that fits, and where it has no inner point, a second one shrunk towards the centre. */
uint32_t direction_count(uint32_t objectives, uint32_t most);

/** Each adds up to 1. They come by rising first weight. */
bool directions_create(struct points *directions, uint32_t objectives, uint32_t most,
                       struct error *error);

/** Writes for each direction its `count` nearest, itself among them, by rising number. */
bool find_neighbours(const struct points *directions, uint32_t count, struct team *team,
                     struct brake brake, uint32_t *neighbours, struct error *error);
