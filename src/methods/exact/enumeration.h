/* The first try at a small model of yes-or-no items: it enumerates the ways to leave the
 * relaxation's solution. One step takes nanoseconds and there is little to set up, where a node of
 * branch and bound takes microseconds. */
#pragma once

#include "core/budget.h"
#include "core/solution.h"

/** For a model that has_small_sums. `best` is a solution or none, and may become a better one. True
 * if it is then proved optimal, and false for a model that does not suit, or once the budget is
 * spent.
 */
bool prove_by_enumeration(const struct model *model, struct solution *best, struct budget *budget);
