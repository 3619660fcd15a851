/* Local search. A compound move changes one item, mends each row that this breaks with another, and
 * then fills the room that has come free. So it swaps within a group, drops what conflicts, takes
 * prerequisites along, and passes items from knapsack to knapsack. */
#pragma once

#include "methods/grasp/guide.h"
#include "methods/grasp/point.h"

/** Changes one item at a time, and weighs a row more while it stays broken. False if some still is
 * when the budget ends. */
bool repair_point(struct point *point, const struct guide *guide, struct generator *generator);

/** Gives each item in turn the best count that it can take by itself. */
void polish_point(struct point *point);

/** Makes compound moves from a solution until the budget ends, and leaves the point at the best. A
 * move may lose up to a threshold that falls from `threshold` to 0. */
void improve_point(struct point *point, const struct guide *guide, double threshold,
                   struct generator *generator);
