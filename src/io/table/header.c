#include "io/table/header.h"

#include "io/table/first_row.h"
#include "io/table/numeral.h"
#include "io/table/search.h"
#include "io/table/titles.h"

#include <stdio.h>
#include <stdlib.h>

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

static struct header_search search_for(const struct column_request *request, size_t first_line,
                                       size_t last_line, bool tries_blanks) {
    return (struct header_search){request->source,
                                  roles_met,
                                  request,
                                  first_place(request->source, first_line),
                                  last_line,
                                  DELIMITER_CHARACTERS[request->options->delimiter],
                                  .tries_blanks = tries_blanks};
}

static struct header_candidate search_file_start(const struct source *source,
                                                 const struct input_options *options,
                                                 bool tries_blanks) {
    size_t searched = min_u64(source->size, 1 << 14), numeric = 0;
    while (numeric < searched && (unsigned char)source->text[numeric] <= '9')
        numeric++;
    if (numeric == searched && !source->is_sheet) /* no letters, and so no titles */
        return (struct header_candidate){.score = -1};
    struct named_capacities capacities;
    struct arena arena = {0};
    struct error ignored;
    if (!capacities_parse(&capacities, options->capacity, &arena, &ignored))
        capacities.count = 0;
    struct column_request request = {source, options, .capacities = &capacities};
    struct header_candidate found = search_header(search_for(&request, 1, SIZE_MAX, tries_blanks));
    arena_free(&arena);
    return found;
}

bool has_table_header(const struct source *source, const struct input_options *options) {
    return search_file_start(source, options, false).score >= IS_HEADER;
}

bool has_blank_separated_header(const struct source *source, const struct input_options *options) {
    struct header_candidate found = search_file_start(source, options, true);
    return found.delimiter == ' ' && found.score > 0;
}

static bool number_columns(struct names *cells, struct error *error) {
    size_t count = cells->count;
    bool ok = true;
    names_free(cells);
    for (size_t column = 1; ok && column <= count; column++) {
        char title[32];
        int length = snprintf(title, sizeof title, "column %zu", column);
        ok = names_add(cells, title, (size_t)length, error);
    }
    return ok;
}

static bool take_header(const struct column_request *request, struct header_candidate found,
                        struct header *header, struct reading *reading) {
    struct error *error = reading->error;
    if (!header_take_titles(header, found.place, found.delimiter, &reading->arena, error))
        return false;
    if (found.score < 0)
        return REFUSE_AT(reading, found.place.at, "no header such as name,value,weight was found%s",
                         request->options->lines ? "; --lines must include it" : "");
    struct rows row = {request->source, .place = found.place, .cells = header->cells};
    if (!first_row_judge(request, &row, &header->has_titles, error))
        return false;
    if (!header->has_titles)
        header->body = found.place;
    return header->has_titles || number_columns(&header->cells, error);
}

/* With no title that says so, the names are a first column of text. */
static void guess_name_column(struct header *header) {
    struct rows rows;
    struct error ignored;
    rows_open(&rows, header->source, header->body, header->delimiter);
    while (rows_next(&rows, &ignored) == ROW_READ && row_extent(&rows) == 0)
        continue;
    size_t first = 0;
    while (first < header->cells.count && !*name_at(&header->cells, first) &&
           !*row_cell(&rows, first))
        first++;
    if (first < header->cells.count && !(header->uses[first] & ~(1U << USE_GROUP)) &&
        *row_cell(&rows, first) && !is_numeral(row_cell(&rows, first)))
        header->name_column = first;
    column_use_for(header, header->name_column, USE_NAME);
    rows_close(&rows);
}

static bool refers_to_items(const struct header *header, const struct input_options *options) {
    return options->pairs || header->link_columns[LINK_REQUIRES] != NO_COLUMN ||
           header->link_columns[LINK_EXCLUDES] != NO_COLUMN;
}

/* People write requirements and pairs with identifiers as often as with names. */
static void find_id_column(struct header *header) {
    size_t found = NO_COLUMN;
    for (size_t column = 0; column < header->cells.count; column++) {
        if (is_used(header, column) || !is_identifier_title(column_title(header, column)))
            continue;
        if (found != NO_COLUMN)
            return; /* a cell could mean either */
        found = column;
    }
    *(header->name_column == NO_COLUMN ? &header->name_column : &header->id_column) = found;
    column_use_for(header, found, USE_NAME);
}

bool header_find(struct header *header, const struct column_request *request,
                 struct reading *reading) {
    const struct input_options *options = reading->options;
    *header = (struct header){reading->source,
                              {options->decimal_mark, "--decimal-mark"},
                              .totals = options->lines ? TOTALS_NOWHERE : TOTALS_ANYWHERE};
    if (reading->source->has_only_rows)
        header->totals = TOTALS_IF_SET_APART;
    if (!parse_lines(options->lines, &header->first_line, &header->last_line, reading->error))
        return false;
    struct header_search search = search_for(
        request, header->first_line, reading->source->has_only_rows ? 1 : header->last_line, true);
    return take_header(request, search_header(search), header, reading);
}

bool header_settle(struct header *header, struct reading *reading) {
    const struct input_options *options = reading->options;
    if (header->name_column == NO_COLUMN && !options->name_column)
        guess_name_column(header);
    if (!options->name_column && refers_to_items(header, options))
        find_id_column(header);
    header->doubts_row_numbers =
        options->pairs && !options->name_column && header->name_column == NO_COLUMN;
    return header_list_columns(header, &reading->arena, reading->error) &&
           (options->header == HEADER_YES || check_rows_above(header, reading));
}
