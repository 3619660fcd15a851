#include "methods/join/pace.h"

#include <math.h>

static const double LEAST_WORK = 0.3; /* of a query, beside the average one */

void pace_begin(struct pass_pace *pace, const struct join_plan *plan,
                const struct cell_grid *grid) {
    const uint64_t *ways = plan_part(plan, plan->queries.ways);
    uint32_t marks = pace->marks = plan->queries.flips + 1;
    double leftovers[MOST_FLIPS + 1] = {0};
    for (int32_t units = 0; units <= plan->queries.empty[UNITS_LANE]; units++)
        for (uint32_t mark = 0; mark < marks; mark++)
            leftovers[mark] += pace->queries[mark] = (double)*ways++;
    double usual = leftovers[marks - 1] / pace->queries[marks - 1], queries = 0, work = 0;
    for (uint32_t mark = 0; mark < marks; mark++) {
        double leftover = leftovers[mark] / pace->queries[mark];
        double least = work + LEAST_WORK * grid->query_work * (pace->queries[mark] - queries);
        queries = pace->queries[mark];
        pace->work[mark] = work =
            fmax(queries * grid->query_work * pow(leftover / usual, grid->work_growth), least);
    }
    pace->timed_work = pace->timed_seconds = 0;
}

/* Along the line from the origin through the rising points. */
static double interpolate(const double *xs, const double *ys, uint32_t count, double x) {
    double last_x = 0, last_y = 0;
    for (uint32_t point = 0; point < count; point++) {
        if (xs[point] > x)
            return last_y + (ys[point] - last_y) * (x - last_x) / (xs[point] - last_x);
        last_x = xs[point], last_y = ys[point];
    }
    return last_y;
}

static double work_before(const struct pass_pace *pace, uint64_t query) {
    return interpolate(pace->queries, pace->work, pace->marks, (double)query);
}

double work_of(const struct pass_pace *pace, struct span queries) {
    return fmax(work_before(pace, queries.end) - work_before(pace, queries.first), 1);
}

double queries_for(const struct pass_pace *pace, uint64_t first, double work) {
    return interpolate(pace->work, pace->queries, pace->marks, work_before(pace, first) + work) -
           (double)first;
}
