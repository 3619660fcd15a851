/* A query's leftover budget is about exponential. So a flip is in a typical pair of query and entry
 * with odds exp(-cost / leftover), sums of flips are about normal, and the lanes' effects multiply.
 */
#include "methods/join/grid.h"

#include <math.h>

/* In probes. */
static const double QUERY_WORK = 2, ENTRY_WORK = 1.2;

/* A probe that meets an entry is more likely than others to be in a full cell, by about so much for
 * each axis that is cut. A bucket also holds about so many entries of other cells. */
static const double FULLER = 1.15, STRANGERS = 1.5;

static const double LEAST_DEVIATION = 0.3;
static const double MOST_LANE_SUM = 0x1p28;
enum { MOST_CELLS = 4096, IDLE_STEPS = 2 };

/* What an axis multiplies a query's probes by, and the share of the entries that lie in them. */
struct effect {
    double probes, share;
};

struct fitting {
    const struct census *census;
    uint32_t tabled;
    double leftover;
    double affordable; /* the share of the entries, for a typical query */
    double matches;    /* as a count */
    double equal;      /* the share of those that meet its equations */
    double chances[MOST_FLIPS];
    double scratch[MOST_FLIPS], counts[MOST_FLIPS], weights[MOST_AXES][MOST_FLIPS];
    struct grid_axis candidates[2 * MOST_JOIN_ROWS];
    double correlations[MOST_AXES][MOST_AXES];
    struct effect effects[MOST_AXES];
};

int128 axis_room(const struct grid_axis *axis, const struct census *census) {
    const struct plane *plane = census->plane;
    int128 limit = axis->row == VALUE_ROW ? (int128)census->to_beat + 1
                                          : (axis->sign > 0 ? plane->high : plane->low)[axis->row];
    return axis->sign * (limit - plane->totals[axis->row]) -
           axis->per_count * (plane->low[COUNT_ROW] - plane->totals[COUNT_ROW]);
}

static void find_chances(struct fitting *job) {
    const struct census *census = job->census;
    double scale = job->leftover * ((double)(census->budget >> census->budget_shift) + 1);
    job->matches = 1;
    for (uint32_t first = 0; first < census->count; first = census->flips[first].end) {
        double odds = 1;
        for (uint32_t flip = first; flip < census->flips[first].end; flip++)
            odds += job->chances[flip] = exp(-lane_cost(census, &census->flips[flip]) / scale);
        for (uint32_t flip = first; flip < census->flips[first].end; flip++)
            job->chances[flip] /= odds;
        job->matches *= first < job->tabled ? odds : 1;
    }
    job->matches = fmin(job->matches, census->splits[job->tabled].entries);
    job->affordable = job->matches / census->splits[job->tabled].entries;
}

static double covariance(const struct fitting *job, const double *a, const double *b,
                         uint32_t first, uint32_t end) {
    double sum = 0;
    while (first < end) {
        double mean_a = 0, mean_b = 0;
        for (uint32_t last = job->census->flips[first].end; first < last; first++) {
            mean_a += job->chances[first] * a[first];
            mean_b += job->chances[first] * b[first];
            sum += job->chances[first] * a[first] * b[first];
        }
        sum -= mean_a * mean_b;
    }
    return sum;
}

static struct spread spread_of(const struct fitting *job, const double *weights, uint32_t first,
                               uint32_t end) {
    double mean = 0;
    for (uint32_t flip = first; flip < end; flip++)
        mean += job->chances[flip] * weights[flip];
    return (struct spread){mean, sqrt(fmax(covariance(job, weights, weights, first, end), 0)) +
                                     LEAST_DEVIATION};
}

static void list_weights(const struct fitting *job, const struct grid_axis *axis, double *weights) {
    for (uint32_t flip = 0; flip < job->census->count; flip++)
        weights[flip] =
            (double)axis_weight(axis, job->census->plane->problem, &job->census->flips[flip]);
}

static struct grid_axis measure_axis(struct fitting *job, uint32_t row, int sign) {
    const struct census *census = job->census;
    const struct plane *plane = census->plane;
    struct grid_axis axis = {.row = row, .sign = sign, .cells = 1};
    double *weights = job->scratch, total = 0, largest = 0;
    list_weights(job, &axis, weights);
    double variance = covariance(job, job->counts, job->counts, 0, job->tabled);
    if (is_equation(plane, COUNT_ROW) && variance > 0.1) {
        double slope = covariance(job, weights, job->counts, 0, job->tabled) / variance;
        axis.per_count = (int64_t)fmin(fmax(slope, -0x1p62), 0x1p62);
        list_weights(job, &axis, weights);
    }
    for (uint32_t flip = 0; flip < census->count; flip++) {
        total += fabs(weights[flip]);
        largest = fmax(largest, fabs(weights[flip]));
    }
    axis.reach = fmin(total, MOST_DEPTH * largest);
    axis.use = spread_of(job, weights, 0, job->tabled);
    axis.room = spread_of(job, weights, job->tabled, census->count);
    axis.room.mean = (double)axis_room(&axis, census) - axis.room.mean;
    double price = row == VALUE_ROW ? ldexp(1, plane->shift) : (double)(sign * plane->prices[row]);
    axis.price = fmax(price, 0) / ((double)census->budget + 1);
    return axis;
}

