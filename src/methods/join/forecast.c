#include "methods/join/forecast.h"

static const size_t NOMINAL_MEMORY = (size_t)4 << 30;

/* With too few solutions known, a longer forecast says nothing, as some will turn up long before.
 */
static const double LONGEST_WITH_NO_FLOOR = 10;

static const double WORTH_A_GRID = 0.005; /* seconds of a pass */
static const double LONGEST_CHAIN = 1e4;

/* In probes. More rows leave more ways to spend the budget on slack. */
static double usual_query_work(const struct join_problem *problem) {
    double rows = min_u32(problem->rows, MOST_AXES);
    return 5 + rows * rows * rows / 150;
}

static uint32_t usual_width(const struct join_problem *problem) {
    return VALUE_LANE + problem->rows - 1 <= NARROW ? NARROW : WIDE;
}

/* Where ties crowd the cells, a larger table saves no work. It only makes each query so long that
 * the first tie would be slow to end the pass. */
static struct pass_estimate with_short_chains(struct join *join, const struct census *census,
                                              uint32_t tabled, struct cell_grid *grid) {
    while (tabled > 0 && grid->chain_length > LONGEST_CHAIN) {
        double most = census->splits[tabled].entries * LONGEST_CHAIN / grid->chain_length;
        while (tabled > 0 && census->splits[tabled].entries >= most)
            tabled = census->flips[tabled - 1].first;
        if (!allocated(&join->budget, fit_grid(grid, census, tabled)))
            return (struct pass_estimate){.seconds = INFINITY};
    }
    return estimate_split(&join->timing, census, tabled, grid->query_work, grid_width(grid));
}

struct pass_estimate estimate_plane(struct join *join, struct census *census,
                                    struct open_plane *open, int64_t to_beat,
                                    struct cell_grid *grid) {
    double work = open->query_work > 0 ? open->query_work : usual_query_work(&join->problem);
    take_census(census, &open->plane, to_beat);
    struct pass_estimate estimate =
        estimate_pass(&join->timing, census, work, usual_width(&join->problem));
    /* The split and the grid depend on each other. */
    for (int turn = 0; grid && turn < 3 && isfinite(estimate.seconds); turn++) {
        uint32_t tabled = estimate.tabled;
        if (!allocated(&join->budget, fit_grid(grid, census, tabled)))
            return (struct pass_estimate){.seconds = INFINITY};
        if (grid->chain_length > LONGEST_CHAIN)
            return with_short_chains(join, census, tabled, grid);
        open->query_work = grid->query_work;
        estimate = estimate_pass(&join->timing, census, grid->query_work, grid_width(grid));
        struct pass_estimate kept =
            estimate_split(&join->timing, census, tabled, grid->query_work, grid_width(grid));
        if (kept.seconds < estimate.seconds + WORTH_A_GRID || (turn == 2 && isfinite(kept.seconds)))
            return kept;
        if (turn == 2)
            estimate.seconds = INFINITY;
    }
    return estimate;
}

/* It stops adding once the sum is past `enough`. */
static double seconds_down_to(struct join *join, int64_t level, double enough,
                              struct cell_grid *grid) {
    double seconds = 0;
    for (uint32_t place = 0; place < join->planes.count && seconds <= enough && isfinite(seconds);
         place++) {
        int64_t to_beat = max_i64(level, value_to_beat(join, join->planes.list[place]));
        if (join->pass.plan && place == join->pass.place && join->pass.to_beat <= to_beat)
            continue;
        if (!planes_narrow(&join->planes, place, to_beat) || is_spent(&join->budget))
            return INFINITY;
        struct open_plane *open = join->planes.list[place];
        if (open->ceiling > to_beat)
            seconds += estimate_plane(join, &join->census, open, to_beat, grid).seconds;
    }
    return seconds;
}

double seconds_to_finish(struct join *join) {
    struct cell_grid grid;
    double longest_build = join->timing.longest_build;
    join->timing.longest_build = INFINITY;
    bool has_floor = shortlist_last(join->list) || join->known != INFEASIBLE_BOUND;
    double enough = has_floor ? (double)INFINITY : LONGEST_WITH_NO_FLOOR;
    double seconds = seconds_down_to(join, INFEASIBLE_BOUND, enough, &grid);
    join->timing.longest_build = longest_build;
    return seconds <= enough ? seconds : (double)INFINITY;
}

double nominal_seconds(struct join *join, int64_t level, double enough) {
    join->timing = (struct timing){
        .hardware = {.threads = 1, .node_threads = 1, .node_memory = NOMINAL_MEMORY},
        .longest_build = INFINITY};
    return seconds_down_to(join, level, enough, NULL);
}

/* Bisects the drop from the top, by ratio while that is large, to within a quarter. */
int64_t level_within(struct join *join, double seconds) {
    int128 top = INFEASIBLE_BOUND, bottom = INT64_MAX;
    for (uint32_t place = 0; place < join->planes.count; place++) {
        const struct open_plane *open = join->planes.list[place];
        int64_t to_beat = value_to_beat(join, open);
        top = open->ceiling > to_beat && open->ceiling > top ? open->ceiling : top;
        bottom = to_beat < bottom ? to_beat : bottom;
    }
    int128 within = 1, beyond = top - bottom + 1;
    while (beyond - within > 1 + within / 4) {
        int128 drop = beyond > 8 * within ? (int128)sqrt((double)within * (double)beyond)
                                          : (within + beyond) / 2;
        if (seconds_down_to(join, (int64_t)(top - drop), seconds, NULL) <= seconds)
            within = drop;
        else
            beyond = drop;
    }
    return (int64_t)(top - within);
}
