/* The first pass over a table's body. What 1,234 means is known only when all cells have been seen,
 * so they are set aside as they are. */
#pragma once

#include "io/reading.h"
#include "io/table/columns.h"

/** The first character of a staged row. */
enum row_kind {
    KIND_ITEM = 'i',
    KIND_SET_APART = 'a', /* by an empty row above it */
    KIND_NAMELESS = 'n',
    KIND_MENTIONS_TOTAL = 'm',
    KIND_SAYS_TOTAL = 't',
};

enum { CELL_END = '\t' };

struct staging {
    /* Each row on the line that it has in the file, so that messages can name it: its kind, and
     * then each numeric cell with a CELL_END after it. */
    struct source cells;
    size_t room, line, row_count;
    struct names *texts;        /* for each of the header's textual columns, one for each row */
    struct column_marks *marks; /* for each of its numeric ones */
    bool *filled;               /* for each of the header's columns: some item has a cell in it */
};

/** `staging` starts as zeros. Free its texts either way; the rest is the reading's. */
bool stage_rows(struct reading *reading, const struct header *header, struct staging *staging);
