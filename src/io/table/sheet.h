/* A table that is no list of items: points, pairs, optima or a study's runs. Its header, rows and
 * numbers are found by the same code as those of items. */
#pragma once

#include "io/load.h"
#include "io/table/marks.h"
#include "io/table/search.h"

enum { MAX_SHEET_NUMBERS = 48 };

/** A sheet that a user names, with what options say of it. */
struct sheet_file {
    const char *path, *encoding;
    enum decimal_mark mark;
};

struct sheet {
    struct source source;
    struct rows row;     /* the one at hand */
    struct names titles; /* empty if there is no header */
    struct place header;
    size_t numeric[MAX_SHEET_NUMBERS]; /* the columns of numbers */
    struct column_marks marks[MAX_SHEET_NUMBERS];
    uint32_t numeric_count;
};

/** With no row that `judge` takes for a header, empty cells are dropped. If it knows no row at all,
 * the delimiter is the one that best parts the numbers. `judge` also picks a workbook's sheet if
 * `choice` names none. After success, call sheet_close. */
bool sheet_open(struct sheet *sheet, const char *path, struct encoding encoding,
                struct sheet_choice choice, header_judge *judge, const void *context,
                struct error *error);
void sheet_close(struct sheet *sheet);

/** Reads the rows as if no header had been found, and with this delimiter. */
void sheet_forget_header(struct sheet *sheet, char delimiter);

/** The column with that title, however it is spelt; or NO_COLUMN. */
size_t sheet_column(const struct names *titles, const char *title);

/** Says that a column, which may be NO_COLUMN, holds numbers. `title` is for messages. */
void sheet_expect_numbers(struct sheet *sheet, size_t column, const char *title);

/** Goes through the rows to settle those columns' decimal marks, by the custom of `delimiter` if no
 * cell shows them. Then it starts again, and their numbers come in plain form. */
bool sheet_decide_marks(struct sheet *sheet, struct mark_choice choice, char delimiter,
                        const struct warnings *warnings, struct error *error);

/** As rows_next, but it passes over headers, titles, comments, rules and empty rows. */
enum row_status sheet_next(struct sheet *sheet, struct error *error);
void sheet_rewind(struct sheet *sheet);
