#include "io/table/first_row.h"

#include "io/table/numeral.h"
#include "io/table/search.h"
#include "io/table/titles.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_YEAR = 1900, LAST_YEAR = 2100 };

static long year_in(const char *cell) {
    long year = strlen(cell) == 4 && strspn(cell, "0123456789") == 4 ? strtol(cell, NULL, 10) : 0;
    return year >= FIRST_YEAR && year <= LAST_YEAR ? year : 0;
}

/* What the row has in all of its columns. */
struct row_contents {
    size_t numbers, years;
    bool has_known_title, years_run_on;
};

static struct row_contents contents_of(const struct rows *row) {
    struct row_contents contents = {0};
    for (size_t column = 0, rank; column < row->cells.count; column++) {
        const char *cell = row_cell(row, column);
        long year = year_in(cell);
        contents.numbers += is_numeral(cell);
        contents.years += year != 0;
        /* "pieces" is as likely to be an item's name. */
        contents.has_known_title |=
            title_role(cell, &rank) <= ROLE_NAME && !is_newer_quantity_title(cell);
        contents.years_run_on |= year && year_in(row_cell(row, column + 1)) == year + 1;
    }
    return contents;
}

/* What the row has in the columns of values and weights. */
struct chosen_cells {
    size_t count, by_place, numbers, words;
    bool by_word; /* some cell is plainly a title: a typed or known one that is no number */
};

static void examine_role(const struct rows *row, struct text_list typed, enum role role,
                         struct chosen_cells *chosen) {
    size_t unused;
    for (size_t column = 0; typed.count == 0 && column < row->cells.count; column++)
        chosen->by_word |= title_role(row_cell(row, column), &unused) == role;
    for (uint32_t i = 0; i < typed.count; i++, chosen->count++) {
        const char *cell = row_cell(row, column_named(&row->cells, typed.at[i], &unused));
        bool by_place = column_by_number(typed.at[i]) != NO_COLUMN, number = is_numeral(cell);
        bool has_unit = *cell >= '0' && *cell <= '9'; /* as in "12 kg" */
        chosen->by_place += by_place;
        chosen->numbers += number;
        chosen->words += !number && !has_unit && !stands_for_no_number(cell);
        chosen->by_word |= by_place ? title_role(cell, &unused) == role : !number && *cell;
    }
}

static bool refuse_no_header(const struct rows *row, struct error *error) {
    return FAIL_IN_ROW(
        row, error,
        "the table has no header; give its columns by their places, as in "
        "--value-column 1 --weight-column 2, or --header yes if this row holds titles");
}

bool first_row_judge(const struct column_request *request, const struct rows *row, bool *has_titles,
                     struct error *error) {
    const struct input_options *options = request->options;
    struct chosen_cells chosen = {0};
    examine_role(row, typed_values(request), ROLE_VALUE, &chosen);
    examine_role(row, typed_weights(request), ROLE_WEIGHT, &chosen);
    bool all_by_place = typed_values(request).count &&
                        (typed_weights(request).count || has_rules(options)) &&
                        chosen.by_place == chosen.count;
    *has_titles = options->header != HEADER_NO;
    if (options->header == HEADER_NO && !all_by_place)
        return FAIL(error, ERROR_INPUT,
                    "--header no needs --value-column and --weight-column, by their places");
    if (options->header != HEADER_AUTO || chosen.by_word)
        return true;
    struct row_contents contents = contents_of(row);
    bool only_years = contents.numbers > 0 && contents.years == contents.numbers;
    bool titled_by_years =
        only_years && (chosen.by_place ? contents.has_known_title && contents.years_run_on
                                       : contents.has_known_title || contents.years_run_on);
    if (titled_by_years || (chosen.count > 0 && chosen.words == chosen.count))
        return true;
    if (!all_by_place)
        return contents.numbers == 0 || refuse_no_header(row, error);
    if (contents.has_known_title && contents.numbers == 0)
        return true;
    *has_titles = false;
    bool is_item = chosen.numbers == chosen.count && !contents.has_known_title &&
                   !(only_years && contents.years_run_on);
    return is_item ||
           FAIL_IN_ROW(row, error,
                       "the row could hold titles or be an item; say which with --header "
                       "yes or --header no");
}

static uint32_t count_amounts(const struct header *header, const struct rows *row) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < header->amount_count; i++)
        count += is_numeral(row_cell(row, header->numeric[i]));
    return count;
}

/* A whole item, perhaps from a file with another delimiter that was joined to this one. */
static bool holds_item(const struct header *header, const struct source *source,
                       struct place place) {
    const char tried[] = {header->delimiter, '\t', ';', ',', '\0'};
    bool found = false;
    for (const char *delimiter = tried; *delimiter && !found; delimiter++) {
        struct rows row;
        struct error ignored;
        rows_open(&row, source, place, *delimiter);
        found = rows_next(&row, &ignored) == ROW_READ && row_extent(&row) <= header->cells.count &&
                count_amounts(header, &row) == header->amount_count &&
                summary_label(row_cell(&row, 0)) != SAYS_TOTAL;
        rows_close(&row);
    }
    return found;
}

bool check_rows_above(const struct header *header, const struct reading *reading) {
    const struct source *source = header->source;
    const char *doubtful = NULL, *skipped = NULL;
    struct rows rows;
    struct error ignored;
    rows_open(&rows, source, first_place(source, header->first_line), header->delimiter);
    while (!doubtful && rows.next.line < header->place.line) {
        bool broken = rows_next(&rows, &ignored) != ROW_READ;
        if (!broken && (row_is_decoration(&rows) || strncmp(rows.place.at, "# ", 2) == 0))
            continue;
        /* With no header to mark where the items begin, a damaged one may be above them. */
        if ((!header->has_titles && (broken || count_amounts(header, &rows) > 0)) ||
            holds_item(header, source, rows.place))
            doubtful = rows.place.at;
        skipped = skipped ? skipped : rows.place.at;
    }
    rows_close(&rows);
    if (doubtful && header->has_titles)
        return FAIL_AT(
            source, doubtful, reading->error,
            "the row looks like an item, but is above the header on line %zu; move the "
            "header up%s",
            header->place.line,
            source == reading->source ? ", or give --header yes to leave out all above it" : "");
    if (doubtful)
        return REFUSE_AT(
            reading, doubtful,
            "the row looks like an item with a cell missing or broken; mend it, or give "
            "--lines %zu- if the table begins there",
            header->place.line);
    if (skipped && !header->has_titles)
        warn_user(reading->warnings,
                  "%s:%zu: the rows above the first item, on line %zu, are left out", source->name,
                  source_line(source, skipped), header->place.line);
    return true;
}
