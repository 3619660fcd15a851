#include "study/store/sheet.h"

#include "core/grow.h"
#include "core/text.h"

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

/* After a loss of power a file can end in NUL bytes, in place of what was last written, or in half
 * of a character. */
static bool load_up_to_damage(struct source *source, const char *path) {
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    if (!file)
        return false;
    char *text = calloc((size_t)status.st_size + 1, 1);
    size_t size = text ? fread(text, 1, (size_t)status.st_size, file) : 0;
    fclose(file);
    size_t length = text ? text_valid_length(text) : 0;
    if (length < size && size - length <= TAIL_BYTES && strchr(text, '\n') &&
        !memchr(text + length, '\n', size - length - 1)) {
        text[length] = '\0';
        *source = (struct source){path, text, length};
        return true;
    }
    free(text);
    return false;
}

static bool add_row(struct sheet *sheet, const struct rows *rows, bool broken,
                    struct error *error) {
    struct sheet_row row = {sheet->cells.count, 0, (size_t)(rows->place.at - sheet->source.text),
                            broken};
    for (size_t column = 0, extent = broken ? 0 : row_extent(rows); column < extent; column++) {
        const char *cell = row_cell(rows, column);
        if (!*cell && sheet->separator == ' ')
            continue;
        if (!names_add(&sheet->cells, cell, strlen(cell), error))
            return false;
        row.cell_count++;
    }
    if (!GROW(sheet->rows, sheet->row_room, sheet->row_count + 1))
        return out_of_memory(error);
    if (row.cell_count > 0 || broken)
        sheet->rows[sheet->row_count++] = row;
    return true;
}

static bool split(struct sheet *sheet, char separator, size_t most_rows, struct error *error) {
    struct rows rows;
    rows_open(&rows, &sheet->source, (struct place){sheet->source.text, 1}, separator);
    sheet->separator = separator;
    sheet->row_count = sheet->cells.count = sheet->cells.size = 0;
    bool ok = true;
    for (enum row_status status;
         ok && sheet->row_count < most_rows && (status = rows_next(&rows, error)) != ROWS_OVER;) {
        bool comment = sheet->has_comments && strncmp(rows.place.at, "# ", 2) == 0;
        ok = (status == ROW_READ || error->kind == ERROR_INPUT) &&
             (comment || add_row(sheet, &rows, status == ROW_BAD, error));
    }
    rows_close(&rows);
    return ok;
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
                bool has_comments, struct error *error) {
    *sheet = (struct sheet){.has_comments = has_comments};
    if (!refuse_if_larger(path, most_bytes, error) ||
        !(source_load(&sheet->source, path, error) ||
          (sheet->lost_its_end = load_up_to_damage(&sheet->source, path))))
        return false;
    struct stat status;
    sheet->recoded = !sheet->lost_its_end &&
                     (stat(path, &status) != 0 || (size_t)status.st_size != sheet->source.size);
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
    names_free(&sheet->cells);
    *sheet = (struct sheet){0};
}

const char *sheet_cell(const struct sheet *sheet, size_t row, size_t column) {
    const struct sheet_row *cells = &sheet->rows[row];
    return column < cells->cell_count ? name_at(&sheet->cells, cells->first_cell + column) : "";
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

void sheet_learn_mark(struct sheet *sheet, size_t column) {
    struct numeral numeral;
    for (size_t row = 0; row < sheet->row_count && sheet->decimal_mark == MARK_AUTO; row++)
        if (numeral_parse(sheet_cell(sheet, row, column), &numeral) &&
            numeral.by_point != numeral.by_comma)
            sheet->decimal_mark = numeral.by_point ? MARK_POINT : MARK_COMMA;
}

const char *sheet_number(const struct sheet *sheet, const char *cell,
                         char room[DECIMAL_TEXT_SIZE]) {
    struct numeral numeral;
    if (strlen(cell) >= DECIMAL_TEXT_SIZE || !numeral_parse(cell, &numeral) ||
        numeral.digits == numeral.end)
        return cell;
    enum decimal_mark mark = sheet->decimal_mark;
    if (mark == MARK_AUTO && numeral.only_mark)
        return NULL;
    if (mark == MARK_AUTO)
        mark = numeral.by_point ? MARK_POINT : MARK_COMMA;
    if (!(mark == MARK_POINT ? numeral.by_point : numeral.by_comma))
        return cell;
    *numeral_write(&numeral, mark, room) = '\0';
    return room;
}

bool sheet_check_row(const struct sheet *sheet, size_t row, struct error *error) {
    return !sheet->rows[row].broken ||
           FAIL_IN_ROW(sheet, row, error, "a quote is left open, or the line is too long");
}
