/* The whole front of a small model, by a tree over the items' counts. Where a front has many points
 * for few items, that is far quicker than a subproblem for each point. */
#pragma once

#include "pareto/selections.h"

/** If it can be done soon and has at most `most` points, makes `front` complete and says so.
 * Otherwise the front stays as it is. It holds at least one solution. */
bool enumerate_front(const struct pareto_problem *problem, size_t most, struct brake brake,
                     struct front *front, bool *complete, struct error *error);
