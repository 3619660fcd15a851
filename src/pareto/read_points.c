#include "core/decimal.h"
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

struct line {
    const char *begin;
    size_t cells, numbers; /* the latter before any cell that is none */
    const char *stranger;  /* that cell */
    bool has_number;
    double point[MAX_OBJECTIVES];
};

static const char *cell_end(const char *at, char separator) {
    while (!ends_line(*at) && *at != separator && !(separator == ' ' && blank_length(at)))
        at++;
    return at;
}

/* A decimal comma then leaves a cell that is no number, and so is never misread. */
static char separator_of(const char *line) {
    const char *first = line + strcspn(line, ",;\r\n");
    return *(ends_line(*first) ? " " : first);
}

static struct line take_line(const char **cursor) {
    struct line line = {.begin = *cursor};
    const char *at = *cursor;
    char separator = separator_of(at);
    for (const char *end; !ends_line(*at); at = skip_blanks(end + (*end == separator))) {
        if ((end = cell_end(at, separator)) == at)
            continue;
        double number;
        const char *past = scan_real(at + (*at == '"'), &number);
        bool is_number = past && skip_blanks(past + (*at == '"' && *past == '"')) >= end;
        line.has_number |= is_number;
        if (!is_number && !line.stranger)
            line.stranger = at;
        if (!line.stranger && line.numbers < MAX_OBJECTIVES)
            line.point[line.numbers] = number;
        line.numbers += !line.stranger;
        line.cells++;
    }
    *cursor = next_field(at);
    return line;
}

static bool check_line(const struct source *source, const struct line *line, uint32_t objectives,
                       size_t header_cells, struct error *error) {
    if (line->stranger && line->numbers < objectives)
        return FAIL_AT(source, line->begin, error,
                       "\"%.*s\" is not a number; write decimals with a point",
                       shown_length(line->stranger), line->stranger);
    bool named_extras = line->numbers >= objectives && line->cells <= header_cells;
    return line->cells == objectives || named_extras ||
           FAIL_AT(source, line->begin, error, "this point has %zu values, for %u objectives",
                   line->cells, objectives);
}

/* The last column of a front that mochila wrote is "items", or its first variable is "x1". */
static size_t cells_under(const struct line *header, uint32_t objectives) {
    const char *at = header->begin;
    for (uint32_t k = 0; k < objectives && !ends_line(*at); k++) {
        at = cell_end(at, separator_of(header->begin));
        at = skip_blanks(at + !ends_line(*at));
    }
    at += *at == '"';
    return strncmp(at, "items", 5) == 0 || strncmp(at, "x1", 2) == 0 ? SIZE_MAX : 0;
}

bool parse_points(const struct source *source, uint32_t objectives, struct points *points,
                  struct error *error) {
    size_t lines = 1, header_cells = 0;
    for (const char *at = source->text; *at; at++)
        lines += ends_line(*at) && !ends_line(at[1]);
    if (!points_create(points, lines, objectives, error))
        return false;
    points->count = 0;
    for (const char *at = next_field(source->text); *at;) {
        struct line line = take_line(&at);
        const char *first = line.begin + (*line.begin == '"');
        bool is_text = points->count == 0 && line.numbers == 0 &&
                       !strchr("0123456789+-.", *first) &&
                       !(line.has_number && line.cells == objectives);
        if (is_text && line.cells > 0)
            header_cells = cells_under(&line, objectives);
        if (is_text || line.cells == 0 || *first == '#')
            continue;
        if (!check_line(source, &line, objectives, header_cells, error))
            return false;
        memcpy(point_at(points, points->count++), line.point, objectives * sizeof(double));
    }
    return points->count > 0 || FAIL_AT(source, source->text, error, "the file holds no point");
}
