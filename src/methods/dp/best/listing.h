/* The best solutions of a knapsack whose optimum is known. Exact passes cover a growing region
 * around the optimum, until the list ties with it or no better solution can lie outside. */
#pragma once

#include "methods/dp/best/single_row.h"
#include "methods/dp/device_list.h"
#include "methods/proof.h"

/** `optimum` has a count for each item of the plain model. It tells `listed` if it is complete, and
 * `found` now and then before. It gives up if its lists of states do not fit in memory, as another
 * proof may need less, and is out of memory if the solutions themselves do not. */
enum proof_end list_around(const struct single_row *row, const int64_t *optimum,
                           const struct device_lists *gpu, const struct proof *proof);

/** From counts of the plain model, to a solution of the model. False if memory runs out. */
bool solution_in_model(const struct single_row *row, const int64_t *counts,
                       struct solution *solution);
