/* Solves a programme exactly, as far as a budget goes. It presolves, hands each shape to its
 * method, and starts again whenever the best solution lets it fix many items. */
#pragma once

#include "methods/tree/stage.h"

/** Looks within the bounds, which may be NULL. True if it has proved that nothing there beats
 * `best`. */
bool solve_exactly(struct exact_solver *solver, const int64_t *lower, const int64_t *upper);
