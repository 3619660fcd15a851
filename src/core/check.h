/* The answer checker. It shares nothing with the search, so that one bug cannot fool both. */
#pragma once

#include "core/input.h"

/** True if the items exist and rise, and every count and every row's total is within what the user
 * stated. Then `totals`, unless it is NULL, has one for each row. Otherwise the error, of kind
 * ERROR_RUN, says why in the input's names. O(entries). */
bool check_rules(const struct input *input, const struct selection *selection, int64_t *totals,
                 struct error *error);

/** What items that exist are worth, with the constant and the pairs. Fails if that passes 63 bits.
 */
bool selection_value(const struct objective *objective, const struct selection *selection,
                     int64_t *value, struct error *error);

/** What some of a finished model's pairs add to a feasible selection. */
int64_t pairs_value(struct pairs pairs, const struct selection *selection);

/** True if they are worth exactly `value`. */
bool check_value(const struct objective *objective, const struct selection *selection,
                 int64_t value, struct error *error);

/** Both checks, for a bare model and its first objective. */
bool check_selection(const struct model *model, const struct selection *selection, int64_t value,
                     int64_t *totals, struct error *error);
