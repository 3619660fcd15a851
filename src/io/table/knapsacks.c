#include "io/table/knapsacks.h"

#include "io/load.h"
#include "io/rules/nearest.h"
#include "io/table/first_row.h"
#include "io/table/search.h"
#include "io/table/titles.h"

enum { JUDGED_CELLS = 16, MAX_KNAPSACK_COLUMNS = 1000 };

struct title_match {
    struct knapsack_table *table;
    const struct names *titles; /* the items' */
    struct reading *reading;
};

#define REFUSE(job, ...)                                                                 \
    FAIL_AT(&(job)->table->source, (job)->table->header.place.at, (job)->reading->error, \
            __VA_ARGS__)

/* The items' column that a title of the knapsacks' selects, and in `rival` one just as likely. */
static size_t selected_column(const struct title_match *job, const char *title, size_t *rival) {
    struct text_list typed = job->reading->options->weight_columns;
    *rival = NO_COLUMN;
    if (!*title || names_knapsacks(title))
        return NO_COLUMN;
    size_t column = find_title(job->titles, title, SAME_ROLE, rival);
    if (column == NO_COLUMN)
        column = find_title_without_unit(job->titles, title, rival);
    if (column == NO_COLUMN && means_capacity(title))
        column = column_named(job->titles, typed.count == 1 ? typed.at[0] : "weight", rival);
    return column;
}

static int judge_header(const struct rows *row, const void *job) {
    bool has_numbers = false;
    for (size_t column = 0, rival; column < min_u64(row->cells.count, JUDGED_CELLS); column++) {
        if (selected_column(job, row_cell(row, column), &rival) != NO_COLUMN)
            return IS_HEADER;
        has_numbers |= is_numeral(row_cell(row, column));
    }
    return !has_numbers;
}

static struct header_candidate search_source(const struct source *source,
                                             const struct title_match *job) {
    return search_header((struct header_search){source, judge_header, job, first_place(source, 1),
                                                SIZE_MAX, .tries_blanks = true});
}

static bool has_header(const struct source *first_rows, const void *job) {
    return search_source(first_rows, job).score >= IS_HEADER;
}

static bool refuse_header(const struct title_match *job) {
    return REFUSE(job,
                  "the knapsacks need a header, such as name,weight, whose titles are those of "
                  "the items' columns");
}

static bool refuse_title(const struct title_match *job, const char *title) {
    char hint[2 * NEAREST_SIZE];
    struct nearest nearest = nearest_among(job->titles, title);
    return REFUSE(job, "the items have no column \"%.40s\" for this capacity to limit%s", title,
                  nearest_hint(&nearest, hint));
}

static bool take_capacity(const struct title_match *job, size_t column, size_t weight,
                          size_t rival) {
    struct header *header = &job->table->header;
    const char *title = column_title(header, column);
    if (rival != NO_COLUMN)
        return REFUSE(job, "\"%.40s\" could limit the items' \"%.40s\" or \"%.40s\"; use one title",
                      title, name_at(job->titles, weight), name_at(job->titles, rival));
    for (uint32_t i = 0; i < header->weight_count; i++)
        if (job->table->weights[i] == weight)
            return REFUSE(job, "two columns limit the items' \"%.40s\"; keep one",
                          name_at(job->titles, weight));
    column_use_for(header, column, USE_WEIGHT);
    job->table->weights[header->weight_count++] = weight;
    return true;
}

static bool is_text(const char *cell) {
    return *cell && !is_numeral(cell) && !(*cell >= '0' && *cell <= '9');
}

/* By its title, or else the first that has text or that numbers the rows with no title. */
static size_t find_name_column(const struct title_match *job, const struct rows *first) {
    const struct header *header = &job->table->header;
    size_t rival, found = find_title(&header->cells, "name", SAME_ROLE, &rival);
    for (size_t column = 0; found == NO_COLUMN && column < header->cells.count; column++) {
        const char *title = column_title(header, column), *cell = row_cell(first, column);
        bool is_free = column == 0 || selected_column(job, title, &rival) == NO_COLUMN;
        if (names_knapsacks(title) || (is_free && is_text(cell)) || (!*title && *cell))
            found = column;
    }
    return found;
}

