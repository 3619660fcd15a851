/* Bounds for items that have none, or none of any use. */
#pragma once

#include "core/model.h"

/** Tightens the bounds that lie further out than `reach`, wherever it can bring them within it.
 * A bound comes from what the rows imply or, in a direction that no objective favours, from where
 * going further can no longer help any row. Either way the best values stay as they are.
 * The model has both arrays of bounds. O(entries). */
bool derive_bounds(struct model *model, int64_t reach, struct error *error);
