/* A large matrix is solved by sifting: rough prices from descent.c, then rounds that solve
 * for the doubtful items while the rest stay as they are. */
#include "methods/lp/relaxation.h"

#include "core/arena.h"
#include "methods/lp/descent.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_COLUMNS = 2000, COLUMNS_PER_ROW = 12, MOST_ROUNDS = 30 };

static const int64_t BUDGET = 1500000000; /* two or three seconds */
static const double WHOLE = 1 - 1e-9;

struct sifting {
    const struct matrix *matrix;
    struct relaxation *best;
    struct brake brake;
    int64_t budget;
    bool out_of_memory;
    uint32_t columns;
    uint32_t *order;
    double *scores;
    bool *taken;
    struct prices prices; /* the latest, to which best->profits belong until the end */
};

static void try_prices(struct sifting *sifting) {
    struct relaxation *best = sifting->best;
    sifting->prices.count = 0;
    int64_t bound = price_bound(sifting->matrix, &sifting->prices, 0, best->profits);
    sifting->budget -= (int64_t)sifting->matrix->items * (sifting->matrix->rows + 100);
    if (bound <= best->bound) {
        best->bound = bound;
        best->prices = sifting->prices;
    }
}

static bool order_items(struct sifting *sifting) {
    sifting->out_of_memory |=
        !order_by_score(sifting->order, sifting->matrix->items, sifting->scores);
    return !sifting->out_of_memory;
}

static bool are_proportional(const struct matrix *matrix, uint32_t a, uint32_t b) {
    for (uint32_t row = 0; row < matrix->rows; row++)
        if ((int128)weights_of(matrix, a)[row] * matrix->values[b] !=
            (int128)weights_of(matrix, b)[row] * matrix->values[a])
            return false;
    return true;
}

/* The bundles of an item with a quantity are neighbours, and the solver may split a huge one, which
 * rounding would lose. Sharing the same amount out in their order leaves less than one copy over.
 */
static void respread_bundles(const struct matrix *matrix, double *shares) {
    for (uint32_t first = 0, end; first < matrix->items; first = end) {
        long double amount = 0;
        for (end = first; end < matrix->items && are_proportional(matrix, first, end); end++)
            amount += (long double)shares[end] * matrix->values[end];
        for (uint32_t item = first; end - first > 1 && item < end; item++) {
            long double value = matrix->values[item];
            shares[item] = amount >= value ? 1 : item + 1 < end ? 0 : (double)(amount / value);
            amount -= amount >= value ? value : 0;
        }
    }
}

/* Takes items by their share and then by value over price, while they fit. A stop leaves the last
 * solution as it was. */
static void round_shares(struct sifting *sifting) {
    const struct matrix *matrix = sifting->matrix;
    struct relaxation *best = sifting->best;
    int64_t room[MAX_CONSTRAINTS];
    for (uint32_t item = 0; item < matrix->items; item++) {
        double value = (double)matrix->values[item];
        double efficiency = value / (2 * value - best->profits[item]); /* rises with the ratio */
        sifting->scores[item] = best->shares[item] > 1e-9 ? 1 + best->shares[item] : efficiency;
    }
    if (!order_items(sifting))
        return;
    memcpy(room, matrix->capacities, sizeof room);
    int64_t value = 0;
    for (uint32_t i = 0; i < matrix->items; i++) {
        if (must_stop_at(sifting->brake, i))
            return;
        uint32_t item = sifting->order[i];
        if ((sifting->taken[item] = fits_in(matrix, item, room))) {
            take_room(matrix, item, 1, room);
            value += matrix->values[item];
        }
    }
    memcpy(best->taken, sifting->taken, matrix->items);
    best->value = value;
}

/* Prices that need no solver: every row's room is worth the same. */
static void guess_prices(struct sifting *sifting) {
    const struct matrix *matrix = sifting->matrix;
    for (uint32_t item = 0; item < matrix->items; item++)
        sifting->best->bound += matrix->values[item];
    double total = (double)sifting->best->bound;
    for (uint32_t row = 0; row < matrix->rows; row++)
        sifting->prices.rows[row] = total / 4 / matrix->rows / (double)matrix->capacities[row];
    try_prices(sifting);
}

