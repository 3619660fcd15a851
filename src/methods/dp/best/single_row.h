/* A model with one rule that binds, as a knapsack that has every one of the model's solutions. */
#pragma once

#include "core/solution.h"

/** Item i of the model has the count base[i] + directions[i] x its count in `plain`, and a solution
 * is worth `offset` more than there. `plain` has quantities that fit, and one dense row. An item
 * with no weight has no positive value, as its base is its best count. */
struct single_row {
    struct model plain;
    int64_t offset;
    int64_t *base;
    int8_t *directions;
};

/** False if the model is of another kind, or memory runs out. It keeps the `wanted` best solutions,
 * and their values stay within 63 bits. Call single_row_close either way. */
bool single_row_open(struct single_row *row, const struct model *model, uint32_t wanted);
void single_row_close(struct single_row *row);

static inline int64_t model_count(const struct single_row *row, uint32_t item, int64_t count) {
    return row->base[item] + row->directions[item] * count;
}
