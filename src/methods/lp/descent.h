#pragma once

#include "core/brake.h"
#include "methods/lp/prices.h"

/** Improves positive row prices with no solver, in a few passes over a matrix of any size. It gets
 * near the relaxation's own when items far outnumber rows. `costs` is scratch for each item. */
void descend_prices(const struct matrix *matrix, struct prices *prices, double *costs,
                    struct brake brake);
