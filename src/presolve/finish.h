/* The last step for every input, from a file or from arrays. */
#pragma once

#include "core/input.h"

#define SUM_LIMIT ((uint64_t)1 << 61)

/** Derives the bounds that are missing, and tightens huge ones if the sums need that. It refuses,
 * by name, an item that nothing bounds and a sum that is too large. Afterwards the model has the
 * knapsack shape with its limits, or has_small_sums. Bounds and limits may cross. */
bool input_finish(struct input *input, struct error *error);

/** Derived bounds keep an optimum, but may cut off the solutions that come next. For an input that
 * has such bounds, this makes a model whose bounds keep the `wanted` best. It borrows all else.
 * Call widened_free either way. */
bool widen_bounds(const struct input *input, uint32_t wanted, struct model *wide,
                  struct error *error);
void widened_free(struct model *wide);

/** Whether each bound is under 2^61 in size, and so is the sum of |coefficient| x
 * max(1, |lower|, |upper|) over each row and each objective, with its constant and its pairs. */
bool has_small_sums(const struct model *model);
