#include "core/decimal.h"
#include "io/csv_text.h"
#include "io/table/marks.h"
#include "io/table/titles.h"
#include "pareto/read.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Through digits and an exponent, so that no locale has a say. */
const char *scan_real(const char *text, double *number) {
    struct decimal decimal;
    const char *end = decimal_scan(text, &decimal);
    if (!end)
        return NULL;
    char plain[64];
    const uint64_t half = 10000000000000000000U;
    snprintf(plain, sizeof plain, "%s%llu%019llue%d", decimal.negative ? "-" : "",
             (unsigned long long)(decimal.digits / half),
             (unsigned long long)(decimal.digits % half), decimal.exponent);
    *number = strtod(plain, NULL);
    return fabs(*number) < 1e100 ? end : NULL;
}

void rename_option(struct error *error, const char *shared, const char *own) {
    for (size_t from = 0; strstr(error->message + from, shared);) {
        struct error old = *error;
        const char *at = strstr(old.message + from, shared);
        error_set(error, old.kind, "%.*s%s%s", (int)(at - old.message), old.message, own,
                  at + strlen(shared));
        from = min_u64((size_t)(at - old.message) + strlen(own), strlen(error->message));
    }
}

/* The comma, which numbers hold too, comes after the others. */
static const char DELIMITERS[] = ";|\t, ";

/* The file is gone through twice, as what 1,234 means is known only when all cells have been seen.
 */
struct point_reader {
    struct source *source;
    const char *const *titles;
    struct points *points;
    bool titled, marks_known;
    struct header header; /* with titles, `numeric` has the column of each objective */
    struct evidence evidence[MAX_OBJECTIVES];
    enum decimal_mark marks[MAX_OBJECTIVES];
};

static const char *find_unquoted(const char *at, char delimiter) {
    for (bool quoted = false; !ends_line(*at); at++) {
        if (*at == delimiter && !quoted)
            return at;
        quoted ^= *at == '"';
    }
    return NULL;
}

/* A tab after a comma is only padding. */
static char delimiter_of(const char *line) {
    const char *tried = DELIMITERS, *at;
    while (*tried != ' ' &&
           (!(at = find_unquoted(line, *tried)) ||
            (*tried == '\t' && (at == line || at[-1] == ',' || ends_line(*skip_blanks(at))))))
        tried++;
    return *tried;
}

static enum likeness likeness_to(const char *cell, const char *title) {
    enum likeness likeness = title_likeness(csv_unguard(cell), title);
    return likeness >= SAME_BUT_FOR_CASE ? likeness : UNLIKE;
}

static bool find_titles(struct point_reader *reader, const struct rows *row) {
    for (uint32_t k = 0; k < reader->points->objectives; k++) {
        enum likeness best = UNLIKE;
        for (size_t column = 0; column < row->cells.count; column++) {
            enum likeness likeness = likeness_to(row_cell(row, column), reader->titles[k]);
            if (likeness > best)
                best = likeness, reader->header.numeric[k] = column;
        }
        if (best == UNLIKE)
            return false;
    }
    return true;
}

/* numpy and gnuplot write the header as a comment. */
static bool read_header(struct point_reader *reader, struct place place) {
    if (*place.at == '#' && blank_length(place.at + 1))
        place.at = skip_blanks(place.at + 1);
    for (const char *tried = DELIMITERS; *tried && !reader->titled; tried++) {
        struct rows row;
        struct error ignored;
        rows_open(&row, reader->source, place, reader->header.delimiter = *tried);
        reader->titled = rows_next(&row, &ignored) == ROW_READ && find_titles(reader, &row);
        rows_close(&row);
    }
    return reader->titled;
}

/* Without every title the columns go by their order, which a title out of place belies. */
static bool check_order(const struct point_reader *reader, const struct rows *row,
                        struct error *error) {
    uint32_t objectives = reader->points->objectives;
    if (reader->titled || *row->place.at == '#' || row_extent(row) != objectives)
        return true;
    for (uint32_t column = 0; column < objectives; column++)
        for (uint32_t k = 0; k < objectives; k++)
            if (k != column && likeness_to(row_cell(row, column), reader->titles[k]))
                return FAIL_AT(
                    reader->source, row->place.at, error,
                    "\"%.40s\" is objective %u; put the columns in that order, or name every one",
                    reader->titles[k], k + 1);
    return true;
}

/* A row that could be a point with a bad first value is no title and no comment. A spreadsheet's
 * errors, such as #N/A, begin as comments do. */
static bool holds_point(const struct point_reader *reader, const struct rows *row) {
    const char *first = row_cell(row, 0);
    uint32_t cells = 0, numbers = 0;
    for (size_t column = 0; column < row->cells.count; column++) {
        cells += *row_cell(row, column) != '\0';
        numbers += is_numeral(row_cell(row, column));
    }
    bool as_wide = reader->titled ? cells > 1 : cells == reader->points->objectives;
    bool missing = *first && stands_for_no_number(first) && !is_unit(first);
    if (row_is_decoration(row))
        return false;
    if (*row->place.at == '#') /* a point may be commented out */
        return (missing && (cells > 1 || !strchr(first, ' '))) ||
               (as_wide && numbers > 0 && (reader->titled || numbers + 1 == cells) &&
                (!is_numeral(first + 1) || (reader->titled && !is_numeric(&reader->header, 0))));
    return reader->points->count > 0 || decimal_scan(first, &(struct decimal){0}) ||
           (as_wide && missing) || (numbers > 0 && (as_wide || reader->titled || !*first));
}

