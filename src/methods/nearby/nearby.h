/* Runners-up with no proof: the best solutions in neighbourhoods of those that are known. */
#pragma once

#include "core/budget.h"
#include "core/shortlist.h"

/** Offers the list the best solutions that it finds near those in it, and settles it. Its work is
 * counted, and suits the sizes of the list and the model. The model has_small_sums, or the knapsack
 * shape. False if memory runs out. */
bool list_nearby(const struct model *model, struct shortlist *list, struct brake brake);

/** The same within a budget, and for a caller who knows that no solution beats `bound`. */
void search_nearby(const struct model *model, struct shortlist *list, int64_t bound,
                   struct budget *budget);
