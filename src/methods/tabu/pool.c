/* What the planner works out once: the pool, and its relaxation for each promising item count. */
#include "methods/tabu/planner.h"

#include <stdlib.h>
#include <string.h>

static const int64_t COUNTS_BUDGET = 400000000;

/* The most doubtful items, with both sides of the whole solution well represented. */
static bool choose_members(struct planner *planner, const struct matrix *matrix,
                           const struct relaxation *relaxation, uint32_t *count) {
    uint32_t *order = calloc((size_t)matrix->items + 1, sizeof *order), seen[2] = {0, 0};
    double *scores = calloc((size_t)matrix->items + 1, sizeof *scores);
    bool ok = order && scores && order_by_doubt(relaxation, matrix, order, scores);
    uint32_t sides[2] = {0, 0};
    memcpy(planner->room, matrix->capacities, sizeof planner->room);
    planner->base_value = matrix->free_value + relaxation->value;
    for (uint32_t item = 0; item < matrix->items; item++) {
        sides[relaxation->taken[item]]++;
        if (relaxation->taken[item])
            take_room(matrix, item, 1, planner->room);
    }
    for (uint32_t i = 0; ok && i < matrix->items && *count < MOST_POOL_ITEMS; i++) {
        uint32_t item = order[i];
        bool in = relaxation->taken[item];
        uint32_t most = MOST_POOL_ITEMS - min_u32(sides[!in], MOST_POOL_ITEMS / 4);
        if (seen[in]++ >= most)
            continue;
        put_in_set(&planner->start, *count, in);
        planner->members[(*count)++] = item;
        if (in) {
            take_room(matrix, item, -1, planner->room);
            planner->base_value -= matrix->values[item];
        }
    }
    free(order);
    free(scores);
    return ok;
}

static struct pool *gather_pool(const struct planner *planner, const struct matrix *matrix,
                                uint32_t count, uint64_t seed) {
    size_t size = sizeof(struct pool) + (size_t)count * (matrix->rows + 1) * sizeof(int64_t);
    struct pool *pool = malloc(size);
    if (!pool)
        return NULL;
    *pool = (struct pool){size, seed, count, matrix->rows};
    for (uint32_t i = 0; i < count; i++) {
        int64_t *item = (int64_t *)pool_item(pool, pool->rows, i);
        item[0] = matrix->values[planner->members[i]];
        memcpy(item + 1, weights_of(matrix, planner->members[i]), matrix->rows * sizeof *item);
    }
    return pool;
}

static double spread_around(const double *appeal, uint32_t items, uint32_t count) {
    uint32_t order[MOST_POOL_ITEMS];
    for (uint32_t i = 0; i < items; i++)
        order[i] = i;
    sort_by_score(order, items, appeal);
    uint32_t first = count - min_u32(count, SIDE), end = min_u32(count + SIDE, items);
    if (end < first + 2)
        return 0;
    return (appeal[order[first]] - appeal[order[end - 1]]) / (end - 1 - first);
}

static void price_count(struct count_relaxation *fixed, const struct planner *planner,
                        const struct matrix *matrix, const double *shares) {
    struct estimate bound = price_room(matrix, &fixed->prices, planner->room, fixed->count);
    for (uint32_t i = 0; i < planner->pool->items; i++) {
        uint32_t item = planner->members[i];
        fixed->appeal[i] = add_profit(matrix, &fixed->prices, item, &bound);
        if (shares && shares[i] > 0 && shares[i] < 1)
            fixed->appeal[i] += (shares[i] - 0.5) * 1e-3 * (double)matrix->values[item];
    }
    fixed->spread = spread_around(fixed->appeal, planner->pool->items, fixed->count);
    int64_t pool_bound = safe_floor(bound);
    fixed->bound = planner->base_value + min_i64(pool_bound, planner->bound - planner->base_value);
}

