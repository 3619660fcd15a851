#include "io/read_vectors.h"

#include "core/arrays.h"
#include "core/decimal.h"
#include "io/json_document.h"
#include "io/output.h"
#include "io/table/titles.h"

struct vector_reader {
    struct vector_file wanted;
    struct vectors *vectors;
    size_t room;
    struct sheet sheet;
    size_t *columns; /* of each variable */
    struct column_marks marks;
};

static float *add_vector(struct vector_reader *reader, struct error *error) {
    struct vectors *vectors = reader->vectors;
    size_t variables = reader->wanted.variables;
    if (GROW(vectors->at, reader->room, (vectors->count + (size_t)1) * variables))
        return vectors->at + vectors->count++ * variables;
    out_of_memory(error);
    return NULL;
}

static bool read_solution(struct vector_reader *reader, json_object *solution,
                          struct error *fault) {
    const struct vector_file *wanted = &reader->wanted;
    float *vector = add_vector(reader, fault);
    if (!vector)
        return false;
    if (!json_object_is_type(solution, json_type_array) ||
        json_object_array_length(solution) != wanted->variables)
        return FAIL(fault, ERROR_INPUT, "it is no list of %u variables", wanted->variables);
    for (uint32_t at = 0; at < wanted->variables; at++) {
        json_object *number = json_object_array_get_idx(solution, at);
        if (!json_object_is_type(number, json_type_double) &&
            !json_object_is_type(number, json_type_int))
            return FAIL(fault, ERROR_INPUT, "x%u is not a number", at + 1);
        if (!wanted->check(wanted->context, at, json_object_get_double(number), fault))
            return false;
        vector[at] = (float)json_object_get_double(number);
    }
    return true;
}

static void note_run(json_object *document, struct recorded_run *recorded) {
    static const char *const names[] = {"inputs", "steps", "noise"};
    json_object *value, *problem = json_object_object_get(document, "problem");
    if (json_object_object_get_ex(document, "seed", &value) && value)
        snprintf(recorded->seed, sizeof recorded->seed, "%s", json_object_get_string(value));
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (json_object_object_get_ex(problem, names[i], &value) && value)
            snprintf(recorded->settings[i], sizeof recorded->settings[i], "%s=%s", names[i],
                     json_object_get_string(value));
}

static bool read_result(struct vector_reader *reader, struct error *error) {
    const char *path = reader->wanted.file.path;
    json_object *document, *solutions = NULL;
    struct error fault = {0};
    bool ok =
        json_document_load(&document, path, error) &&
        ((json_object_object_get_ex(document, "solutions", &solutions) &&
          json_object_is_type(solutions, json_type_array) &&
          json_object_array_length(solutions) > 0) ||
         FAIL(error, ERROR_INPUT, "%s: this is no result of pareto with its solutions", path));
    for (size_t i = 0; ok && i < json_object_array_length(solutions); i++)
        ok = read_solution(reader, json_object_array_get_idx(solutions, i), &fault) ||
             FAIL(error, fault.kind, "%s: solution %zu: %.800s", path, i + 1, fault.message);
    if (ok && reader->wanted.recorded)
        note_run(document, reader->wanted.recorded);
    json_object_put(document);
    return ok;
}

/* From 1, or 0 for any other title. */
static unsigned long variable_number(const char *title) {
    if ((*title != 'x' && *title != 'X') || !title[1] || title[1 + strspn(title + 1, "0123456789")])
        return 0;
    return strtoul(title + 1, NULL, 10);
}

static int judge_header(const struct rows *row, const void *context) {
    (void)context;
    for (size_t column = 0; column < row->cells.count; column++)
        if (variable_number(row_cell(row, column)) == 1)
            return IS_HEADER;
    return 0;
}

static bool find_columns(struct vector_reader *reader, struct error *error) {
    const struct sheet *sheet = &reader->sheet;
    uint32_t variables = reader->wanted.variables;
    size_t found = 0;
    for (uint32_t at = 0; at < variables; at++)
        reader->columns[at] = sheet->titles.count ? NO_COLUMN : at;
    for (size_t column = 0; column < sheet->titles.count; column++) {
        unsigned long number = variable_number(name_at(&sheet->titles, column));
        found += number > 0;
        if (number > 0 && number <= variables)
            reader->columns[number - 1] = column;
    }
    bool ok = sheet->titles.count == 0 || found == variables;
    for (uint32_t at = 0; at < variables; at++)
        ok &= reader->columns[at] != NO_COLUMN;
    return ok || FAIL_AT(&sheet->source, sheet->header.at, error,
                         "the problem needs the columns x1 to x%u, once each; this header has %zu "
                         "such titles",
                         variables, found);
}

/* A line of text may come before the first vector, and a comment anywhere. #N/A is a spreadsheet's
 * error, and #1 may be a label. */
