/* Dividing each pair's value between its two items. Any division is exact, and one that evens out
 * the items gives the linear form a tight relaxation. */
#pragma once

#include "presolve/resources.h"

/** Gives each item a sparse sum of the others, such that the model's pairs are worth the total of
 * each item's count x its sum. NULL if memory runs out. O(pairs). */
struct row *share_pairs(const struct resources *resources, struct arena *arena);
