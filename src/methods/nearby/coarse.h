/* A knapsack whose sums need all 63 bits, made fit for the general methods. */
#pragma once

#include "core/arena.h"
#include "core/model.h"

struct coarse_model {
    struct model model; /* it borrows from the original and the arena */
    int64_t value_unit; /* of the original's */
    struct arena arena;
};

/** Drops the lowest bits of each row and of the values, so it may allow a little more than the
 * original. An item that is worth nothing keeps at most `spare` copies. False if memory runs out.
 * Free the arena either way. */
bool coarsen(struct coarse_model *coarse, const struct model *model, int64_t spare);