/* A column of numbers that limits nothing is probably misspelt, and so is refused. */
static bool assign_column(const struct title_match *job, size_t column, const char *first_cell) {
    const struct header *header = &job->table->header;
    const char *title = column_title(header, column);
    size_t rank, rival, weight = selected_column(job, title, &rival);
    if (title_role(title, &rank) == ROLE_QUANTITY)
        return REFUSE(job, "\"%.40s\" is no capacity; give each knapsack a row of its own", title);
    if (weight != NO_COLUMN)
        return take_capacity(job, column, weight, rival);
    if (!*title || names_knapsacks(title))
        return true;
    if (!is_text(first_cell))
        return is_numeral(title) && header->weight_count == 0 ? refuse_header(job)
                                                              : refuse_title(job, title);
    warn_user(job->reading->warnings, "%s: column \"%.40s\" limits nothing, and is left out",
              job->table->source.name, title);
    return true;
}

static bool assign_columns(const struct title_match *job, const struct rows *first) {
    struct header *header = &job->table->header;
    header->name_column = find_name_column(job, first);
    column_use_for(header, header->name_column, USE_NAME);
    for (size_t column = 0; column < header->cells.count; column++)
        if (column != header->name_column && !assign_column(job, column, row_cell(first, column)))
            return false;
    return header->weight_count > 0 || refuse_header(job);
}

static bool has_number(const struct rows *row) {
    for (size_t column = 0; column < row->cells.count; column++)
        if (is_numeral(row_cell(row, column)))
            return true;
    return false;
}

static bool find_columns(const struct title_match *job) {
    struct header *header = &job->table->header;
    struct reading *reading = job->reading;
    if (header->cells.count > MAX_KNAPSACK_COLUMNS)
        return REFUSE(job, "over the limit of %d columns", MAX_KNAPSACK_COLUMNS);
    if (!NEW_IN(&reading->arena, job->table->weights, header->cells.count))
        return out_of_memory(reading->error);
    struct rows first;
    enum row_status status;
    rows_open(&first, header->source, header->body, header->delimiter);
    while ((status = rows_next(&first, reading->error)) == ROW_READ && !has_number(&first))
        continue;
    bool ok = status != ROW_BAD &&
              (status == ROW_READ || REFUSE(job, "no row below the header has a capacity")) &&
              assign_columns(job, &first);
    rows_close(&first);
    return ok && header_list_columns(header, &reading->arena, reading->error);
}

bool knapsacks_read(struct knapsack_table *table, const struct names *titles,
                    struct reading *reading) {
    const struct input_options *options = reading->options;
    struct title_match job = {table, titles, reading};
    struct encoding encoding = {options->knapsacks_encoding, .option = "--knapsacks-encoding"};
    struct sheet_choice sheet = {
        options->knapsacks_sheet, "--knapsacks-sheet", reading->warnings, has_header, &job,
        options->knapsack_table,  options->cancelled};
    struct header *header = &table->header;
    if (!source_load_table(&table->source, options->knapsacks, encoding, &sheet, reading->error))
        return false;
    struct header_candidate found = search_source(&table->source, &job);
    *header = (struct header){&table->source,
                              .marks = {options->knapsacks_mark, "--knapsacks-decimal-mark"},
                              .totals = TOTALS_IF_SET_APART, .last_line = SIZE_MAX};
    return header_take_titles(header, found.place, found.delimiter, &reading->arena,
                              reading->error) &&
           find_columns(&job) && check_rows_above(header, reading) &&
           cells_read(&table->cells, header, reading) &&
           (table->cells.items > 0 || REFUSE(&job, "no row below the header has a capacity"));
}

void knapsacks_close(struct knapsack_table *table) {
    cells_free(&table->cells);
    names_free(&table->header.cells);
    source_free(&table->source);
}
