#include "methods/lp/lp.h"

#include "methods/lp/lp_calls.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { SOLVED = 0, PIVOT_LIMIT = 3 };

/* Work between two looks at the brake, and what Clp spends on each call beside its pivots. */
static const int64_t SLICE_WORK = 20000000, CALL_PIVOTS = 20, PIVOT_OVERHEAD = 2000;

/* An item short of the count costs this many times the best value, so no count is infeasible. */
static const double SHORTFALL_COST = 1000;

/* After the items comes a column for the shortfall, and after the rows one for the count. */
struct lp {
    Clp_Simplex *model; /* NULL once Clp has failed */
    uint32_t columns, rows;
    int64_t pivot_work;
    double value_unit, row_units[MAX_CONSTRAINTS]; /* the largest coefficient of each is 1 */
    double row_least[MAX_CONSTRAINTS + 1], row_most[MAX_CONSTRAINTS + 1];
    double *least, *most;
};

static void choose_units(struct lp *lp, const struct matrix *matrix, const uint32_t *items) {
    lp->value_unit = 1;
    for (uint32_t row = 0; row < lp->rows; row++)
        lp->row_units[row] = 1;
    for (uint32_t column = 0; column < lp->columns; column++) {
        const int64_t *weights = weights_of(matrix, items[column]);
        lp->value_unit = fmax(lp->value_unit, (double)matrix->values[items[column]]);
        for (uint32_t row = 0; row < lp->rows; row++)
            lp->row_units[row] = fmax(lp->row_units[row], (double)weights[row]);
    }
}

static bool load_model(struct lp *lp, const struct matrix *matrix, const uint32_t *items) {
    size_t columns = (size_t)lp->columns + 1, most = columns * (lp->rows + 1);
    CoinBigIndex *starts = calloc(columns + 1, sizeof *starts), filled = 0;
    int *rows = calloc(most, sizeof *rows);
    double *entries = calloc(most, sizeof *entries), *costs = calloc(columns, sizeof *costs);
    bool ok = starts && rows && entries && costs;
    for (size_t column = 0; ok && column < columns; column++) {
        bool is_item = column < lp->columns;
        for (uint32_t row = 0; is_item && row < lp->rows; row++) {
            rows[filled] = (int)row;
            entries[filled] = (double)weights_of(matrix, items[column])[row] / lp->row_units[row];
            filled += entries[filled] != 0;
        }
        rows[filled] = (int)lp->rows;
        entries[filled++] = 1;
        starts[column + 1] = filled;
        costs[column] =
            is_item ? -(double)matrix->values[items[column]] / lp->value_unit : SHORTFALL_COST;
        lp->most[column] = is_item ? 1 : (double)columns;
    }
    if (ok)
        lp->model = clp_open((int)columns, (int)lp->rows + 1, starts, rows, entries, lp->least,
                             lp->most, costs, lp->row_least, lp->row_most);
    lp->pivot_work = filled + PIVOT_OVERHEAD;
    free(starts);
    free(rows);
    free(entries);
    free(costs);
    return lp->model != NULL;
}

struct lp *lp_open(const struct matrix *matrix, const uint32_t *items, uint32_t count,
                   const int64_t *room) {
    struct lp *lp = calloc(1, sizeof *lp);
    if (!lp)
        return NULL;
    *lp = (struct lp){.columns = count,
                      .rows = matrix->rows,
                      .least = calloc((size_t)count + 1, sizeof *lp->least),
                      .most = calloc((size_t)count + 1, sizeof *lp->most)};
    choose_units(lp, matrix, items);
    for (uint32_t row = 0; row <= lp->rows; row++) {
        lp->row_least[row] = -DBL_MAX;
        lp->row_most[row] = row < lp->rows ? (double)room[row] / lp->row_units[row] : DBL_MAX;
    }
    if (lp->least && lp->most && load_model(lp, matrix, items))
        return lp;
    lp_close(lp);
    return NULL;
}

void lp_close(struct lp *lp) {
    if (!lp)
        return;
    if (lp->model)
        Clp_deleteModel(lp->model);
    free(lp->least);
    free(lp->most);
    free(lp);
}

void lp_fix_count(struct lp *lp, uint32_t count) {
    if (!lp->model)
        return;
    lp->row_least[lp->rows] = lp->row_most[lp->rows] = count;
    Clp_chgRowLower(lp->model, lp->row_least);
    Clp_chgRowUpper(lp->model, lp->row_most);
}

static double sane(double price) {
    return fabs(price) < 1e30 ? price : 0;
}

/* A limit on Clp's clock would make runs differ. */
bool lp_solve(struct lp *lp, int64_t *budget, struct brake brake, struct prices *prices) {
    int status = PIVOT_LIMIT;
    while (lp->model && status == PIVOT_LIMIT && *budget > 0 && !must_stop(brake)) {
        Clp_setMaximumIterations(lp->model, (int)max_i64(SLICE_WORK / lp->pivot_work, 50));
        if (!clp_solve(&lp->model))
            break;
        status = Clp_status(lp->model);
        *budget -= (Clp_numberIterations(lp->model) + CALL_PIVOTS) * lp->pivot_work;
    }
    if (!lp->model) {
        *prices = (struct prices){0};
        *budget = 0;
        return false;
    }
    const double *duals = Clp_getRowPrice(lp->model);
    for (uint32_t row = 0; row < lp->rows; row++)
        prices->rows[row] = fmax(0, sane(-duals[row] * lp->value_unit / lp->row_units[row]));
    prices->count = sane(-duals[lp->rows] * lp->value_unit);
    return status == SOLVED;
}

const double *lp_shares(struct lp *lp) {
    return lp->model ? Clp_getColSolution(lp->model) : lp->least;
}
