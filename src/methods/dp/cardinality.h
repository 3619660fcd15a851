#pragma once

#include "methods/dp/problem.h"
#include "methods/dp/state_list.h"

/** Bounds the solutions that beat `best`. The relaxation takes a fraction of the break piece, but a
 * solution takes either no more pieces than fit before it or more; each case is relaxed alone. This
 * is what settles instances whose values follow their weights. A few passes of O(n). */
int64_t cardinality_bound(struct dp_context *dp, const struct problem *problem,
                          const struct split *split, int64_t best);

/** Where each value is its weight plus a multiple of some step, a solution is worth at most the
 * capacity plus as many whole steps as the relaxation collects. Otherwise the relaxation's bound.
 */
int64_t surplus_bound(const struct problem *problem, const struct split *split);
