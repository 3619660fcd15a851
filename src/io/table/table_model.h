/* From a table's cells and rules to the model. */
#pragma once

#include "io/rules/rule_list.h"
#include "io/table/knapsacks.h"

struct table_parts {
    const struct table_cells *cells;
    const struct rule_list *rules;
    const struct knapsack_table *knapsacks;
    const char *const *values; /* NULL, or each item's where no column has them */
};

/** Fills in the input's model and the names of its rows. reading->source is the staged cells. */
bool make_table_model(struct reading *reading, struct table_parts parts);
