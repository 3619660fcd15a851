/* Enumeration as the oracle of a list of the best solutions. */
#pragma once

#include "core/shortlist.h"

/** It holds as many distinct solutions as it can, and they are worth what the best are. */
void assert_lists_the_best(const struct model *model, const struct shortlist *list);
