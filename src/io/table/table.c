/* Tables: the second pass, from staged cells to an instance. docs/tables.md is the manual. */
#include "io/scaling.h"
#include "io/table/header.h"
#include "io/table/titles.h"
#include "io/table/totals.h"

#include <string.h>

struct item_table {
    struct reading *reading;
    struct header header;
    struct staging staging;

    const char *cells[MAX_NUMERIC_COLUMNS]; /* of the row at hand; NULL where empty */
    size_t items;
    struct running_totals totals;
};

/* --capacity has a point for decimals, but beside a table with decimal commas 20.000 probably means
 * thousands. */
static bool check_capacity(const char *capacity, enum decimal_mark mark, struct error *error) {
    size_t whole = strspn(capacity, "0123456789"), length = strcspn(capacity, ",");
    bool doubtful = mark == MARK_COMMA && *capacity != '0' && whole >= 1 && whole <= 3 &&
                    capacity[whole] == '.' && length == whole + 4 && capacity[length - 1] == '0';
    return !doubtful || FAIL(error, ERROR_INPUT,
                             "--capacity: %.*s could have decimals or thousands; write thousands "
                             "with no separator, or decimals with no final zero",
                             (int)length, capacity);
}

static bool decide_marks(struct item_table *table, struct error *error) {
    const struct reading *reading = table->reading;
    struct column_marks *marks = table->staging.marks;
    bool ok = marks_decide(marks, table->header.numeric_count,
                           (struct mark_choice){reading->options->decimal_mark, "--decimal-mark"},
                           table->header.delimiter, reading->source, reading->warnings, error);
    for (uint32_t i = 0; ok && i < table->header.weight_count; i++)
        ok = check_capacity(reading->weights[i].capacity, marks[i].mark, error);
    return ok;
}

/* Rewrites the row's cells as plain numbers, in place, and returns its end. */
static char *make_plain(struct item_table *table, char *at) {
    for (uint32_t column = 0; column < table->header.numeric_count; column++) {
        char *end = strchr(at, CELL_END), *written = at;
        struct numeral numeral;
        *end = '\0';
        if (numeral_parse(at, &numeral))
            written = numeral_write(&numeral, table->staging.marks[column].mark, at);
        table->cells[column] = written > at ? at : NULL;
        memset(written, ' ', (size_t)(end + 1 - written));
        at = end + 1;
    }
    return at;
}

static bool add_item(struct item_table *table, const char *row) {
    const struct header *header = &table->header;
    bool ok = true;
    for (uint32_t i = 0; ok && i < header->numeric_count; i++) {
        const char *cell = table->cells[i];
        if (!cell)
            ok = REFUSE_AT(table->reading, row, "the cell in column \"%.40s\" is empty%s",
                           numeric_name(header, i), *row == KIND_ITEM ? "" : LINES_HINT);
        else if (i < header->weight_count)
            ok = add_weight(table->reading, i, cell);
        else if (i < amount_count(header))
            ok = add_value(table->reading, i - header->weight_count, cell);
        else
            ok = add_quantity(table->reading, cell);
    }
    table->items++;
    return ok;
}

static bool collect_items(struct item_table *table) {
    struct staging *staging = &table->staging;
    char *at = staging->cells.text;
    for (size_t index = 0; index < staging->row_count; index++) {
        char *row = at + strspn(at, " \n");
        at = make_plain(table, row + 1);
        bool is_total = false;
        if (!table->reading->options->lines &&
            !totals_judge(&table->totals, &table->header, table->reading, row, table->cells,
                          index + 1 == staging->row_count, &is_total))
            return false;
        if (!is_total && staging->names.count)
            staging->names.starts[table->items] = staging->names.starts[index];
        if (!is_total && !add_item(table, row))
            return false;
    }
    staging->names.count = min_u64(staging->names.count, table->items);
    return totals_finish(&table->totals, &table->header, table->reading);
}

