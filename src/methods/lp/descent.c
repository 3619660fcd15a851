/* Each pass merges the rows into one by their prices and solves that, which finds the prices'
 * common level. Rows that it overloads then grow dearer, and the others cheaper. */
#include "methods/lp/descent.h"

#include <math.h>

enum { MOST_PASSES = 60, HALVINGS = 24 };

static const double MOST_WORK = 5e8; /* coefficients visited */

struct priced_point {
    struct prices prices;
    double bound, overloads[MAX_CONSTRAINTS]; /* as shares of the capacities */
};

static double cost_above(const struct matrix *matrix, const double *costs, double level) {
    double sum = 0;
    for (uint32_t item = 0; item < matrix->items; item++)
        sum += costs[item] * ((double)matrix->values[item] > level * costs[item]);
    return sum;
}

/* The factor on the prices at which the profitable items just fill the merged row. */
static double find_level(const struct matrix *matrix, const double *costs, double room) {
    double low = 1e-6, high = 1e6;
    for (int i = 0; i < HALVINGS; i++) {
        double middle = sqrt(low * high);
        *(cost_above(matrix, costs, middle) > room ? &low : &high) = middle;
    }
    return high;
}

static void evaluate(const struct matrix *matrix, struct priced_point *point, double *costs) {
    for (uint32_t item = 0; item < matrix->items; item++)
        costs[item] = charge(matrix, &point->prices, weights_of(matrix, item));
    double room = charge(matrix, &point->prices, matrix->capacities);
    double level = find_level(matrix, costs, room);
    int64_t loads[MAX_CONSTRAINTS] = {0};
    point->bound = level * room;
    for (uint32_t item = 0; item < matrix->items; item++) {
        double profit = (double)matrix->values[item] - level * costs[item];
        if (profit > 0) {
            point->bound += profit;
            take_room(matrix, item, -1, loads);
        }
    }
    for (uint32_t row = 0; row < matrix->rows; row++) {
        point->prices.rows[row] *= level;
        point->overloads[row] = (double)loads[row] / (double)matrix->capacities[row] - 1;
    }
}

void descend_prices(const struct matrix *matrix, struct prices *prices, double *costs,
                    struct brake brake) {
    struct priced_point best = {.prices = *prices}, trial;
    evaluate(matrix, &best, costs);
    double step = matrix->rows, passes = MOST_WORK / matrix->items / (matrix->rows + HALVINGS);
    for (int pass = 0; pass < MOST_PASSES && pass < passes && !must_stop(brake); pass++) {
        trial.prices = best.prices;
        for (uint32_t row = 0; row < matrix->rows; row++) {
            double push = fmin(step * fabs(best.overloads[row]), 1);
            trial.prices.rows[row] *= best.overloads[row] > 0 ? 1 + push : 1 / (1 + push);
        }
        evaluate(matrix, &trial, costs);
        step *= trial.bound < best.bound ? 1.3 : 0.4;
        if (trial.bound < best.bound)
            best = trial;
    }
    *prices = best.prices;
}
