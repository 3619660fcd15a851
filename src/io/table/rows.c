#include "io/table/rows.h"

#include "io/table/numeral.h"

#include <string.h>

enum { PARSER_OPTIONS = CSV_REPALL_NL | CSV_EMPTY_IS_NULL };

/* Blanks, no-break and zero-width spaces, and the byte order marks of files that were joined. */
static size_t padding_length(const char *at, size_t left) {
    static const char *const wide[] = {"\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x8b", "\xef\xbb\xbf"};
    if (left > 0 && (unsigned char)*at < 0x80)
        return *at == ' ' || *at == '\t' || *at == '\n';
    for (size_t i = 0; i < COUNT_OF(wide); i++)
        if (strlen(wide[i]) <= left && memcmp(at, wide[i], strlen(wide[i])) == 0)
            return strlen(wide[i]);
    return 0;
}

static void restore_line_breaks(char *cell, size_t length) {
    for (size_t i = 0; i < length; i++)
        if (cell[i] == SHEET_LINE_BREAK)
            cell[i] = '\n';
}

static void take_cell(void *bytes, size_t length, void *context) {
    struct rows *rows = context;
    if (!bytes && rows->drops_empty_cells)
        return;
    if (bytes && rows->source->is_sheet)
        restore_line_breaks(bytes, length);
    const char *text = bytes ? bytes : "";
    for (size_t step; (step = padding_length(text, length)) != 0; length -= step)
        text += step;
    for (size_t step = 1; step <= min_u64(length, 3); step++) {
        if (padding_length(text + length - step, step) == step) {
            length -= step;
            step = 0;
        }
    }
    struct error ignored;
    rows->out_of_memory |= !names_add(&rows->cells, text, length, &ignored);
    /* The sign stays just before the cell, where row_numeral finds it. */
    if (!rows->out_of_memory && rows->source->is_sheet && length > 0 && *text == SHEET_NUMBER)
        rows->cells.starts[rows->cells.count - 1]++;
}

static void take_end(int terminator, void *context) {
    (void)terminator;
    ((struct rows *)context)->ended = true;
}

static int is_plain_space(unsigned char c) {
    return c == ' ';
}

static void start_parser(struct rows *rows, bool strict) {
    csv_init(&rows->parser, PARSER_OPTIONS | (strict ? CSV_STRICT : 0));
    csv_set_delim(&rows->parser, (unsigned char)rows->delimiter);
    csv_set_blk_size(&rows->parser, 1 << 12);
    if (rows->delimiter == '\t')
        csv_set_space_func(&rows->parser, is_plain_space);
}

static void restart_parser(struct rows *rows, bool strict) {
    csv_free(&rows->parser);
    start_parser(rows, strict);
}

void rows_open(struct rows *rows, const struct source *source, struct place from, char delimiter) {
    *rows = (struct rows){source, delimiter, .drops_empty_cells = delimiter == ' ', .place = from,
                          .next = from};
    start_parser(rows, true);
}

void rows_close(struct rows *rows) {
    csv_free(&rows->parser);
    names_free(&rows->cells);
}