/* Solves for the first columns of the order. False if that did not get to the end. */
static bool solve_columns(struct sifting *sifting, const int64_t *room) {
    struct lp *lp = lp_open(sifting->matrix, sifting->order, sifting->columns, room);
    struct prices prices;
    bool solved = lp && lp_solve(lp, &sifting->budget, sifting->brake, &prices);
    for (uint32_t column = 0; solved && column < sifting->columns; column++)
        sifting->best->shares[sifting->order[column]] = fmin(fmax(lp_shares(lp)[column], 0), 1);
    if (lp) {
        sifting->prices = prices;
        try_prices(sifting);
    }
    lp_close(lp);
    return solved;
}

static void solve_whole(struct sifting *sifting) {
    for (uint32_t column = 0; column < sifting->columns; column++)
        sifting->order[column] = column;
    solve_columns(sifting, sifting->matrix->capacities);
}

static double doubt(const struct matrix *matrix, uint32_t item, double profit, bool in) {
    return (in ? -profit : profit) / (double)matrix->values[item];
}

/* False once the solution is optimal or the work must end. */
static bool sift(struct sifting *sifting) {
    const struct matrix *matrix = sifting->matrix;
    const double *shares = sifting->best->shares;
    bool improvable = false;
    for (uint32_t item = 0; item < matrix->items; item++) {
        bool partial = shares[item] > 1 - WHOLE && shares[item] < WHOLE;
        double score = doubt(matrix, item, sifting->best->profits[item], shares[item] >= WHOLE);
        improvable |= !partial && score > 1e-6;
        sifting->scores[item] = partial ? (double)INFINITY : score;
    }
    if (!improvable || sifting->budget <= 0 || must_stop(sifting->brake) || !order_items(sifting))
        return false;
    int64_t room[MAX_CONSTRAINTS];
    memcpy(room, matrix->capacities, sizeof room);
    for (uint32_t item = 0; item < matrix->items; item++)
        if (shares[item] >= WHOLE)
            take_room(matrix, item, 1, room);
    for (uint32_t column = 0; column < sifting->columns; column++)
        if (shares[sifting->order[column]] >= WHOLE)
            take_room(matrix, sifting->order[column], -1, room);
    for (uint32_t row = 0; row < matrix->rows; row++)
        room[row] = max_i64(room[row], 0);
    return solve_columns(sifting, room);
}

static void solve_by_sifting(struct sifting *sifting) {
    descend_prices(sifting->matrix, &sifting->prices, sifting->scores, sifting->brake);
    try_prices(sifting);
    if (must_stop(sifting->brake))
        return;
    round_shares(sifting);
    for (uint32_t item = 0; item < sifting->matrix->items; item++)
        sifting->best->shares[item] = sifting->best->taken[item];
    for (int round = 0; round < MOST_ROUNDS && sift(sifting); round++)
        continue;
}

bool relaxation_solve(struct relaxation *relaxation, const struct matrix *matrix,
                      struct brake brake, struct error *error) {
    uint32_t count = matrix->items,
             columns = max_u32(FEWEST_COLUMNS, COLUMNS_PER_ROW * matrix->rows);
    *relaxation = (struct relaxation){0};
    struct sifting sifting = {matrix, relaxation, brake, BUDGET,
                              .columns = min_u32(count, columns)};
    struct arena arena = {0};
    bool ok = NEW_ARRAY(relaxation->profits, count) && NEW_ARRAY(relaxation->shares, count) &&
              NEW_ARRAY(relaxation->taken, count) && NEW_IN(&arena, sifting.order, count) &&
              NEW_IN(&arena, sifting.scores, count) && NEW_IN(&arena, sifting.taken, count);
    if (ok && matrix->items > 0) {
        guess_prices(&sifting);
        if (!must_stop(brake))
            (sifting.columns < matrix->items ? solve_by_sifting : solve_whole)(&sifting);
    }
    if (ok && matrix->items > 0 && !must_stop_before(brake, matrix->items)) {
        price_bound(matrix, &relaxation->prices, 0, relaxation->profits);
        respread_bundles(matrix, relaxation->shares);
        round_shares(&sifting);
    }
    arena_free(&arena);
    return (ok && !sifting.out_of_memory) || out_of_memory(error);
}

void relaxation_free(struct relaxation *relaxation) {
    free(relaxation->profits);
    free(relaxation->shares);
    free(relaxation->taken);
    *relaxation = (struct relaxation){0};
}

bool order_by_doubt(const struct relaxation *relaxation, const struct matrix *matrix,
                    uint32_t *order, double *scores) {
    for (uint32_t item = 0; item < matrix->items; item++)
        scores[item] = (relaxation->taken[item] ? -1 : 1) * relaxation->profits[item];
    return order_by_score(order, matrix->items, scores);
}
