/* How a pass's work is spread over its queries, and how fast it has gone. Early queries have only
 * cheap flips. So they have more budget left, and take several times as long as the others. */
#pragma once

#include "core/span.h"
#include "methods/join/grid.h"

struct pass_pace {
    uint32_t marks;
    /* For each flip, the queries that have none from there on, and their work in probes. */
    double queries[MOST_FLIPS + 1], work[MOST_FLIPS + 1];
    double timed_work, timed_seconds;
};

void pace_begin(struct pass_pace *pace, const struct join_plan *plan, const struct cell_grid *grid);

double work_of(const struct pass_pace *pace, struct span queries);

/** How many queries from `first` on make so much work. */
double queries_for(const struct pass_pace *pace, uint64_t first, double work);
