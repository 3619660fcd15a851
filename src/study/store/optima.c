#include "study/store/optima.h"

#include "io/csv_text.h"
#include "study/labels.h"
#include "study/store/fields.h"
#include "study/store/sheet.h"

#include <string.h>
#include <strings.h>

enum { LARGEST_TABLE = 64 << 20 };

/* In each list the first that the header has is taken. */
static const char *const name_titles[] = {"file", "filename", "path", "instance",
                                          "name", "problem",  NULL};
static const char *const value_titles[] = {"optimum", "optimal_value", "optimal",
                                           "opt",     "best_known",    "best_value",
                                           "best",    "value",         NULL};

/* A better match hides the worse. */
enum match { MATCH_NONE, MATCH_STEM, MATCH_BASE_NAME, MATCH_PATH };

struct optima {
    struct sheet sheet;
    size_t first_row, names, values, indexes;
    uint32_t first_index; /* some tables count the instances of a file from 0 */
};

static size_t find_column(const struct sheet *sheet, const char *const *titles) {
    size_t column = NO_COLUMN;
    for (; *titles && column == NO_COLUMN; titles++)
        column = sheet_column(sheet, *titles);
    return column;
}

static bool is_header(const struct sheet *sheet) {
    return find_column(sheet, name_titles) != NO_COLUMN &&
           find_column(sheet, value_titles) != NO_COLUMN;
}

static bool find_columns(struct optima *table, struct error *error) {
    struct sheet *sheet = &table->sheet;
    table->values = 1;
    table->indexes = NO_COLUMN;
    if (sheet->has_header) {
        table->first_row = 1;
        table->names = find_column(sheet, name_titles);
        table->values = find_column(sheet, value_titles);
        table->indexes = sheet_column(sheet, "index");
    }
    table->first_index = 1;
    for (size_t row = table->first_row; row < sheet->row_count; row++) {
        if (!sheet_check_row(sheet, row, error))
            return false;
        if (strcmp(sheet_cell(sheet, row, table->indexes), "0") == 0)
            table->first_index = 0;
        if (!sheet->has_header && *sheet_cell(sheet, row, 2) && sheet->separator != ' ')
            return FAIL_IN_ROW(sheet, row, error,
                               "with over two columns a header must name two: file and optimum");
    }
    sheet_learn_mark(sheet, table->values);
    return sheet->row_count > table->first_row ||
           FAIL(error, ERROR_INPUT, "%s:1: the table has no rows", sheet->source.name);
}

static bool ends_in_folders(const char *path, const char *end) {
    size_t extra = strlen(path) - strlen(end);
    return strlen(path) >= strlen(end) && strcmp(path + extra, end) == 0 &&
           (extra == 0 || path[extra - 1] == '/');
}

static bool is_stem(const char *stem, const char *name) {
    size_t length = strlen(stem);
    return length > 0 && strncasecmp(stem, name, length) == 0 &&
           (!name[length] || name + length == strrchr(name, '.'));
}

static enum match match_name(const char *listed, const char *file) {
    const char *theirs = base_name(listed), *ours = base_name(file);
    if (strrchr(theirs, '\\'))
        theirs = strrchr(theirs, '\\') + 1;
    if (strcmp(theirs, ours) != 0)
        return is_stem(theirs, ours) || is_stem(ours, theirs) ? MATCH_STEM : MATCH_NONE;
    bool same_folders = ends_in_folders(file, listed) || ends_in_folders(listed, file);
    return same_folders && theirs > listed && ours > file ? MATCH_PATH : MATCH_BASE_NAME;
}

/* A row with no index is about a file's first instance. */
static enum match match_row(const struct optima *table, size_t row, const struct subject *subject) {
    static const struct field index_field = {"index", .type = FIELD_COUNT};
    const char *cell = sheet_cell(&table->sheet, row, table->indexes);
    uint32_t index = 0;
    if (field_parse(&index_field, cell, 0, &index) ||
        (*cell ? index - table->first_index : 0) + 1 != max_u32(subject->index, 1))
        return MATCH_NONE;
    return match_name(csv_unguard(sheet_cell(&table->sheet, row, table->names)), subject->file);
}

static bool read_optimum(const struct optima *table, size_t row, const struct subject *subject,
                         int64_t *optimum, struct error *error) {
    static const struct field value_field = {"optimum", .type = FIELD_VALUE};
    const struct sheet *sheet = &table->sheet;
    char room[DECIMAL_TEXT_SIZE];
    const char *cell = sheet_cell(sheet, row, table->values);
    const char *text = sheet_number(sheet, cell, room);
    bool spills = sheet->has_header ? *sheet_cell(sheet, row, sheet->rows[0].cell_count) != '\0'
                                    : *sheet_cell(sheet, row, 2) != '\0';
    if (spills)
        return FAIL_IN_ROW(sheet, row, error, "the row has more cells than the table has columns");
    /* 12.345 is a decimal where values have such places, and the table is not a semicolon one. */
    if (!text && subject->places >= 3 && strchr(cell, '.') && sheet->separator != ';')
        text = cell;
    if (!text)
        return FAIL_IN_ROW(sheet, row, error,
                           "\"%s\" could be thousands or decimals; write thousands with no mark",
                           cell);
    const char *needed =
        field_parse(&value_field, strcmp(text, "-") == 0 ? "" : text, subject->places, optimum);
    return !needed ||
           FAIL_IN_ROW(sheet, row, error, "the optimum must be %s, not \"%.40s\"", needed, cell);
}

static bool look_up(const struct optima *table, const struct subject *subject, int64_t *optimum,
                    struct error *error) {
    enum match best = MATCH_STEM;
    for (size_t row = table->first_row; row < table->sheet.row_count; row++)
        best = (enum match)max_u32(best, match_row(table, row, subject));
    *optimum = NO_VALUE;
    for (size_t row = table->first_row; row < table->sheet.row_count; row++) {
        int64_t listed = NO_VALUE;
        if (match_row(table, row, subject) == best &&
            !read_optimum(table, row, subject, &listed, error))
            return false;
        if (listed != NO_VALUE && *optimum != NO_VALUE && listed != *optimum)
            return FAIL_IN_ROW(&table->sheet, row, error,
                               "a second, different optimum for %s; tell them apart by their "
                               "folders, or with a column named index",
                               subject->label);
        *optimum = min_i64(*optimum, listed);
    }
    return true;
}

bool optima_read(const char *path, struct study *study, const struct warnings *warnings,
                 struct error *error) {
    struct optima table = {0};
    bool ok = sheet_load(&table.sheet, path, LARGEST_TABLE, is_header, true, error) &&
              find_columns(&table, error);
    for (uint32_t i = 0; ok && i < study->subject_count; i++) {
        struct subject *subject = &study->subjects[i];
        int64_t optimum = NO_VALUE;
        ok = look_up(&table, subject, &optimum, error);
        if (optimum != NO_VALUE)
            subject->optimum = optimum;
        else if (ok)
            warn_user(warnings, "%s has no optimum for %s", path, subject->label);
    }
    sheet_free(&table.sheet);
    return ok;
}
