/* A small table as people and spreadsheets save it: any usual separator, quotes, titles above the
 * header, empty rows, comments, and numbers in the way of their country. */
#pragma once

#include "core/decimal.h"
#include "io/table/numeral.h"
#include "io/table/rows.h"

#define NO_COLUMN SIZE_MAX

struct sheet_row {
    size_t first_cell, cell_count;
    size_t offset; /* where it starts in the text */
    bool broken;   /* by a quote or its length, and so without cells */
};

struct sheet {
    struct source source;
    bool lost_its_end; /* the last line had NUL bytes, as a crash can leave, and was cut there */
    bool recoded;      /* the text is not the bytes of the file */
    bool has_comments; /* lines that start with "# " are left out */
    char separator;
    enum decimal_mark decimal_mark; /* MARK_AUTO if the cells do not tell */
    bool has_header;                /* which is row 0 */
    struct sheet_row *rows;         /* none of them empty */
    size_t row_count, row_room;
    struct names cells;
};

/** Tells whether row 0 of the sheet is the header. */
typedef bool header_test(const struct sheet *sheet);

/** If no row passes the test under any separator, the sheet has no header and the separator that
 * splits most rows. Call sheet_free either way. */
bool sheet_load(struct sheet *sheet, const char *path, size_t most_bytes, header_test *is_header,
                bool has_comments, struct error *error);
void sheet_free(struct sheet *sheet);

/** Without blanks at its ends; empty if the row has no such cell. */
const char *sheet_cell(const struct sheet *sheet, size_t row, size_t column);

/** The column that row 0 names so, whatever its case and with anything for underscores. */
size_t sheet_column(const struct sheet *sheet, const char *name);

/** Learns the decimal mark from a column of numbers, if one of them shows it. */
void sheet_learn_mark(struct sheet *sheet, size_t column);

/** A cell with its number in plain form, in `room`, or as it is if it holds none. NULL if it could
 * be either thousands or decimals. */
const char *sheet_number(const struct sheet *sheet, const char *cell, char room[DECIMAL_TEXT_SIZE]);

/** Fails if the row is broken. */
bool sheet_check_row(const struct sheet *sheet, size_t row, struct error *error);

/** Records "FILE:LINE: message" as bad input and gives false. */
#define FAIL_IN_ROW(sheet, row, ...) \
    FAIL_AT(&(sheet)->source, (sheet)->source.text + (sheet)->rows[row].offset, __VA_ARGS__)

/** Fails if the file is known to be larger, before any of it is read. */
bool refuse_if_larger(const char *path, size_t most_bytes, struct error *error);
