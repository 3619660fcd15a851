#include "support/lp_case.h"

#include "support/testing.h"

void lp_case_fill(struct lp_case *sample, uint64_t seed) {
    struct dice dice = {seed};
    sample->matrix = (struct matrix){LP_ITEMS, LP_ROWS, sample->values, sample->weights};
    for (uint32_t item = 0; item < LP_ITEMS; item++) {
        sample->items[item] = item;
        sample->values[item] = roll(&dice, 1, 500);
        for (uint32_t row = 0; row < LP_ROWS; row++) {
            int64_t weight = sample->weights[item * LP_ROWS + row] = roll(&dice, 1, 1000);
            sample->values[item] += weight / LP_ROWS;
            sample->matrix.capacities[row] += weight / 4;
        }
    }
}

struct lp *lp_case_open(const struct lp_case *sample) {
    return lp_open(&sample->matrix, sample->items, LP_ITEMS, sample->matrix.capacities);
}
