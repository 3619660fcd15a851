/* Presolve: rounds of fixing items and tightening rows, for as long as they pay. */
#pragma once

#include "presolve/reduction.h"

/** Shrinks the reduction's programme further. At least one best solution stays. Each round may
 * spend `search_work` on each of the reductions that cost more than a pass. False if memory runs
 * out; a budget that runs out only ends it early. */
bool presolve(struct reduction *reduction, int64_t search_work, struct budget *budget);

/** The same with only the steps that keep every solution. */
bool presolve_keeping_all(struct reduction *reduction, int64_t search_work, struct budget *budget);