/* A count whose solve fails keeps the prices of the relaxation, which still order the items. */
static void solve_count(struct count_relaxation *fixed, struct lp *lp,
                        const struct planner *planner, const struct matrix *matrix, int64_t *budget,
                        struct brake brake) {
    struct prices prices;
    if (lp)
        lp_fix_count(lp, fixed->count);
    bool solved = lp && lp_solve(lp, budget, brake, &prices);
    if (solved)
        fixed->prices = prices;
    price_count(fixed, planner, matrix, solved ? lp_shares(lp) : NULL);
}

/* Every solution has at most the lower count or at least the upper one. */
static int64_t split_bound(const struct matrix *matrix, const struct count_relaxation *lower,
                           const struct count_relaxation *upper) {
    if (lower->prices.count < 0 || upper->prices.count > 0)
        return INT64_MAX;
    return max_i64(price_bound(matrix, &lower->prices, lower->count, NULL),
                   price_bound(matrix, &upper->prices, upper->count, NULL));
}

static void solve_counts(struct planner *planner, const struct matrix *matrix,
                         const struct relaxation *relaxation, struct brake brake) {
    uint32_t items = planner->pool->items;
    double total = 0;
    for (uint32_t i = 0; i < items; i++)
        total += relaxation->shares[planner->members[i]];
    uint32_t middle = min_u32((uint32_t)total, items),
             first = middle - min_u32(middle, COUNTS_TRIED / 2);
    planner->middle_count = middle;
    planner->counts_tried = min_u32(COUNTS_TRIED, items + 1 - first);
    struct lp *lp = items ? lp_open(matrix, planner->members, items, planner->room) : NULL;
    int64_t budget = COUNTS_BUDGET;
    /* From the middle outwards, so that a short budget goes to the counts that matter. */
    static const int offsets[COUNTS_TRIED] = {0, 1, -1, -2, 2, -3, 3, -4};
    for (uint32_t i = 0; i < COUNTS_TRIED; i++) {
        planner->by_count[i].count = first + i;
        planner->by_count[i].prices = relaxation->prices;
        price_count(&planner->by_count[i], planner, matrix, NULL);
    }
    for (size_t i = 0; i < COUNTS_TRIED; i++) {
        int64_t index = (int64_t)middle - first + offsets[i];
        if (index >= 0 && index < planner->counts_tried)
            solve_count(&planner->by_count[index], lp, planner, matrix, &budget, brake);
    }
    lp_close(lp);
    const struct count_relaxation *lower = &planner->by_count[middle - first];
    if (items == matrix->items && middle < items)
        planner->bound =
            matrix->free_value + min_i64(relaxation->bound, split_bound(matrix, lower, lower + 1));
}

static void measure_sizes(struct planner *planner, const struct matrix *matrix,
                          const struct relaxation *relaxation) {
    uint32_t items = planner->pool->items;
    double squares = 0;
    for (uint32_t i = 0; i < items; i++) {
        double value = (double)matrix->values[planner->members[i]];
        planner->yields[i] = relaxation->profits[planner->members[i]] / value;
        planner->pool_value += value;
        squares += value * value;
    }
    /* The values deviate by more than their mean. */
    planner->sizes_differ = squares * items > 2 * planner->pool_value * planner->pool_value;
    planner->yield_spread = spread_around(planner->yields, items, planner->middle_count);
}

struct planner *planner_open(const struct matrix *matrix, const struct relaxation *relaxation,
                             uint64_t seed, struct brake brake, struct error *error) {
    struct planner *planner = calloc(1, sizeof *planner);
    uint32_t count = 0;
    if (!planner || !choose_members(planner, matrix, relaxation, &count) ||
        !(planner->pool = gather_pool(planner, matrix, count, seed))) {
        free(planner);
        out_of_memory(error);
        return NULL;
    }
    planner->bound = matrix->free_value + relaxation->bound;
    solve_counts(planner, matrix, relaxation, brake);
    measure_sizes(planner, matrix, relaxation);
    return planner;
}

void planner_close(struct planner *planner) {
    if (planner)
        free(planner->pool);
    free(planner);
}