static struct place past_line_end(const char *end, size_t line) {
    return (struct place){end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n'), line + 1};
}

struct place next_line(struct place place) {
    return past_line_end(place.at + strcspn(place.at, "\r\n"), place.line);
}

static bool feed(struct rows *rows, const char *text, size_t length) {
    return csv_parse(&rows->parser, text, length, take_cell, take_end, rows) == length;
}

/* Every kind of line end goes in as a line feed, so that names do not depend on it, and where
 * blanks are the delimiter every kind of blank as a space. */
static bool feed_line(struct rows *rows, const char *line, size_t length) {
    const char *end = line + length;
    for (const char *at; rows->delimiter == ' ' && (at = field_end(line)) < end;
         line = at + blank_length(at))
        if (!feed(rows, line, (size_t)(at - line)) || !feed(rows, " ", 1))
            return false;
    return feed(rows, line, (size_t)(end - line)) && feed(rows, "\n", 1);
}

/* A quote in the middle of a cell, as in 15" screen, is kept. That is allowed on one line only:
 * across lines it would let a quote that is never closed swallow rows unnoticed. */
static bool reread_leniently(struct rows *rows, size_t length) {
    restart_parser(rows, false);
    rows->cells.count = rows->cells.size = 0;
    bool whole = feed_line(rows, rows->place.at, length) && rows->ended;
    csv_set_opts(&rows->parser, PARSER_OPTIONS | CSV_STRICT);
    return whole;
}

enum row_status rows_next(struct rows *rows, struct error *error) {
    rows->place = rows->next;
    rows->cells.count = rows->cells.size = 0;
    rows->ended = false;
    if (!*rows->place.at)
        return ROWS_OVER;
    bool sound = true, too_long = false;
    while (sound && !rows->ended && *rows->next.at) {
        const char *line = rows->next.at;
        size_t length = strcspn(line, "\r\n");
        rows->next = past_line_end(line + length, rows->next.line);
        too_long = (size_t)(line - rows->place.at) + length > MAX_ROW_BYTES;
        if (too_long && rows->cuts_long_lines && line == rows->place.at) {
            rows->ended = feed(rows, line, MAX_ROW_BYTES) && rows->cells.count > 0;
            restart_parser(rows, true);
            break;
        }
        sound = !too_long && (feed_line(rows, line, length) ||
                              (line == rows->place.at && reread_leniently(rows, length)));
    }
    if (rows->out_of_memory || csv_error(&rows->parser) == CSV_ENOMEM)
        out_of_memory(error);
    else if (sound && rows->ended)
        return ROW_READ;
    else if (too_long && rows->next.line == rows->place.line + 1)
        source_error(rows->source, rows->place.at, error, "the line is over the limit of %d MiB",
                     MAX_ROW_BYTES >> 20);
    else
        source_error(rows->source, rows->place.at, error,
                     "a quote that opens a cell does not close it; write a quote within as \"\"");
    restart_parser(rows, true);
    rows->cells.count = rows->cells.size = 0;
    rows->next = next_line(rows->place);
    return ROW_BAD;
}

const char *row_numeral(const struct rows *rows, size_t column) {
    const char *cell = row_cell(rows, column);
    bool may_have_sign = column < rows->cells.count && cell > rows->cells.text;
    return cell - (may_have_sign && cell[-1] == SHEET_NUMBER);
}

bool row_check_calculated(const struct rows *rows, size_t column, const char *title,
                          struct error *error) {
    return !rows->source->is_sheet || strcmp(row_cell(rows, column), SHEET_UNCALCULATED) != 0 ||
           FAIL_IN_ROW(rows, error,
                       "the formula in column \"%.40s\" has no stored value; open the workbook in "
                       "a spreadsheet program, recalculate it and save it",
                       title);
}

size_t row_extent(const struct rows *rows) {
    size_t extent = rows->cells.count;
    while (extent > 0 && !*row_cell(rows, extent - 1))
        extent--;
    return extent;
}

bool row_is_decoration(const struct rows *rows) {
    for (size_t column = 0; column < rows->cells.count; column++) {
        const char *cell = row_cell(rows, column);
        if (*cell && (strlen(cell) < 3 || cell[strspn(cell, "-=:+`_")]))
            return false;
    }
    return true;
}

bool row_repeats(const struct rows *rows, const struct names *titles) {
    for (size_t column = 0; column < titles->count; column++)
        if (strcmp(row_cell(rows, column), name_at(titles, column)) != 0)
            return false;
    return titles->count > 0;
}

bool row_has_numbers(const struct rows *rows, const size_t *columns, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (is_numeral(row_cell(rows, columns[i])))
            return true;
    return false;
}

bool row_is_comment(const struct rows *rows, const size_t *columns, uint32_t count) {
    const char *line = rows->place.at;
    return *line == '#' &&
           (row_extent(rows) == 1 ||
            (line[1] == ' ' && (rows->delimiter == ' ' || !row_has_numbers(rows, columns, count))));
}
