#pragma once

#include "san/solvers/stationary.h"

/** Turns the start in `x` into its limit, when there are several closed classes. The start must be
 * able to reach every state. */
bool san_solve_mixture(struct san_solver *solver, const struct san_chain *chain,
                       const struct san_classes *classes, double *x);
