/* A table for people, which goes to a terminal or into the page. */
#pragma once

#include "study/statistics/sample.h"

#include <stdio.h>

enum { MOST_COLUMNS = 16, NUMBER_SIZE = 32 };

/** Start from its titles and zeros. Columns that stay empty are left out. */
struct text_table {
    const char *titles[MOST_COLUMNS + 1]; /* then NULL */
    char **cells;                         /* row by row */
    size_t cell_count, room;
    bool failed; /* for want of memory */
};

/** The next cell. A row whose only text is in its first cell heads those below it. */
__attribute__((format(printf, 2, 3))) void table_cell(struct text_table *table, const char *format,
                                                      ...);
void table_blank(struct text_table *table);
/** A whole row that heads those below it. */
void table_heading(struct text_table *table, const char *text);
/** To three figures; blank for NAN. */
void table_number(struct text_table *table, double number);
/** "value [low, high]", all times `factor`. */
void table_estimate(struct text_table *table, struct interval estimate, double factor);

/** Both free the cells, and tell whether all had been there. */
bool table_print(FILE *file, struct text_table *table);
bool table_to_html(FILE *file, struct text_table *table);

/** Writes `number` to so many significant figures, with an exponent only if it is extreme. */
const char *to_figures(double number, int figures, char text[NUMBER_SIZE]);

/** Writes text so that HTML shows it as it is. */
void html_text(FILE *file, const char *text);
