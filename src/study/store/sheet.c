#include "study/store/sheet.h"

#include <csv.h>
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_TITLE_ROWS = 200, TAIL_BYTES = 1 << 16 };

bool refuse_if_larger(const char *path, size_t most_bytes, struct error *error) {
    struct stat status;
    return stat(path, &status) != 0 || (size_t)status.st_size <= most_bytes ||
           FAIL(error, ERROR_INPUT, "%s: the file is larger than %zu MB", path, most_bytes >> 20);
}

/* After a loss of power a file can end in NUL bytes, in place of what was last written. */
static bool load_up_to_nul(struct source *source, const char *path) {
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    if (!file)
        return false;
    char *text = calloc((size_t)status.st_size + 1, 1);
    size_t size = text ? fread(text, 1, (size_t)status.st_size, file) : 0;
    fclose(file);
    size_t length = text ? strlen(text) : 0;
    if (length < size && size - length <= TAIL_BYTES && strchr(text, '\n') &&
        !memchr(text + length, '\n', size - length - 1)) {
        *source = (struct source){path, text, length};
        return true;
    }
    free(text);
    return false;
}

struct splitting {
    struct sheet *sheet;
    struct sheet_row row; /* in progress */
    bool row_has_text, row_ended, failed;
};

/* An array doubles whenever its count reaches a power of two. */
static void *with_room(void *array, size_t count, size_t entry_size) {
    return (count & (count - 1)) == 0 ? realloc(array, (2 * count + 1) * entry_size) : array;
}

static void add_cell(void *bytes, size_t size, void *context) {
    struct splitting *splitting = context;
    struct sheet *sheet = splitting->sheet;
    if (size == 0 && sheet->separator == ' ')
        return;
    size_t *cells = with_room(sheet->cells, sheet->cell_count, sizeof *cells);
    if ((splitting->failed |= !cells)) {
        sheet->cells = cells ? cells : sheet->cells;
        return;
    }
    char *cell = sheet->text + sheet->text_size;
    memcpy(cell, size ? bytes : "", size);
    cell[size] = '\0';
    sheet->text_size += size + 1;
    char *end = cell = (char *)skip_blanks(cell);
    for (const char *at = cell; *at; at = skip_blanks(at + 1))
        end = (char *)at + 1;
    *end = '\0';
    sheet->cells = cells;
    cells[sheet->cell_count++] = (size_t)(cell - sheet->text);
    splitting->row.cell_count++;
    splitting->row_has_text |= *cell != '\0';
}

static void end_row(int terminator, void *context) {
    (void)terminator;
    struct splitting *splitting = context;
    struct sheet *sheet = splitting->sheet;
    if (splitting->row_has_text) {
        struct sheet_row *rows = with_room(sheet->rows, sheet->row_count, sizeof *rows);
        splitting->failed |= !rows;
        if (rows)
            (sheet->rows = rows)[sheet->row_count++] = splitting->row;
    }
    splitting->row_ended = true;
}

/* A line at a time, so that each row knows where it starts. */
static bool split(struct sheet *sheet, char separator, size_t most_rows, struct error *error) {
    struct csv_parser parser;
    struct splitting splitting = {sheet, .row_ended = true};
    sheet->separator = separator;
    sheet->row_count = sheet->cell_count = sheet->text_size = 0;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)separator);
    const char *text = sheet->source.text;
    for (const char *line = text, *next; *line && sheet->row_count < most_rows; line = next) {
        next = line + strcspn(line, "\r\n");
        next += *next != '\0';
        if (splitting.row_ended && *line == '#' && line[1] == ' ')
            continue;
        if (splitting.row_ended)
            splitting = (struct splitting){sheet,
                                           {sheet->cell_count, .offset = (size_t)(line - text)},
                                           .failed = splitting.failed};
        else
            splitting.row.spans_lines |= !ends_line(*line);
        size_t size = (size_t)(next - line);
        splitting.failed |= csv_parse(&parser, line, size, add_cell, end_row, &splitting) < size;
    }
    csv_fini(&parser, add_cell, end_row, &splitting);
    csv_free(&parser);
    return !splitting.failed || out_of_memory(error);
}

/* The rows above the header, or the count of all if there is none. */
static size_t count_titles(const struct sheet *sheet, header_test *is_header) {
    struct sheet rest = *sheet;
    for (; rest.row_count > 0 && !is_header(&rest); rest.row_count--)
        rest.rows++;
    return sheet->row_count - rest.row_count;
}

static size_t count_split_rows(const struct sheet *sheet) {
    size_t count = 0;
    for (size_t row = 0; row < sheet->row_count; row++)
        count += sheet->rows[row].cell_count > 1;
    return count;
}

