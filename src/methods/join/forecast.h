/* What the rest of a join would take, and how far down its next passes should look. */
#pragma once

#include "methods/join/state.h"

/** The best pass on a plane. With a `grid` it fits one, which makes the estimate a closer one. */
struct pass_estimate estimate_plane(struct join *join, struct census *census,
                                    struct open_plane *open, int64_t to_beat,
                                    struct cell_grid *grid);

/** To finish every plane but that of the pass under way, unless a better solution turns up. */
double seconds_to_finish(struct join *join);

/** To finish them down to a level, on one core of a fixed speed. Every machine gets the same. It
 * stops adding past `enough`. */
double nominal_seconds(struct join *join, int64_t level, double enough);

/** The lowest value to beat whose passes take at most so long. It is below the highest ceiling. */
int64_t level_within(struct join *join, double seconds);
