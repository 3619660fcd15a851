/* Telling a header from a first item, so that no item is lost to it or above it. docs/tables.md
 * gives the rules. */
#pragma once

#include "io/reading.h"
#include "io/table/roles.h"

/** Settles whether `row`, the likeliest header, holds titles. It fails where it cannot tell. */
bool first_row_judge(const struct column_request *request, const struct rows *row, bool *has_titles,
                     struct error *error);

/** Refuses a row above the table that may be an item. The columns must be listed. */
bool check_rows_above(const struct header *header, const struct reading *reading);