/* Slack that is dear tells most, and then a limit that is often passed. */
static int compare_axes(const void *left, const void *right) {
    const struct grid_axis *a = left, *b = right;
    double difference = b->price * b->use.deviation - a->price * a->use.deviation;
    if (difference == 0)
        difference = (a->room.mean - a->use.mean) / a->room.deviation -
                     (b->room.mean - b->use.mean) / b->room.deviation;
    return (difference > 0) - (difference < 0);
}

static void choose_axes(struct fitting *job, struct cell_grid *grid) {
    const struct plane *plane = job->census->plane;
    size_t count = 0;
    list_weights(job, &(struct grid_axis){.row = COUNT_ROW, .sign = 1}, job->counts);
    for (uint32_t row = 0; row < plane->problem->rows; row++) {
        if (is_equation(plane, row)) {
            list_weights(job, &(struct grid_axis){.row = row, .sign = 1}, job->scratch);
            double variance = covariance(job, job->scratch, job->scratch, 0, job->census->count);
            job->equal /= sqrt(1 + 2 * M_PI * fmax(variance, 0));
            continue;
        }
        if (plane->high[row] != NO_HIGH)
            job->candidates[count++] = measure_axis(job, row, 1);
        if (plane->low[row] != NO_LOW)
            job->candidates[count++] = measure_axis(job, row, -1);
    }
    qsort(job->candidates, count, sizeof *job->candidates, compare_axes);
    grid->axis_count = (uint32_t)min_u64(count + 1, MOST_AXES);
    grid->axes[0] = measure_axis(job, VALUE_ROW, -1);
    memcpy(grid->axes + 1, job->candidates, (grid->axis_count - 1) * sizeof *grid->axes);
}

static void find_correlations(struct fitting *job, const struct cell_grid *grid) {
    for (uint32_t a = 0; a < grid->axis_count; a++) {
        const struct grid_axis *axis = &grid->axes[a];
        list_weights(job, axis, job->weights[a]);
        for (uint32_t b = 0; b < a; b++)
            job->correlations[a][b] =
                covariance(job, job->weights[a], job->weights[b], 0, job->tabled) /
                (axis->use.deviation * grid->axes[b].use.deviation);
    }
}

static double share_below(struct spread spread, double point) {
    return erfc((spread.mean - point) / spread.deviation * M_SQRT1_2) / 2;
}

/* That a query's room is above the edge, and that it can afford the slack down to there. */
static double chance_to_cross(const struct fitting *job, const struct grid_axis *axis,
                              double edge) {
    double above = (axis->room.mean - edge) / axis->room.deviation;
    double decay = axis->price * axis->room.deviation / job->leftover, tail = decay - above;
    if (tail > 5)
        return exp(-above * above / 2) / sqrt(2 * M_PI) / tail;
    return exp(decay * (decay / 2 - above)) * erfc(tail * M_SQRT1_2) / 2;
}

void cut_axis(struct grid_axis *axis, uint32_t cells) {
    double span = axis->use.deviation * (cells == 1 ? 5 : 2.6 + 0.7 * log(cells));
    axis->cells = cells;
    /* Weights are whole, so narrower cells would part no entries. */
    axis->cell_width = fmax(span / cells, fmax(axis->reach * (1 << CELL_BITS) / MOST_LANE_SUM, 1));
}

static struct effect effect_of(const struct fitting *job, const struct grid_axis *axis) {
    struct effect effect = {1, 0};
    double used = 0, roomy = 0; /* the shares below the cell */
    for (uint32_t cell = 1; cell < axis->cells; cell++) {
        double edge = axis->use.mean + axis->cell_width * (cell - axis->cells / 2.0);
        double crossing = chance_to_cross(job, axis, edge);
        double use = share_below(axis->use, edge), room = share_below(axis->room, edge);
        effect.probes += crossing;
        effect.share += (use - used) * (room - roomy + crossing);
        used = use, roomy = room;
    }
    effect.share = fmin(effect.share + (1 - used) * (1 - roomy) + 1e-12, 1);
    return effect;
}

