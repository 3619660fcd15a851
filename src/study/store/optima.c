#include "study/store/optima.h"

#include "io/csv_text.h"
#include "study/store/fields.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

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
    size_t names, values, indexes;
    uint32_t first_index; /* some tables count the instances of a file from 0 */
};

/* What the rows so far have for one instance. */
struct listed_optimum {
    enum match best;
    int64_t value;
};

static size_t find_column(const struct names *cells, const char *const *titles) {
    size_t column = NO_COLUMN;
    for (; *titles && column == NO_COLUMN; titles++)
        column = sheet_column(cells, *titles);
    return column;
}

static int judge_header(const struct rows *row, const void *context) {
    (void)context;
    return (find_column(&row->cells, name_titles) != NO_COLUMN) +
           (find_column(&row->cells, value_titles) != NO_COLUMN);
}

static bool find_columns(struct optima *table, struct error *error) {
    struct sheet *sheet = &table->sheet;
    const struct rows *row = &sheet->row;
    bool titled = sheet->titles.count > 0, empty = true;
    table->names = titled ? find_column(&sheet->titles, name_titles) : 0;
    table->values = titled ? find_column(&sheet->titles, value_titles) : 1;
    table->indexes = sheet_column(&sheet->titles, "index");
    table->first_index = 1;
    sheet_expect_numbers(sheet, table->values, "optimum");
    for (enum row_status status; (status = sheet_next(sheet, error)) != ROWS_OVER; empty = false) {
        if (status == ROW_BAD)
            return false;
        if (strcmp(row_cell(row, table->indexes), "0") == 0)
            table->first_index = 0;
        if (!titled && row_extent(row) > 2 && row->delimiter != ' ')
            return FAIL_IN_ROW(row, error,
                               "with over two columns a header must name two: file and optimum");
    }
    sheet_rewind(sheet);
    return !empty || FAIL(error, ERROR_INPUT, "%s:1: the table has no rows", row->source->name);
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
    const char *theirs = basename(listed), *ours = basename(file);
    if (strrchr(theirs, '\\'))
        theirs = strrchr(theirs, '\\') + 1;
    if (strcmp(theirs, ours) != 0)
        return is_stem(theirs, ours) || is_stem(ours, theirs) ? MATCH_STEM : MATCH_NONE;
    bool same_folders = ends_in_folders(file, listed) || ends_in_folders(listed, file);
    return same_folders && theirs > listed && ours > file ? MATCH_PATH : MATCH_BASE_NAME;
}

/* A row with no index is about a file's first instance. */
static enum match match_row(const struct optima *table, const struct study_instance *instance) {
    static const struct field index_field = {"index", .type = FIELD_COUNT};
    const char *cell = row_cell(&table->sheet.row, table->indexes);
    uint32_t index = 0;
    if (field_parse(&index_field, cell, 0, &index) ||
        (*cell ? index - table->first_index : 0) + 1 != max_u32(instance->index, 1))
        return MATCH_NONE;
    return match_name(csv_unguard(row_cell(&table->sheet.row, table->names)), instance->file);
}

static bool read_optimum(const struct optima *table, const struct study_instance *instance,
                         int64_t *optimum, struct error *error) {
    static const struct field value_field = {"optimum", .type = FIELD_VALUE};
    const struct rows *row = &table->sheet.row;
    if (row_extent(row) > max_u64(table->sheet.titles.count, 2))
        return FAIL_IN_ROW(row, error, "the row has more cells than the table has columns");
    int64_t listed;
    const char *cell = row_cell(row, table->values);
    const char *needed =
        field_parse(&value_field, strcmp(cell, "-") == 0 ? "" : cell, instance->places, &listed);
    if (needed)
        return FAIL_IN_ROW(row, error, "the optimum must be %s, not \"%.40s\"", needed, cell);
    if (listed != NO_VALUE && *optimum != NO_VALUE && listed != *optimum)
        return FAIL_IN_ROW(row, error,
                           "a second, different optimum for %s; tell them apart by their "
                           "folders, or with a column named index",
                           instance->label);
    *optimum = min_i64(*optimum, listed);
    return true;
}

static bool look_up(struct optima *table, const struct study *study, struct listed_optimum *found,
                    struct error *error) {
    for (uint32_t i = 0; i < study->instance_count; i++)
        found[i] = (struct listed_optimum){MATCH_STEM, NO_VALUE};
    while (sheet_next(&table->sheet, error) == ROW_READ)
        for (uint32_t i = 0; i < study->instance_count; i++)
            found[i].best =
                (enum match)max_u32(found[i].best, match_row(table, &study->instances[i]));
    sheet_rewind(&table->sheet);
    while (sheet_next(&table->sheet, error) == ROW_READ)
        for (uint32_t i = 0; i < study->instance_count; i++)
            if (match_row(table, &study->instances[i]) == found[i].best &&
                !read_optimum(table, &study->instances[i], &found[i].value, error))
                return false;
    return true;
}

bool optima_read(struct sheet_file file, struct study *study, const struct warnings *warnings,
                 struct error *error) {
    if (!file.path)
        return (!file.encoding && !file.mark) ||
               FAIL(error, ERROR_INPUT,
                    "--optima-encoding and --optima-decimal-mark need --optima");
    struct optima table;
    if (!sheet_open(&table.sheet, file.path,
                    (struct encoding){file.encoding, .option = "--optima-encoding"},
                    (struct sheet_choice){.warnings = warnings}, judge_header, NULL, error))
        return false;
    struct listed_optimum *found = calloc(study->instance_count + 1, sizeof *found);
    bool ok =
        (found || out_of_memory(error)) && find_columns(&table, error) &&
        sheet_decide_marks(&table.sheet, (struct mark_choice){file.mark, "--optima-decimal-mark"},
                           table.sheet.row.delimiter, warnings, error) &&
        look_up(&table, study, found, error);
    for (uint32_t i = 0; ok && i < study->instance_count; i++) {
        if (found[i].value != NO_VALUE)
            study->instances[i].optimum = found[i].value;
        else
            warn_user(warnings, "%s has no optimum for %s", file.path, study->instances[i].label);
    }
    free(found);
    sheet_close(&table.sheet);
    return ok;
}
