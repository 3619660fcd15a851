/* Finding a table of items in a file, and its columns. */
#pragma once

#include "io/format.h"
#include "io/table/columns.h"

/** A quick look at the start of the file. */
bool has_table_header(const struct source *source, const struct input_options *options);

/** The same for a header with blanks between its titles, which prose can resemble. */
bool has_blank_separated_header(const struct source *source, const struct input_options *options);

/** Free header->cells either way. */
bool header_find(struct header *header, struct reading *reading);
