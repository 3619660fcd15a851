/* From mandatory items, requirements and exclusions to the model's rows. */
#pragma once

#include "io/rules/links.h"

/** No row can keep two items apart if each has several copies. One of them then gets an indicator:
 * an item after the table's, which is taken just when any of its copies is. This lists the items
 * that need one in the input, and so comes before the model is made. */
bool choose_indicators(const struct link_list *links, struct reading *reading);

/** The model has its items and bounds. */
bool add_link_rows(struct row_maker *maker, const struct link_list *links,
                   const struct table_cells *cells);
