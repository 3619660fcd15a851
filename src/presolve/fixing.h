/* Ways to fix items before any search. Each leaves at least one best solution in the domain, which
 * must have been propagated, and gives false if it proves that there is none. */
#pragma once

#include "presolve/domain.h"

/** An item goes to the bound that it prefers, if that can break no row. */
bool fix_unopposed(struct domain *domain);

/** A member of a group is left out if another is worth as much, and is no worse in any row. */
bool fix_dominated(struct domain *domain);

/** Tries both choices of each yes-or-no item, and keeps what holds in both cases. */
bool fix_by_probing(struct domain *domain);
