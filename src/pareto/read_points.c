#include "core/decimal.h"
#include "pareto/read.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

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

struct cell {
    const char *text; /* without its quotes and blanks */
    int length;
};

struct cell_cursor {
    const char *at;
    char separator;
};

/* A decimal comma leaves a cell that is no number, and so is never misread. */
static struct cell_cursor cells_of(const char *line) {
    const char *first = line + strcspn(line, ",;\r\n");
    return (struct cell_cursor){line, *(ends_line(*first) ? " " : first)};
}

static bool next_cell(struct cell_cursor *cursor, struct cell *cell) {
    const char *at = cursor->at, *end = at;
    if (ends_line(*at))
        return false;
    for (bool quoted = false; !ends_line(*at); at += max_u64(blank_length(at), 1)) {
        if (!quoted && (cursor->separator == ' ' ? blank_length(at) > 0 : *at == cursor->separator))
            break;
        quoted ^= *at == '"';
        end = blank_length(at) ? end : at + 1;
    }
    int quotes = end - cursor->at >= 2 && *cursor->at == '"' && end[-1] == '"';
    *cell = (struct cell){cursor->at + quotes, (int)min_i64(end - cursor->at - 2 * quotes, 1000)};
    cursor->at = skip_blanks(at + (*at == cursor->separator));
    return true;
}

static bool cell_number(struct cell cell, double *number) {
    return scan_real(cell.text, number) == cell.text + cell.length;
}

struct point_reader {
    const struct source *source;
    const char *const *titles;
    struct points *points;
    bool titled; /* a header has named the column of each objective */
    size_t columns[MAX_OBJECTIVES];
};

/* A title that looks like a formula was written with an apostrophe before it. */
static bool is_titled(struct cell cell, const char *title) {
    int guard = cell.length > 0 && *cell.text == '\'' && *title != '\'';
    return strlen(title) == (size_t)(cell.length - guard) &&
           strncasecmp(cell.text + guard, title, strlen(title)) == 0;
}

static bool read_header(struct point_reader *reader, const char *line) {
    for (uint32_t k = 0; k < reader->points->objectives; k++) {
        struct cell_cursor cursor = cells_of(line);
        struct cell cell;
        for (reader->columns[k] = 0;; reader->columns[k]++) {
            if (!next_cell(&cursor, &cell))
                return false;
            if (is_titled(cell, reader->titles[k]))
                break;
        }
    }
    return true;
}

/* Without every title the columns go by their order, which a title out of place belies. */
static bool check_order(const struct point_reader *reader, const char *line, struct error *error) {
    uint32_t objectives = reader->points->objectives, column = 0, misplaced = objectives;
    struct cell_cursor cursor = cells_of(line);
    for (struct cell cell; next_cell(&cursor, &cell); column++)
        for (uint32_t k = 0; k < objectives; k++)
            if (k != column && is_titled(cell, reader->titles[k]))
                misplaced = k;
    return reader->titled || *line == '#' || column != objectives || misplaced == objectives ||
           FAIL_AT(reader->source, line, error,
                   "\"%.40s\" is objective %u; put the columns in that order, or name every one",
                   reader->titles[misplaced], misplaced + 1);
}

/* Before the first point, a line that starts with a word is a title or a header, unless it could
 * be a point with a bad first value. */
static bool holds_point(const struct point_reader *reader, const char *line) {
    struct cell_cursor cursor = cells_of(line);
    uint32_t cells = 0, numbers = 0;
    double number;
    for (struct cell cell; next_cell(&cursor, &cell); cells += cell.length > 0)
        numbers += cell_number(cell, &number);
    if (cells == 0 || *line == '#')
        return false;
    return reader->points->count > 0 || decimal_scan(line + (*line == '"'), &(struct decimal){0}) ||
           (numbers > 0 && (reader->titled || cells == reader->points->objectives));
}

static bool read_point(struct point_reader *reader, const char *line, struct error *error) {
    uint32_t objectives = reader->points->objectives;
    double *point = point_at(reader->points, reader->points->count++);
    struct cell_cursor cursor = cells_of(line);
    struct cell cell;
    size_t values = 0;
    for (size_t column = 0; next_cell(&cursor, &cell); column++) {
        size_t k = reader->titled ? 0 : values;
        while (reader->titled && k < objectives && reader->columns[k] != column)
            k++;
        if (cell.length == 0 || (reader->titled && k == objectives))
            continue;
        values++;
        if (k < objectives && !cell_number(cell, &point[k]))
            return FAIL_AT(reader->source, line, error,
                           "\"%.*s\" is not a number; write decimals with a point",
                           (int)min_i64(cell.length, 40), cell.text);
    }
    return values == objectives ||
           FAIL_AT(reader->source, line, error, "this point has %zu value%s, for %u objectives",
                   values, values == 1 ? "" : "s", objectives);
}

bool parse_points(const struct source *source, uint32_t objectives, const char *const *titles,
                  struct points *points, struct error *error) {
    size_t lines = 1;
    for (const char *at = source->text; *at; at++)
        lines += ends_line(*at) && !ends_line(at[1]);
    if (!points_create(points, lines, objectives, error))
        return false;
    points->count = 0;
    struct point_reader reader = {source, titles, .points = points};
    for (const char *line = next_field(source->text); *line; split_line(&line, NULL, 0)) {
        if (points->count == 0 && !reader.titled && (reader.titled = read_header(&reader, line)))
            continue;
        if (!(holds_point(&reader, line) ? read_point(&reader, line, error)
                                         : check_order(&reader, line, error)))
            return false;
    }
    return points->count > 0 || FAIL_AT(source, source->text, error, "the file holds no point");
}
