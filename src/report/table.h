/* A table for people, which goes to a terminal or into a page. */
#pragma once

#include "core/portable.h"

#include <stdio.h>

enum { MOST_COLUMNS = 16 };

enum column_kind {
    COLUMN_USUAL, /* text in the first, and numbers in the others */
    COLUMN_NUMBER,
    COLUMN_TEXT,
    COLUMN_PERCENT /* a page draws a bar beside it */
};

/** Start from its titles and zeros. Columns that stay empty are left out. */
struct text_table {
    const char *titles[MOST_COLUMNS + 1]; /* then NULL */
    enum column_kind kinds[MOST_COLUMNS];
    char **cells; /* row by row */
    size_t cell_count, room;
    bool failed; /* for want of memory */
};

/** The next cell. A row whose only text is in its first cell heads those below it. */
__attribute__((format(printf, 2, 3))) void table_cell(struct text_table *table, const char *format,
                                                      ...);
void table_blank(struct text_table *table);
/** Exact: scaled / 10^places. */
void table_decimal(struct text_table *table, int64_t scaled, int places);
/** A whole row that heads those below it. */
void table_heading(struct text_table *table, const char *text);

/** Both free the cells, and tell whether all had been there. */
bool table_print(FILE *file, struct text_table *table);
bool table_to_html(FILE *file, struct text_table *table);