bool sheet_load(struct sheet *sheet, const char *path, size_t most_bytes, header_test *is_header,
                struct error *error) {
    *sheet = (struct sheet){0};
    if (!refuse_if_larger(path, most_bytes, error) ||
        !(source_load(&sheet->source, path, error) ||
          (sheet->lost_its_end = load_up_to_nul(&sheet->source, path))))
        return false;
    if (!(sheet->text = malloc(sheet->source.size + 2)))
        return out_of_memory(error);
    char chosen = ',';
    size_t titles = 0, most_split = 0;
    for (const char *separator = "\t;,| "; *separator && !sheet->has_header; separator++) {
        if (!split(sheet, *separator, MOST_TITLE_ROWS, error))
            return false;
        titles = count_titles(sheet, is_header);
        sheet->has_header = titles < sheet->row_count;
        if (sheet->has_header || count_split_rows(sheet) > most_split)
            chosen = *separator;
        most_split = max_u64(most_split, count_split_rows(sheet));
    }
    if (!split(sheet, chosen, SIZE_MAX, error))
        return false;
    if (sheet->has_header) {
        sheet->row_count -= titles;
        memmove(sheet->rows, sheet->rows + titles, sheet->row_count * sizeof *sheet->rows);
    }
    return true;
}

void sheet_free(struct sheet *sheet) {
    source_free(&sheet->source);
    free(sheet->rows);
    free(sheet->cells);
    free(sheet->text);
    *sheet = (struct sheet){0};
}

const char *sheet_cell(const struct sheet *sheet, size_t row, size_t column) {
    const struct sheet_row *cells = &sheet->rows[row];
    return column < cells->cell_count ? sheet->text + sheet->cells[cells->first_cell + column] : "";
}

static const char *next_letter(const char *text) {
    while (*text && !isalnum((unsigned char)*text))
        text++;
    return text;
}

static bool is_called(const char *cell, const char *name) {
    for (; *(cell = next_letter(cell)) && *(name = next_letter(name)); cell++, name++)
        if (tolower((unsigned char)*cell) != *name)
            return false;
    return !*cell && !*name;
}

size_t sheet_column(const struct sheet *sheet, const char *name) {
    for (size_t column = 0; column < sheet->rows[0].cell_count; column++)
        if (is_called(sheet_cell(sheet, 0, column), name))
            return column;
    return NO_COLUMN;
}

/* Bytes in a mark that can only set thousands apart, or 0. */
static size_t grouping_length(const char *at) {
    if (*at == '\'' || *at == '_')
        return 1;
    bool wide = strncmp(at, "\u202f", 3) == 0 || strncmp(at, "\u2009", 3) == 0 ||
                strncmp(at, "\u2019", 3) == 0;
    return wide ? 3 : blank_length(at);
}

/* Copies a number whose decimal mark is `mark`, if it is one, with its groups of three joined. */
static bool read_with_mark(const char *cell, char mark, char room[DECIMAL_TEXT_SIZE]) {
    static const char digits[] = "0123456789";
    if (strlen(cell) >= DECIMAL_TEXT_SIZE)
        return false;
    const char *at = cell + (*cell == '+');
    size_t length = strspn(at, digits);
    bool may_group = length >= 1 && length <= 3 && *at != '0';
    memcpy(room, at, length);
    for (at += length; may_group; length += 3, at += 3) {
        size_t gap = *at == (mark == '.' ? ',' : '.') ? 1 : grouping_length(at);
        if (gap == 0 || strspn(at + gap, digits) != 3)
            break;
        memcpy(room + length, at += gap, 3);
    }
    if (*at != mark && (*at == '.' || *at == ','))
        return false;
    snprintf(room + length, DECIMAL_TEXT_SIZE - length, "%s", at);
    if (*at == mark)
        room[length] = '.';
    struct decimal number;
    return decimal_parse(room, &number);
}

void sheet_learn_mark(struct sheet *sheet, size_t column) {
    char room[DECIMAL_TEXT_SIZE];
    for (size_t row = 0; row < sheet->row_count && !sheet->decimal_mark; row++) {
        const char *cell = sheet_cell(sheet, row, column);
        bool point = read_with_mark(cell, '.', room), comma = read_with_mark(cell, ',', room);
        if (point != comma)
            sheet->decimal_mark = point ? '.' : ',';
    }
}

const char *sheet_number(const struct sheet *sheet, const char *cell,
                         char room[DECIMAL_TEXT_SIZE]) {
    char other[DECIMAL_TEXT_SIZE];
    if (sheet->decimal_mark)
        return read_with_mark(cell, sheet->decimal_mark, room) ? room : cell;
    bool point = read_with_mark(cell, '.', room), comma = read_with_mark(cell, ',', other);
    if (point && comma && strcmp(room, other) != 0)
        return NULL;
    if (!point && comma)
        memcpy(room, other, sizeof other);
    return point || comma ? room : cell;
}
