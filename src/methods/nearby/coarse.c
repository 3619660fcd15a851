#include "methods/nearby/coarse.h"

#include "presolve/knapsack.h"

#include <math.h>

enum { COARSE_BITS = 60 };

/* Returns the unit by which it has divided, or 0 if memory runs out. */
static int64_t coarsen_row(struct coarse_model *coarse, struct row *row) {
    const int64_t *fine = row->coefficients, *upper = coarse->model.upper;
    double sum = 1;
    for (uint32_t entry = 0; entry < row->size; entry++)
        sum += fabs((double)fine[entry]) * (double)upper[row_item(row, entry)];
    int64_t unit = (int64_t)1 << min_i64(max_i64(ilogb(sum) + 1 - COARSE_BITS, 0), 62);
    if (!NEW_IN(&coarse->arena, row->coefficients, row->size))
        return 0;
    for (uint32_t entry = 0; entry < row->size; entry++)
        row->coefficients[entry] = upper[row_item(row, entry)] > 0 ? fine[entry] / unit : 0;
    row->high /= unit;
    return unit;
}

bool coarsen(struct coarse_model *coarse, const struct model *model, int64_t spare) {
    struct model *own = &coarse->model;
    struct row values = {model->items, .coefficients = model->objectives[0].values};
    *coarse =
        (struct coarse_model){.model = {model->items, model->row_count, .objective_count = 1}};
    int64_t *copies = fitting_copies(model);
    bool ok = copies && NEW_IN(&coarse->arena, own->upper, model->items) &&
              NEW_IN(&coarse->arena, own->rows, model->row_count);
    for (uint32_t item = 0; ok && item < model->items; item++)
        own->upper[item] = min_i64(
            copies[item], values.coefficients[item] > 0 ? (int64_t)1 << COARSE_BITS : spare);
    free(copies);
    for (uint32_t row = 0; ok && row < model->row_count; row++) {
        own->rows[row] = model->rows[row];
        ok = coarsen_row(coarse, &own->rows[row]) > 0;
    }
    coarse->value_unit = ok ? coarsen_row(coarse, &values) : 0;
    own->objectives[0].values = values.coefficients;
    return coarse->value_unit > 0;
}
