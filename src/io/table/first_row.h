/* Telling a header from a first item, so that no item is lost to it or above it. docs/tables.md
 * gives the rules. */
#pragma once

#include "io/format.h"
#include "io/table/roles.h"

/** Settles whether `row`, the likeliest header, holds titles. It fails where it cannot tell. */
bool first_row_judge(const struct column_request *request, const struct rows *row, bool *has_titles,
                     struct error *error);

/** Refuses a row from `from` up to the table that may be an item. The columns must be assigned. */
bool check_rows_above(const struct reading *reading, const struct header *header,
                      struct place from);