static bool read_cell(struct point_reader *reader, const struct rows *row, const char *cell,
                      uint32_t k, struct error *error) {
    struct numeral numeral;
    char plain[400];
    if (strlen(cell) >= sizeof plain - 2 || !numeral_parse(cell, &numeral))
        return FAIL_AT(reader->source, row->place.at, error, "\"%.40s\" is not a number", cell);
    if (!reader->marks_known)
        return evidence_add(&reader->evidence[k], &numeral, cell, row->place.at) ||
               FAIL_AT(reader->source, row->place.at, error,
                       "\"%.40s\" is not in the currency of the cells above it", cell);
    *numeral_write(&numeral, reader->marks[k], plain) = '\0';
    return scan_real(plain, &point_at(reader->points, reader->points->count)[k]) ||
           FAIL_AT(reader->source, row->place.at, error, "\"%.40s\" is too large", cell);
}

static bool read_point(struct point_reader *reader, const struct rows *row, struct error *error) {
    uint32_t objectives = reader->points->objectives;
    size_t values = 0;
    if (reader->titled && summary_label(row_cell(row, 0)) == SAYS_TOTAL)
        return FAIL_AT(reader->source, row->place.at, error,
                       "the row \"%.40s\" sums up others, and is no point; delete it",
                       row_cell(row, 0));
    for (size_t i = 0; i < (reader->titled ? objectives : row->cells.count); i++) {
        const char *cell = row_cell(row, reader->titled ? reader->header.numeric[i] : i);
        if (*cell && values < objectives && !read_cell(reader, row, cell, (uint32_t)values, error))
            return false;
        values += *cell != '\0';
    }
    if (!reader->titled && (reader->points->count == 0 || row->delimiter != ' '))
        reader->header.delimiter = row->delimiter;
    reader->points->count++;
    return values == objectives || FAIL_AT(reader->source, row->place.at, error,
                                           "this point has %zu value%s, for %u objectives", values,
                                           values == 1 ? "" : "s", objectives);
}

/* Moves `place` to the next row. */
static bool read_row(struct point_reader *reader, struct place *place, struct error *error) {
    struct place start = {skip_blanks(place->at), place->line};
    bool seeks_header = reader->points->count == 0 && !reader->titled;
    bool is_remark = *start.at == '#' && ends_field(start.at + 1);
    if (ends_line(*start.at) || (seeks_header && read_header(reader, *place)) || is_remark) {
        *place = next_line(*place);
        return true;
    }
    if (reader->titled && *start.at != '#')
        start = *place; /* which may be an empty cell before a tab */
    struct rows row;
    rows_open(&row, reader->source, start,
              (char)(reader->titled ? reader->header.delimiter : delimiter_of(start.at)));
    bool ok = rows_next(&row, error) == ROW_READ
                  ? (holds_point(reader, &row) ? read_point(reader, &row, error)
                                               : check_order(reader, &row, error))
                  : *start.at == '#';
    *place = row.next;
    rows_close(&row);
    return ok;
}

static bool read_rows(struct point_reader *reader, struct error *error) {
    bool ok = true;
    reader->titled = false;
    reader->points->count = 0;
    for (struct place place = {reader->source->text, 1}; ok && *place.at;)
        ok = read_row(reader, &place, error);
    return ok && (reader->points->count > 0 ||
                  FAIL_AT(reader->source, reader->source->text, error, "the file holds no point"));
}

/* Between blanks, numbers are a program's, which writes points as it does between commas. */
static bool decide_marks(struct point_reader *reader, enum decimal_mark given,
                         struct error *error) {
    struct header header = {reader->header.delimiter, .numeric_count = reader->points->objectives};
    bool ok = true;
    if (header.delimiter == ' ')
        header.delimiter = ',';
    for (uint32_t k = 0; ok && k < header.numeric_count; k++) {
        header.numeric[k] = k;
        ok = names_add(&header.cells, reader->titles[k], strlen(reader->titles[k]), error);
    }
    struct reading reading = {reader->source, &(struct input_options){.decimal_mark = given},
                              .warnings = &(struct warnings){0}};
    ok = ok && marks_decide(&reading, &header, reader->evidence, NULL, reader->marks, error);
    if (!ok)
        rename_option(error, "--decimal-mark", "--reference-decimal-mark");
    names_free(&header.cells);
    return reader->marks_known = ok;
}

/* In a CSV that `pareto` wrote, a million items or variables can follow the objectives, and pass
 * the limit of a row. Such a line is ended after its first cells. */
static void shorten_lines(struct source *source, uint32_t cells) {
    char *out = source->text;
    for (const char *line = source->text; *line;) {
        size_t length = strcspn(line, "\r\n"), kept = length;
        const char *comma = length > MAX_ROW_BYTES ? find_unquoted(line, ',') : NULL;
        for (uint32_t i = 1; comma && i < cells; i++)
            comma = find_unquoted(comma + 1, ',');
        if (comma)
            kept = (size_t)(comma - line);
        memmove(out, line, kept);
        out += kept;
        line += length;
        if (*line)
            *out++ = *line++;
    }
    *out = '\0';
    source->size = (size_t)(out - source->text);
}

bool parse_points(struct source *source, uint32_t objectives, const char *const *titles,
                  enum decimal_mark mark, struct points *points, struct error *error) {
    struct point_reader reader = {source, titles, .points = points,
                                  .header.numeric_count = objectives};
    *points = (struct points){.objectives = objectives};
    shorten_lines(source, objectives + 1);
    return read_rows(&reader, error) && decide_marks(&reader, mark, error) &&
           points_create(points, points->count, objectives, error) && read_rows(&reader, error);
}
