/* A model with pair values as a programme, and the pairs that are left among its items. */
#pragma once

#include "presolve/reduction.h"

/** As reduce_model. What the pairs add for the counts that it fixes goes into the programme's
 * values and constant, as does the square of a yes-or-no item. The caller frees `pairs->at`. */
bool reduce_with_pairs(struct reduction *reduction, struct pairs *pairs, const struct model *model,
                       struct budget *budget);
