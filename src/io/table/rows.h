/* The rows of delimited text, one at a time, through libcsv. */
#pragma once

#include "core/names.h"
#include "io/source.h"

#include <csv.h>

enum { MAX_ROW_BYTES = 1 << 20 };

#define NO_COLUMN SIZE_MAX

enum row_status { ROW_READ, ROWS_OVER, ROW_BAD };

/** Where a row begins. */
struct place {
    const char *at;
    size_t line;
};

struct rows {
    const struct source *source;
    char delimiter; /* a space stands for any run of blanks */
    bool drops_empty_cells;
    bool cuts_long_lines;     /* a line over the limit gives the cells that end within it */
    struct place place, next; /* of the row read, and of the one after it */
    struct names cells;       /* without their quotes and padding */
    struct csv_parser parser;
    bool ended, out_of_memory;
};

void rows_open(struct rows *rows, const struct source *source, struct place from, char delimiter);
/** After ROW_BAD it can go on, from the next line. */
enum row_status rows_next(struct rows *rows, struct error *error);
void rows_close(struct rows *rows);

/** Records "FILE:LINE: message" for the row at hand as bad input, and gives false. */
#define FAIL_IN_ROW(rows, ...) FAIL_AT((rows)->source, (rows)->place.at, __VA_ARGS__)

/** An empty text past the row's end. */
static inline const char *row_cell(const struct rows *rows, size_t column) {
    return column < rows->cells.count ? name_at(&rows->cells, column) : "";
}

/** The same cell for numeral_parse, where its decimal mark matters. A workbook's number then has
 * its SHEET_NUMBER, and says nothing of the marks in cells of text. */
const char *row_numeral(const struct rows *rows, size_t column);

/** Refuses a workbook's formula that has no value. */
bool row_check_calculated(const struct rows *rows, size_t column, const char *title,
                          struct error *error);

/** The count of cells up to the last that is not empty. */
size_t row_extent(const struct rows *rows);

/** Whether the row is empty, a rule as under a printed header, or the fence around pasted text. */
bool row_is_decoration(const struct rows *rows);

/** Whether the row is the header again, as in files that were joined and on printed pages. */
bool row_repeats(const struct rows *rows, const struct names *titles);

/** Whether any of the cells in these columns is a number. */
bool row_has_numbers(const struct rows *rows, const size_t *columns, uint32_t count);

/** A name may start with # too. These columns, of numbers, tell its row from a comment. */
bool row_is_comment(const struct rows *rows, const size_t *columns, uint32_t count);

/** Where the line after the one at `place` begins. */
struct place next_line(struct place place);
