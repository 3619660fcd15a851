#include "methods/lp/prices.h"

#include <float.h>
#include <math.h>

/* A dot product of m terms errs by under (m + 3) half-epsilons of the sum of their sizes, with the
 * conversions from integers. Whole epsilons leave as much again for the sums made of them. */
static long double rounding_error(const struct matrix *matrix, double size) {
    return (long double)size * ((matrix->rows + 4) * DBL_EPSILON + matrix->items * LDBL_EPSILON);
}

double charge(const struct matrix *matrix, const struct prices *prices, const int64_t *amounts) {
    double sum = 0;
    for (uint32_t row = 0; row < matrix->rows; row++)
        sum += prices->rows[row] * (double)amounts[row];
    return sum;
}

struct estimate price_room(const struct matrix *matrix, const struct prices *prices,
                           const int64_t *room, uint32_t count) {
    double rows = charge(matrix, prices, room), items = prices->count * count;
    return (struct estimate){rows + items, rounding_error(matrix, rows + fabs(items))};
}

double add_profit(const struct matrix *matrix, const struct prices *prices, uint32_t item,
                  struct estimate *bound) {
    double value = (double)matrix->values[item];
    double cost = charge(matrix, prices, weights_of(matrix, item));
    double profit = value - cost - prices->count;
    bound->sum += fmax(profit, 0);
    bound->error += 2 * rounding_error(matrix, value + cost + fabs(prices->count));
    return profit;
}

int64_t safe_floor(struct estimate estimate) {
    long double most = floorl(estimate.sum + estimate.error);
    return most < 0 ? -1 : most < 0x1p63L ? (int64_t)most : INT64_MAX;
}

int64_t price_bound(const struct matrix *matrix, const struct prices *prices, uint32_t count,
                    double *profits) {
    struct estimate bound = price_room(matrix, prices, matrix->capacities, count);
    for (uint32_t item = 0; item < matrix->items; item++) {
        double profit = add_profit(matrix, prices, item, &bound);
        if (profits)
            profits[item] = profit;
    }
    return safe_floor(bound);
}
