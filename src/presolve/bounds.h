/* Bounds for items that have none, or none of any use. */
#pragma once

#include "core/solution.h"

/** Tightens the bounds that lie further out than `reach`, wherever it can bring them within it.
 * A bound comes from what the rows imply or, in a direction that no objective favours, from where
 * going further can no longer help any row. The latter are `spare` further out, so the values of
 * the best `spare` + 1 solutions stay as they are. The model has both arrays of bounds. O(entries).
 */
bool derive_bounds(struct model *model, int64_t reach, uint32_t spare, struct error *error);

/** Given rows that cannot hold within the derived bounds, or none if those bounds cross, adds the
 * rows that imply the bounds that matter. O(entries). */
bool mark_bounding_rows(const struct model *model, bool *marked, struct error *error);

/** Brings a solution within the derived bounds. It stays feasible, and gets no worse. */
bool clamp_to_bounds(const struct model *model, const struct selection *selection,
                     struct selection *clamped, struct error *error);

/** The most that a finished model's first objective can be, with each item at its best bound. It
 * has no pairs. */
int64_t bound_without_rows(const struct model *model);