static bool holds_vector(const struct vector_reader *reader, bool has_begun) {
    const struct rows *row = &reader->sheet.row;
    const char *first = row_cell(row, 0);
    size_t numbers = 0;
    if (*first == '#' && !stands_for_no_number(first))
        return first[1] && !blank_length(first + 1) && reader->columns[0] > 0 &&
               is_numeral(row_cell(row, reader->columns[0]));
    for (size_t column = 0; !has_begun && column < row->cells.count; column++) {
        const char *cell = row_cell(row, column);
        numbers += is_numeral(cell) || (*cell && stands_for_no_number(cell));
    }
    return has_begun || 2 * numbers > row_extent(row) ||
           (numbers > 0 && row_extent(row) >= reader->wanted.variables);
}

/* One mark serves all columns, as they hold numbers of one kind. */
static bool decide_mark(struct vector_reader *reader, const struct warnings *warnings,
                        struct error *error) {
    struct sheet *sheet = &reader->sheet;
    struct numeral numeral;
    bool has_begun = false;
    while (sheet_next(sheet, error) != ROWS_OVER) {
        if (!holds_vector(reader, has_begun))
            continue;
        has_begun = true;
        for (uint32_t at = 0; at < reader->wanted.variables; at++) {
            const char *cell = row_numeral(&sheet->row, reader->columns[at]);
            if (numeral_parse(cell, &numeral) &&
                !marks_observe(&reader->marks, &numeral, cell, &sheet->row, error))
                return false;
        }
    }
    sheet_rewind(sheet);
    /* Numbers between blanks were written by a program, and so 1.500 has decimals. */
    char custom = (char)(sheet->row.delimiter == ' ' ? ',' : sheet->row.delimiter);
    return marks_decide(&reader->marks, 1,
                        (struct mark_choice){reader->wanted.file.mark, "--decimal-mark"}, custom,
                        &sheet->source, warnings, error);
}

static bool read_cell(struct vector_reader *reader, uint32_t at, float *variable,
                      struct error *error) {
    struct rows *row = &reader->sheet.row;
    size_t column = reader->columns[at];
    struct numeral numeral;
    struct error fault;
    double value;
    if (!numeral_parse(row_numeral(row, column), &numeral))
        return FAIL_IN_ROW(row, error, "x%u is \"%.40s\", which is not a number", at + 1,
                           row_cell(row, column));
    char *cell = row->cells.text + row->cells.starts[column];
    *numeral_write(&numeral, reader->marks.mark, cell) = '\0';
    if (!scan_real(cell, &value))
        return FAIL_IN_ROW(row, error, "x%u is too large", at + 1);
    if (!reader->wanted.check(reader->wanted.context, at, value, &fault))
        return FAIL_IN_ROW(row, error, "%.200s", fault.message);
    *variable = (float)value;
    return true;
}

static bool read_row(struct vector_reader *reader, struct error *error) {
    const struct sheet *sheet = &reader->sheet;
    uint32_t variables = reader->wanted.variables;
    size_t extent = row_extent(&sheet->row);
    if (sheet->titles.count ? extent > sheet->titles.count : extent != variables)
        return FAIL_IN_ROW(&sheet->row, error, "this row has %zu value%s, for %u variables", extent,
                           extent == 1 ? "" : "s", variables);
    float *vector = add_vector(reader, error);
    bool ok = vector != NULL;
    for (uint32_t at = 0; ok && at < variables; at++)
        ok = read_cell(reader, at, &vector[at], error);
    return ok;
}

static bool read_table(struct vector_reader *reader, const struct warnings *warnings,
                       struct error *error) {
    struct sheet *sheet = &reader->sheet;
    struct sheet_file file = reader->wanted.file;
    if (!sheet_open(sheet, file.path, (struct encoding){file.encoding, .option = "--encoding"},
                    (struct sheet_choice){.warnings = warnings}, judge_header, NULL, error))
        return false;
    sheet->row.cuts_long_lines = false;
    bool ok = (NEW_ARRAY(reader->columns, reader->wanted.variables) || out_of_memory(error)) &&
              find_columns(reader, error) && decide_mark(reader, warnings, error);
    for (enum row_status status; ok && (status = sheet_next(sheet, error)) != ROWS_OVER;)
        ok = status == ROW_READ &&
             (!holds_vector(reader, reader->vectors->count > 0) || read_row(reader, error));
    ok = ok && (reader->vectors->count > 0 ||
                FAIL_AT(&sheet->source, sheet->source.text, error,
                        "the file holds no row of %u variables", reader->wanted.variables));
    free(reader->columns);
    sheet_close(sheet);
    return ok;
}

bool read_vectors(struct vector_file file, const struct warnings *warnings, struct vectors *vectors,
                  struct error *error) {
    struct vector_reader reader = {file, vectors, .marks.title = "the variables"};
    *vectors = (struct vectors){0};
    return has_extension(file.file.path, ".json") ? read_result(&reader, error)
                                                  : read_table(&reader, warnings, error);
}
