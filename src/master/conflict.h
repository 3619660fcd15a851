/* Why a model is infeasible, in terms of what its user stated. */
#pragma once

#include "master/request.h"

/** Whether some item's bounds or some row's limits cross, so that no proof is needed. */
bool has_crossing(const struct model *model);

/** Of an infeasible model. The rows include those from which any bound that matters was derived.
 * Free the rows either way. */
bool conflict_find(struct conflict *conflict, const struct model *model, struct brake brake,
                   struct error *error);
