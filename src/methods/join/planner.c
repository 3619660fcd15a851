#include "methods/join/planner.h"

#include "core/hash.h"

#include <math.h>

enum { FACTOR_BITS = 30, MOST_CELL_PRICE = 1 << 19 };
static const double MOST_ORIGIN = 0x1p29; /* with a room and a sum of flips it fits a lane */
static const int128 NO_LIMIT = (int128)1 << 120;

/* The byte of an entry's cost reaches about so many times a query's leftover budget. */
static const double COST_SPAN = 6;

struct planning {
    const struct census *census;
    const struct cell_grid *grid;
    struct join_plan *plan;
    struct lane_scale scales[MOST_AXES];
};

static uint32_t multiplier(uint64_t number) {
    return (uint32_t)hash_mix(0, number) | 1;
}

static uint64_t place_part(uint64_t *size, size_t bytes) {
    uint64_t offset = *size;
    *size += divide_up(bytes, 64) * 64;
    return offset;
}

static void place_side(struct join_plan *plan, struct join_side *side, uint32_t flips,
                       uint32_t units) {
    side->flips = flips;
    side->vectors = place_part(&plan->size, (size_t)flips * plan->width * sizeof(int32_t));
    side->ways = place_part(&plan->size, ((size_t)flips + 1) * (units + 1) * sizeof(uint64_t));
    side->empty[UNITS_LANE] = (int32_t)units;
}

static struct lane_scale scale_of(const struct grid_axis *axis) {
    double factor = (1 << CELL_BITS) / axis->cell_width;
    int shift = FACTOR_BITS - ilogb(factor);
    double origin = axis->use.mean * factor - axis->cells * (double)(1 << (CELL_BITS - 1));
    return (struct lane_scale){(int64_t)ldexp(factor, shift), shift,
                               (int32_t)fmin(fmax(origin, -MOST_ORIGIN), MOST_ORIGIN)};
}

/* A solution's slack may be less than a cell's width by the rounding of each flip, so a cell is
 * priced as that much narrower. That is also far more than floating point can err. */
static int32_t cell_price(const struct census *census, const struct grid_axis *axis,
                          struct lane_scale scale) {
    const struct plane *plane = census->plane;
    double price = axis->row == VALUE_ROW
                       ? ldexp(1, plane->shift)
                       : fmax((double)(axis->sign * plane->prices[axis->row]), 0);
    double exact =
        ldexp(price / (double)scale.factor, CELL_BITS + scale.shift - census->budget_shift);
    return (int32_t)fmin(exact * (1 - ldexp(1, GAP_BITS - CELL_BITS)), MOST_CELL_PRICE);
}

static void plan_lanes(struct planning *job) {
    struct join_plan *plan = job->plan;
    for (uint32_t number = 0; number < job->grid->axis_count; number++) {
        const struct grid_axis *axis = &job->grid->axes[number];
        struct lane_scale scale = job->scales[number] = scale_of(axis);
        uint32_t lane = VALUE_LANE + number, cells = axis->cells;
        plan->cell_prices[lane] = cell_price(job->census, axis, scale);
        if (plan->cell_prices[lane] * (MOST_STEPS - 1) <= plan->queries.empty[COST_LANE])
            cells = min_u32(cells, MOST_STEPS); /* or a query could afford more steps */
        plan->last[lane] = (int32_t)(cells << CELL_BITS) - 1;
        plan->multipliers[lane] = multiplier(lane);
        plan->entries.empty[lane] = -scale.origin;
        plan->queries.empty[lane] =
            scaled_to_lane(scale, axis_room(axis, job->census)) - scale.origin;
    }
    plan->value_scale = job->scales[0];
    plan->value_room = axis_room(&job->grid->axes[0], job->census);
}

/* Of the equations' weights of a flip, or with NULL of what the base leaves of them. */
static int32_t hash_equations(const struct plane *plane, const struct priced_flip *flip) {
    uint32_t hash = 0;
    for (uint32_t row = 0; row < plane->problem->rows; row++)
        if (is_equation(plane, row))
            hash +=
                multiplier(WIDE + row) * (uint32_t)(flip ? flip_weight(plane->problem, flip, row)
                                                         : plane->low[row] - plane->totals[row]);
    return (int32_t)hash;
}

