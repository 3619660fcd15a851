/* From a census and a grid to the plan of a pass. */
#pragma once

#include "methods/join/grid.h"

/** The most entries that a link can number, and the most queries. */
static const double MOST_ENTRIES = 0x1p32 - 2, MOST_QUERIES = 0x1p61;

static inline uint32_t grid_width(const struct cell_grid *grid) {
    return VALUE_LANE + grid->axis_count <= NARROW ? NARROW : WIDE;
}

/** The split must be within those limits. The caller frees the plan; NULL if memory runs out. */
struct join_plan *make_plan(const struct census *census, uint32_t tabled,
                            const struct cell_grid *grid, uint32_t wanted);
