/* Finding a table of items in a file, and its columns. */
#pragma once

#include "io/reading.h"
#include "io/table/roles.h"

/** A quick look at the start of the file. */
bool has_table_header(const struct source *source, const struct input_options *options);

/** The same for a header with blanks between its titles, which prose can resemble. */
bool has_blank_separated_header(const struct source *source, const struct input_options *options);

/** Finds the header and takes its titles. Free header->cells either way. */
bool header_find(struct header *header, const struct column_request *request,
                 struct reading *reading);

/** Once the columns have their uses: lists them, and refuses a row above that may be an item. */
bool header_settle(struct header *header, struct reading *reading);
