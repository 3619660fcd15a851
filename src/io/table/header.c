#include "io/table/header.h"

#include "io/table/first_row.h"
#include "io/table/numeral.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* How far down titles and notes may push the header. */
enum { SEARCHED_LINES = 1000, SEARCHED_BYTES = 1 << 18, ALL_ROLES = 2, CONFIRMED = 3 };

/* By enum delimiter. A row with several splits at the first that suits, so the comma, which is also
 * found in names and numbers, is tried last. */
static const char DELIMITERS[] = {0, ',', ';', '\t', '|', ' '}, TRIED_DELIMITERS[] = "\t;|,";

bool has_table_options(const struct input_options *options) {
    return options->value_columns.count || options->weight_columns.count || options->name_column ||
           options->quantity_column || options->lines || options->delimiter ||
           options->decimal_mark || options->header;
}

static bool parse_lines(const char *text, size_t *first, size_t *last, struct error *error) {
    *first = 1;
    *last = SIZE_MAX;
    if (!text)
        return true;
    char *end;
    *first = strtoul(text, &end, 10);
    bool sound = *text >= '1' && *text <= '9' && *end++ == '-';
    if (sound && *end >= '1' && *end <= '9')
        *last = strtoul(end, &end, 10);
    return (sound && !*end && *first <= *last) ||
           FAIL(error, ERROR_INPUT, "--lines needs FIRST-LAST or FIRST-, from 1, not \"%.40s\"",
                text);
}

/* Excel's way to declare the delimiter, which a spreadsheet may have quoted in turn. */
static char declared_delimiter(const char *text) {
    text += *text == '"';
    if (strncasecmp(text, "sep=", 4) != 0 || ends_line(text[4]) || (unsigned char)text[4] >= 0x80)
        return '\0';
    return text[4];
}

/* The row that is most like a header: the one that meets most roles, and of those the first. */
struct candidate {
    int roles;
    char delimiter;
    struct place place;
};

/* Prose has blanks too, so under such a header a row of numbers must soon follow, as wide as it. */
static bool columns_follow(const struct rows *header) {
    enum { SEARCHED_ROWS = 4 };
    struct rows rows;
    struct error ignored;
    bool has_number = false;
    rows_open(&rows, header->source, header->next, ' ');
    for (int i = 0; i < SEARCHED_ROWS && !has_number && rows_next(&rows, &ignored) == ROW_READ; i++)
        for (size_t column = 0; column < rows.cells.count; column++)
            has_number |= is_numeral(row_cell(&rows, column));
    bool as_wide = has_number && rows.cells.count == header->cells.count;
    rows_close(&rows);
    return as_wide;
}

/* Tells a header from a title that happens to list the same words. */
static bool rows_follow(const struct rows *rows) {
    const char *line = next_field(rows->next.at);
    if (rows->delimiter == ' ')
        return !*line || columns_follow(rows);
    return !*line || memchr(line, rows->delimiter, strcspn(line, "\r\n"));
}

static void search_with(const struct wishes *wishes, struct place from, size_t last_line,
                        char delimiter, struct candidate *best) {
    struct rows rows;
    struct error ignored;
    rows_open(&rows, wishes->source, from, delimiter);
    while (rows.next.line <= min_u64(last_line, from.line + SEARCHED_LINES) &&
           rows.next.at - from.at < SEARCHED_BYTES &&
           (best->roles < CONFIRMED || rows.next.line < best->place.line)) {
        enum row_status status = rows_next(&rows, &ignored);
        if (status == ROWS_OVER)
            break;
        if (delimiter == ' ' && *rows.place.at == '#' && blank_length(rows.place.at + 1) &&
            !rows_follow(&rows)) { /* numpy and gnuplot write the header as a comment */
            rows.next = (struct place){rows.place.at + 1, rows.place.line};
            continue;
        }
        int roles = status == ROW_READ ? roles_met(wishes, &rows) : -1;
        if (roles < ALL_ROLES && row_extent(&rows) < 2)
            continue;
        if (roles == ALL_ROLES && rows_follow(&rows))
            roles = CONFIRMED;
        if (roles > best->roles || (roles == best->roles && rows.place.line < best->place.line))
            *best = (struct candidate){roles, delimiter, rows.place};
        if (roles >= (delimiter == ' ' ? CONFIRMED : ALL_ROLES)) /* a later one would lose items */
            break;
    }
    rows_close(&rows);
}

static struct place first_place(const struct source *source, size_t first_line) {
    struct place from = {source->text, 1};
    while (*from.at && from.line < max_u64(first_line, declared_delimiter(source->text) ? 2 : 1))
        from = next_line(from);
    return from;
}