/* An entry adds its flips' weights up, and a query takes them off the room, so its `sign` is -1. */
static void fill_vector(const struct planning *job, const struct priced_flip *flip, uint32_t offset,
                        int32_t sign, int32_t *vector) {
    const struct census *census = job->census;
    vector[HASH_LANE] = (int32_t)((uint32_t)sign * (uint32_t)hash_equations(census->plane, flip));
    vector[UNITS_LANE] = -(int32_t)flip_units(census, flip);
    vector[FIRST_LANE] = (int32_t)(flip->first - offset);
    vector[END_LANE] = (int32_t)(flip->end - offset);
    vector[COST_LANE] = sign * lane_cost(census, flip);
    for (uint32_t number = 0; number < job->grid->axis_count; number++) {
        int128 weight = axis_weight(&job->grid->axes[number], census->plane->problem, flip);
        vector[VALUE_LANE + number] = sign * scaled_to_lane(job->scales[number], weight);
    }
}

static void fill_side(const struct planning *job, struct join_side *side, uint32_t offset,
                      int32_t sign) {
    const struct priced_flip *flips = job->census->flips + offset;
    int32_t *vectors = (int32_t *)plan_part(job->plan, side->vectors);
    uint64_t *ways = (uint64_t *)plan_part(job->plan, side->ways);
    size_t stride = (size_t)side->flips + 1;
    for (uint32_t flip = 0; flip < side->flips; flip++)
        fill_vector(job, &flips[flip], offset, sign, vectors + (size_t)flip * job->plan->width);
    for (uint32_t units = 0; units <= job->census->units; units++, ways += stride) {
        ways[0] = 1;
        for (uint32_t flip = 0; flip < side->flips; flip++) {
            const int32_t *vector = vectors + (size_t)flip * job->plan->width;
            uint32_t own = (uint32_t)-vector[UNITS_LANE];
            ways[flip + 1] =
                ways[flip] + (own <= units ? (ways - own * stride)[vector[FIRST_LANE]] : 0);
        }
        side->subsets = ways[side->flips];
    }
}

static void fill_exact(const struct planning *job) {
    const struct census *census = job->census;
    const struct plane *plane = census->plane;
    int128 *exact = (int128 *)plan_part(job->plan, job->plan->exact);
    for (uint32_t row = 0; row < job->plan->rows; row++) {
        *exact++ = plane->low[row] == NO_LOW ? -NO_LIMIT : plane->low[row] - plane->totals[row];
        *exact++ = plane->high[row] == NO_HIGH ? NO_LIMIT : plane->high[row] - plane->totals[row];
    }
    for (const struct priced_flip *flip = census->flips; flip < census->flips + census->count;
         flip++)
        for (uint32_t row = 0; row < job->plan->rows; row++)
            *exact++ = flip_weight(plane->problem, flip, row);
}

struct join_plan *make_plan(const struct census *census, uint32_t tabled,
                            const struct cell_grid *grid, uint32_t wanted) {
    const struct plane *plane = census->plane;
    int32_t budget = (int32_t)(census->budget >> census->budget_shift);
    double cost_unit = COST_SPAN * census->splits[tabled].leftover * budget / 128;
    struct join_plan head = {.width = grid_width(grid),
                             .cost_shift = (uint32_t)ilogb(2 * fmax(cost_unit, 0.5)),
                             .query_work = grid->query_work,
                             .rows = plane->problem->rows,
                             .wanted = wanted,
                             .to_beat = census->to_beat,
                             .base_value = plane->totals[VALUE_ROW],
                             .budget = census->budget,
                             .price_shift = plane->shift,
                             .budget_shift = census->budget_shift};
    place_part(&head.size, sizeof head);
    place_side(&head, &head.entries, tabled, census->units);
    place_side(&head, &head.queries, census->count - tabled, census->units);
    head.exact = place_part(&head.size, ((size_t)census->count + 2) * head.rows * sizeof(int128));
    head.queries.empty[HASH_LANE] = hash_equations(plane, NULL);
    head.queries.empty[COST_LANE] = budget;
    struct planning job = {.census = census, .grid = grid, .plan = calloc(1, head.size)};
    if (!job.plan)
        return NULL;
    *job.plan = head;
    plan_lanes(&job);
    fill_side(&job, &job.plan->entries, 0, 1);
    fill_side(&job, &job.plan->queries, tabled, -1);
    fill_exact(&job);
    return job.plan;
}