static bool record_columns(struct item_table *table, struct error *error) {
    struct header *header = &table->header;
    struct column_uses *uses = &table->reading->input->columns;
    bool ok = header->name_column == NO_COLUMN ||
              column_uses_add(uses, header->name_column, USE_NAME, error);
    for (uint32_t i = header->weight_count; ok && i < amount_count(header); i++)
        ok = column_uses_add(uses, header->numeric[i], USE_VALUE, error);
    for (uint32_t i = 0; ok && i < header->weight_count; i++)
        ok = column_uses_add(uses, header->numeric[i], USE_WEIGHT, error);
    if (ok && has_quantities(header))
        ok = column_uses_add(uses, header->numeric[amount_count(header)], USE_QUANTITY, error);
    for (size_t column = 0; ok && column < header->cells.count; column++) {
        bool titled = header->has_titles && *name_at(&header->cells, column);
        if (!is_used(header, column) && (titled || table->staging.filled[column]))
            ok = column_uses_add(uses, column, USE_NONE, error);
    }
    if (header->has_titles) {
        uses->titles = header->cells;
        header->cells = (struct names){0};
    }
    return ok;
}

static bool apply_header(struct reading *reading, const struct header *header) {
    reading->objectives = header->value_count;
    reading->constraints = header->weight_count;
    if (!reading->options->capacity)
        return REFUSE_AT(reading, header->place.at,
                         "a table has no capacity; give the limit on \"%.40s\" with --capacity",
                         numeric_name(header, 0));
    if (has_quantities(header) && !reading->options->quantity_column &&
        is_newer_quantity_title(numeric_name(header, amount_count(header))))
        reading->changes |= CHANGE_QUANTITY_TITLE;
    return set_capacities(reading);
}

/* Values that are all 0 or less show that the user has negated a cost already. */
static bool apply_sense(const struct item_table *table, uint32_t k, struct error *error) {
    const struct header *header = &table->header;
    struct objective *objective = &table->reading->input->model.objectives[k];
    const char *title = numeric_name(header, header->weight_count + k),
               *typed = header->objectives.names[k];
    bool any_positive = false;
    objective->minimised = header->objectives.senses[k] == SENSE_MINIMISE;
    for (size_t item = 0; item < table->items; item++) {
        any_positive |= objective->values[item] > 0;
        objective->values[item] *= objective->minimised ? -1 : 1;
    }
    return header->objectives.senses[k] || !any_positive || !mentions_weight(title) ||
           FAIL(error, ERROR_INPUT,
                "%s: is less or more of \"%.40s\" better? Say so with --minimize \"%.40s\" or "
                "--maximize \"%.40s\"",
                table->reading->source->name, title, typed, typed);
}

static bool make_input(struct item_table *table, struct error *error) {
    const struct header *header = &table->header;
    struct input *input = table->reading->input;
    input->item_names = table->staging.names;
    table->staging.names = (struct names){0};
    for (uint32_t i = 0; i < amount_count(header); i++)
        if (!names_add(i < header->weight_count ? &input->row_names : &input->objective_names,
                       numeric_name(header, i), strlen(numeric_name(header, i)), error))
            return false;
    bool ok = columns_to_input(table->reading);
    for (uint32_t k = 0; ok && table->reading->objectives > 1 && k < input->model.objective_count;
         k++)
        ok = apply_sense(table, k, error);
    return ok;
}

static bool read_table(struct reading *reading) {
    struct source *file = reading->source;
    struct error *error = reading->error;
    struct item_table *table = arena_new(&reading->arena, 1, sizeof *table);
    if (!table)
        return out_of_memory(error);
    table->reading = reading;
    bool ok = reserve_constraints(reading, MAX_CONSTRAINTS) &&
              capacities_parse(&reading->named, reading->options->capacity, error) &&
              header_find(&table->header, reading) && apply_header(reading, &table->header) &&
              stage_rows(reading, &table->header, &table->staging) && decide_marks(table, error);
    reading->source = &table->staging.cells; /* where the columns' cells lie */
    ok = ok && collect_items(table) && make_input(table, error) && record_columns(table, error);
    reading->source = file;
    names_free(&table->staging.names);
    names_free(&table->header.cells);
    return ok;
}

const struct format csv_format = {"csv", .read = read_table};
