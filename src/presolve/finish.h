/* The last step for every input, from a file or from arrays. */
#pragma once

#include "core/input.h"

#define SUM_LIMIT ((uint64_t)1 << 61)

/** Derives the bounds that are missing, and tightens huge ones if the sums need that. It refuses,
 * by name, an item that nothing bounds and a sum that is too large. Afterwards the model has the
 * knapsack shape with its limits, or has_small_sums. Bounds and limits may cross. */
bool input_finish(struct input *input, struct error *error);

/** Whether each bound is under 2^61 in size, and so is the sum of |coefficient| x
 * max(1, |lower|, |upper|) over each row and each objective, with its constant. */
bool has_small_sums(const struct model *model);
