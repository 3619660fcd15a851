/* From rules to the model's rows: one for each rule, or for each of its groups. */
#pragma once

#include "io/rules/row_maker.h"
#include "io/rules/rule_list.h"
#include "io/table/cells.h"

/** The rules have their columns. Linear in the size of the
 * rows. */
bool add_rule_rows(struct row_maker *maker, const struct rule_list *rules,
                   const struct table_cells *cells);
