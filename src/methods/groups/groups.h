/* One resource with groups: the multiple-choice knapsack. The upper hull of each group gives the
 * relaxation, and a dynamic programme then takes in the groups that are nearest to its break, until
 * no state can beat the best solution (Pisinger, 1995). */
#pragma once

#include "presolve/program.h"

enum groups_end {
    GROUPS_OTHER_SHAPE,
    GROUPS_UNFINISHED, /* for want of budget, or with too many states */
    GROUPS_SOLVED,
};

/** If it finds a solution worth at least `needed`, it writes the best to `counts` and sets `found`.
 */
enum groups_end solve_groups(const struct program *program, int64_t needed, int64_t *counts,
                             bool *found, struct budget *budget);
