/* Finding groups among conflicts. Three items that exclude each other in pairs are one group, which
 * is a tighter row and a shorter programme. */
#pragma once

#include "presolve/program.h"

/** Widens each group by the items that clash with all its members, and drops the groups that lie
 * within another. The solutions stay the same. It ends early with the budget, and gives false if
 * memory runs out. */
bool merge_groups(struct program *program, struct budget *budget);
