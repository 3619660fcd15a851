/* Which limits get a lane, and into how many cells each is cut. Finer cells hold fewer entries, but
 * a query must probe more of them. The choice rests on a statistical model, and affects speed
 * alone. */
#pragma once

#include "methods/join/census.h"
#include "methods/join/plan.h"

enum { MOST_AXES = WIDE - VALUE_LANE };

struct spread {
    double mean, deviation;
};

/** One limit of a row. Its weights are the row's times `sign`, so that it is an upper limit, less
 * `per_count` for each item. That changes nothing where the count is fixed, but narrows the spread.
 */
struct grid_axis {
    uint32_t row;
    int sign;
    int64_t per_count;
    double price; /* of a unit of slack, as a share of the budget */
    struct spread use, room;
    double reach; /* no subset of flips weighs more, either way */
    uint32_t cells;
    double cell_width;
};

struct cell_grid {
    uint32_t axis_count;
    struct grid_axis axes[MOST_AXES]; /* the value's comes first */
    double query_work;                /* on average, in probes */
    double chain_length;              /* the entries in a typical probe's cell */
    double work_growth;               /* it rises as this power of a query's leftover budget */
};

/** False if memory runs out. */
bool fit_grid(struct cell_grid *grid, const struct census *census, uint32_t tabled);

/** The cells cover more of the entries' spread as they get finer. The outer two have no end. */
void cut_axis(struct grid_axis *axis, uint32_t cells);

static inline bool is_equation(const struct plane *plane, uint32_t row) {
    return plane->low[row] == plane->high[row];
}

static inline int128 axis_weight(const struct grid_axis *axis, const struct join_problem *problem,
                                 const struct priced_flip *flip) {
    return axis->sign * flip_weight(problem, flip, axis->row) -
           axis->per_count * flip_weight(problem, flip, COUNT_ROW);
}

/** What the base leaves. */
int128 axis_room(const struct grid_axis *axis, const struct census *census);