/* How many times as many entries the probes meet because the axes are correlated. It is a Gaussian
 * integral, whose determinant comes from Cholesky's factors. */
static double crowding(const struct fitting *job, uint32_t count) {
    double factors[MOST_AXES][MOST_AXES], narrowness[MOST_AXES], root = 1;
    for (uint32_t a = 0; a < count; a++) {
        narrowness[a] = sqrt(1 - job->effects[a].share * job->effects[a].share);
        for (uint32_t b = 0; b <= a; b++) {
            double rest = a == b ? 1 : job->correlations[a][b] * narrowness[a] * narrowness[b];
            for (uint32_t c = 0; c < b; c++)
                rest -= factors[a][c] * factors[b][c];
            factors[a][b] = a == b ? sqrt(fmax(rest, 1e-12)) : rest / factors[b][b];
        }
        root *= factors[a][a];
    }
    return 1 / root;
}

static void measure_work(const struct fitting *job, struct cell_grid *grid) {
    uint32_t count = grid->axis_count;
    double probes = 1, matches = job->matches * job->equal * crowding(job, count), fuller = 1;
    for (uint32_t a = 0; a < count; a++) {
        probes *= job->effects[a].probes;
        matches *= job->effects[a].share;
        fuller *= job->effects[a].share < 1 ? FULLER : 1;
    }
    /* A chain has the entries that the query cannot afford too. */
    double hits = probes * -expm1(-matches * fuller / probes) / fuller;
    double entries =
        fmax(hits * fuller * matches / probes / job->affordable, matches) + hits * (1 + STRANGERS);
    grid->query_work = QUERY_WORK + probes * (1 + job->affordable / 2) + ENTRY_WORK * entries;
    grid->chain_length = entries / probes;
}

static struct grid_axis finer(struct grid_axis axis) {
    uint32_t cells = min_u32(axis.cells + 1 + axis.cells / 4, MOST_CELLS);
    struct grid_axis cut = axis;
    cut_axis(&cut, cells);
    return cells <= MOST_STEPS || cut.price * cut.cell_width * MOST_STEPS > 4 ? cut : axis;
}

/* Again and again it refines the axis that spares the most entries for its added probes. */
static void choose_cells(struct fitting *job, struct cell_grid *grid) {
    struct cell_grid trial = *grid;
    struct effect next[MOST_AXES] = {0};
    for (uint32_t a = 0; a < grid->axis_count; a++) {
        cut_axis(&trial.axes[a], 1);
        struct grid_axis cut = finer(trial.axes[a]);
        job->effects[a] = (struct effect){1, 1};
        next[a] = effect_of(job, &cut);
    }
    measure_work(job, &trial);
    *grid = trial;
    for (int idle = 0; idle < IDLE_STEPS;) {
        uint32_t best = NO_INDEX;
        double best_gain = 0;
        for (uint32_t a = 0; a < grid->axis_count; a++) {
            double gain = log(job->effects[a].share / next[a].share) /
                          (fmax(log(next[a].probes / job->effects[a].probes), 0) + 1e-3);
            if (gain > best_gain)
                best_gain = gain, best = a;
        }
        if (best == NO_INDEX)
            return;
        trial.axes[best] = finer(trial.axes[best]);
        struct grid_axis cut = finer(trial.axes[best]);
        job->effects[best] = next[best];
        next[best] = effect_of(job, &cut);
        measure_work(job, &trial);
        idle = trial.query_work < grid->query_work ? 0 : idle + 1;
        if (idle == 0)
            *grid = trial;
    }
}

static void measure_growth(struct fitting *job, struct cell_grid *grid) {
    job->leftover *= 2;
    find_chances(job);
    for (uint32_t a = 0; a < grid->axis_count; a++)
        job->effects[a] = effect_of(job, &grid->axes[a]);
    struct cell_grid richer = *grid;
    measure_work(job, &richer);
    grid->work_growth = log2(richer.query_work / grid->query_work);
}

bool fit_grid(struct cell_grid *grid, const struct census *census, uint32_t tabled) {
    struct fitting *job = calloc(1, sizeof *job);
    if (!job)
        return false;
    job->census = census;
    job->tabled = tabled;
    job->leftover = census->splits[tabled].leftover;
    job->equal = 1;
    *grid = (struct cell_grid){0};
    find_chances(job);
    choose_axes(job, grid);
    find_correlations(job, grid);
    choose_cells(job, grid);
    measure_growth(job, grid);
    free(job);
    return true;
}
