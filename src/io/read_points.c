#include "io/read_points.h"

#include "core/arrays.h"
#include "core/decimal.h"
#include "io/table/titles.h"

struct point_reader {
    const char *const *titles;
    struct points *points;
    size_t room, columns[MAX_SHEET_NUMBERS];
    struct sheet sheet;
};

static size_t objective_column(const struct point_reader *reader, const struct names *cells,
                               uint32_t k) {
    size_t rival;
    return find_title(cells, reader->titles[k], SAME_BUT_FOR_CASE, &rival);
}

static int judge_header(const struct rows *row, const void *context) {
    const struct point_reader *reader = context;
    for (uint32_t k = 0; k < reader->points->objectives; k++)
        if (objective_column(reader, &row->cells, k) == NO_COLUMN)
            return 0;
    return IS_HEADER;
}

/* With only some of the titles the columns go by their order, so those must be in their places. */
static bool check_order(const struct point_reader *reader, struct error *error) {
    const struct rows *row = &reader->sheet.row;
    bool may_be_header = reader->sheet.titles.count == 0 && *row->place.at != '#' &&
                         row_extent(row) == reader->points->objectives;
    for (uint32_t k = 0; may_be_header && k < reader->points->objectives; k++) {
        size_t column = objective_column(reader, &row->cells, k);
        if (column != k && column != NO_COLUMN)
            return FAIL_IN_ROW(
                row, error,
                "\"%.40s\" is objective %u; put the columns in that order, or name every one",
                reader->titles[k], k + 1);
    }
    return true;
}

/* Tells a point, even one with a bad value, from a line of text. */
static bool holds_point(const struct point_reader *reader) {
    const struct rows *row = &reader->sheet.row;
    const char *first = row_cell(row, 0);
    size_t numbers = 0;
    for (size_t column = 0; column < row->cells.count; column++)
        numbers += is_numeral(row_cell(row, column));
    bool titled = reader->sheet.titles.count > 0;
    bool as_wide = titled || row_extent(row) == reader->points->objectives;
    bool missing = *first && stands_for_no_number(first) && !is_unit(first);
    if (*first != '#')
        return reader->points->count > 0 || decimal_scan(first, &(struct decimal){0}) ||
               (as_wide && (missing || numbers > 0));
    /* #N/A is a spreadsheet's error, and #1 may be a label. Otherwise a point is commented out. */
    bool is_value = false;
    for (uint32_t k = 0; k < reader->points->objectives; k++)
        is_value |= reader->columns[k] == 0;
    return first[1] && !blank_length(first + 1) && !(is_value && is_numeral(first + 1)) &&
           (missing || (as_wide && numbers > 0));
}

static bool read_point(struct point_reader *reader, struct error *error) {
    const struct rows *row = &reader->sheet.row;
    struct points *points = reader->points;
    bool titled = reader->sheet.titles.count > 0;
    if (titled && summary_label(row_cell(row, 0)) == SAYS_TOTAL)
        return FAIL_IN_ROW(row, error,
                           "the row \"%.40s\" sums up others, and is no point; delete it",
                           row_cell(row, 0));
    if (!GROW(points->at, reader->room, (points->count + 1) * points->objectives))
        return out_of_memory(error);
    double *point = point_at(points, points->count++);
    size_t values = titled ? points->objectives : max_u64(row_extent(row), points->objectives);
    for (uint32_t k = 0; k < points->objectives; k++) {
        const char *cell = row_cell(row, reader->columns[k]), *end = scan_real(cell, &point[k]);
        if (*cell && (!end || *end))
            return FAIL_IN_ROW(row, error, "\"%.40s\" is %s", cell,
                               is_numeral(cell) ? "too large" : "not a number");
        values -= !*cell;
    }
    return values == points->objectives ||
           FAIL_IN_ROW(row, error, "this point has %zu value%s, for %u objectives", values,
                       values == 1 ? "" : "s", points->objectives);
}

bool read_points(struct sheet_file file, uint32_t objectives, const char *const *titles,
                 const struct warnings *warnings, struct points *points, struct error *error) {
    struct point_reader reader = {titles, .points = points};
    struct sheet *sheet = &reader.sheet;
    *points = (struct points){.objectives = objectives};
    if (!sheet_open(sheet, file.path,
                    (struct encoding){file.encoding, .option = "--reference-encoding"},
                    (struct sheet_choice){.warnings = warnings}, judge_header, &reader, error))
        return false;
    for (uint32_t k = 0; k < objectives; k++) {
        reader.columns[k] = sheet->titles.count ? objective_column(&reader, &sheet->titles, k) : k;
        sheet_expect_numbers(sheet, reader.columns[k], titles[k]);
    }
    /* Points between blanks were written by a program, and so 1.500 has decimals. */
    char custom = (char)(sheet->row.delimiter == ' ' ? ',' : sheet->row.delimiter);
    bool ok = sheet_decide_marks(sheet, (struct mark_choice){file.mark, "--reference-decimal-mark"},
                                 custom, warnings, error);
    for (enum row_status status; ok && (status = sheet_next(sheet, error)) != ROWS_OVER;)
        ok = status == ROW_READ &&
             (holds_point(&reader) ? read_point(&reader, error) : check_order(&reader, error));
    ok = ok && (points->count > 0 ||
                FAIL_AT(&sheet->source, sheet->source.text, error, "the file holds no point"));
    sheet_close(sheet);
    return ok;
}