static struct candidate search(const struct wishes *wishes, struct place from, size_t last_line,
                               bool tries_blanks) {
    char declared = declared_delimiter(wishes->source->text);
    if (wishes->options->delimiter)
        declared = DELIMITERS[wishes->options->delimiter];
    struct candidate best = {-1, ',', from}, by_blanks = best;
    for (const char *tried = declared ? (char[]){declared, '\0'} : TRIED_DELIMITERS; *tried;
         tried++)
        search_with(wishes, from, last_line, *tried, &best);
    if (declared || !tries_blanks || best.roles >= ALL_ROLES)
        return best;
    search_with(wishes, from, last_line, ' ', &by_blanks);
    return by_blanks.roles == CONFIRMED || (best.roles < 1 && by_blanks.roles > best.roles)
               ? by_blanks
               : best;
}

static struct candidate glance(const struct source *source, const struct input_options *options,
                               bool tries_blanks) {
    size_t searched = min_u64(source->size, SEARCHED_BYTES / 16), numeric = 0;
    while (numeric < searched && (unsigned char)source->text[numeric] <= '9')
        numeric++;
    if (numeric == searched) /* no letters, and so no titles */
        return (struct candidate){.roles = -1};
    struct named_capacities capacities;
    struct error ignored;
    if (!capacities_parse(&capacities, options->capacity, &ignored))
        capacities.count = 0;
    struct candidate found = search(&(struct wishes){source, options, &capacities},
                                    first_place(source, 1), SIZE_MAX, tries_blanks);
    free(capacities.text);
    return found;
}

bool has_table_header(const struct source *source, const struct input_options *options) {
    return glance(source, options, false).roles >= ALL_ROLES;
}

bool has_blank_separated_header(const struct source *source, const struct input_options *options) {
    struct candidate found = glance(source, options, true);
    return found.delimiter == ' ' && found.roles > 0;
}

static bool number_columns(struct names *cells, size_t count, struct error *error) {
    bool ok = true;
    for (size_t column = 1; ok && column <= count; column++) {
        char title[32];
        int length = snprintf(title, sizeof title, "column %zu", column);
        ok = names_add(cells, title, (size_t)length, error);
    }
    return ok;
}

static bool take_header(const struct wishes *wishes, struct candidate found, struct header *header,
                        struct error *error) {
    struct rows rows;
    rows_open(&rows, wishes->source, found.place, found.delimiter);
    bool ok = rows_next(&rows, error) != ROW_BAD;
    header->delimiter = found.delimiter;
    header->place = found.place;
    header->body = rows.next;
    if (ok && found.roles < 0)
        ok = FAIL_AT(wishes->source, found.place.at, error,
                     "no header such as name,value,weight was found%s",
                     wishes->options->lines ? "; --lines must include it" : "");
    ok = ok && first_row_judge(wishes, &rows, &header->has_titles, error);
    if (ok && !header->has_titles) {
        header->body = found.place;
        ok = number_columns(&header->cells, rows.cells.count, error);
    } else {
        header->cells = rows.cells;
        rows.cells = (struct names){0};
    }
    rows_close(&rows);
    return ok;
}

/* With no title that says so, the names are a first column of text. */
static void guess_name_column(struct header *header, const struct source *source) {
    struct rows rows;
    struct error ignored;
    struct numeral numeral;
    rows_open(&rows, source, header->body, header->delimiter);
    while (rows_next(&rows, &ignored) == ROW_READ && row_extent(&rows) == 0)
        continue;
    size_t first = 0;
    while (first < header->cells.count && !*name_at(&header->cells, first) &&
           !*row_cell(&rows, first))
        first++;
    if (first < header->cells.count && !is_numeric(header, first) && *row_cell(&rows, first) &&
        !numeral_parse(row_cell(&rows, first), &numeral))
        header->name_column = first;
    rows_close(&rows);
}

bool header_find(struct header *header, const struct reading *reading,
                 const struct named_capacities *capacities, struct error *error) {
    struct wishes wishes = {reading->source, reading->options, capacities};
    size_t first_line;
    *header = (struct header){0};
    if (!parse_lines(reading->options->lines, &first_line, &header->last_line, error))
        return false;
    struct place from = first_place(reading->source, first_line);
    bool ok = take_header(&wishes, search(&wishes, from, header->last_line, true), header, error) &&
              roles_assign(&wishes, header, error) &&
              check_rows_above(reading, header, from, error);
    if (ok && header->name_column == NO_COLUMN && !reading->options->name_column)
        guess_name_column(header, reading->source);
    return ok;
}
