/* From decimal text to the model's scaled integers. A row and its limits share one power of ten.
 * Float noise is dropped, and a row with too many digits is rounded with a warning, or as
 * --decimals says. docs/formats.md gives the rules.
 *
 * How many digits fit depends on the model's shape, so set reading->is_general first if it will
 * not be a knapsack's. */
#pragma once

#include "io/reading.h"
#include "io/written_row.h"

/** Makes the input's model of the reading's columns. format_read does that unless the format has.
 */
bool columns_to_input(struct reading *reading);

/** Appends a sparse row to the input's model, which has its items and bounds already. */
bool scale_rule(struct reading *reading, const struct written_row *rule);

/** Sets one of the model's objectives to a sum that has no limits. Call it after the rules. */
bool scale_objective(struct reading *reading, uint32_t objective, const struct written_row *sum,
                     bool minimised);

/** Gives an objective no more places than its sums need, so that its hash does not depend on how
 * they were put. */
void drop_spare_value_places(struct objective *objective, uint32_t items);

/** Whether a model of the knapsack shape could have the rule. */
bool is_knapsack_rule(const struct written_row *rule);
