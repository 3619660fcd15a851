/* CSV and TSV: the second pass, from staged cells to an instance. docs/tables.md is the manual. */
#include "core/decimal.h"
#include "core/grow.h"
#include "io/table/staging.h"

#include <math.h>
#include <string.h>

struct table {
    const struct reading *reading;
    struct named_capacities capacities;
    struct header header;
    struct staging staging;
    enum decimal_mark marks[MAX_NUMERIC_COLUMNS];
    struct column columns[MAX_NUMERIC_COLUMNS]; /* in the header's order */
    const char *cells[MAX_NUMERIC_COLUMNS];     /* of the row at hand; NULL where empty */
    size_t items, quantity_room;
    /* Of the first `summed` items, and of those before the last subtotal. */
    double sums[MAX_NUMERIC_COLUMNS], subtotalled[MAX_NUMERIC_COLUMNS];
    size_t summed, subtotalled_items;
    const char *first_total;
};

static uint32_t amount_count(const struct header *header) {
    return header->weight_count + header->value_count;
}

/* Rewrites the row's cells as plain numbers, in place, and returns its end. */
static char *make_plain(struct table *table, char *at) {
    for (uint32_t column = 0; column < table->header.numeric_count; column++) {
        char *end = strchr(at, CELL_END), *written = at;
        struct numeral numeral;
        *end = '\0';
        if (numeral_parse(at, &numeral))
            written = numeral_write(&numeral, table->marks[column], at);
        table->cells[column] = written > at ? at : NULL;
        memset(written, ' ', (size_t)(end + 1 - written));
        at = end + 1;
    }
    return at;
}

static double roughly(const char *cell) {
    struct decimal number = {0};
    decimal_scan(cell, &number);
    return (number.negative ? -1 : 1) * (double)number.digits * pow(10, number.exponent);
}

/* A total of numbers that are shown rounded can be off by half a place for each. */
static bool sums_since(const struct table *table, const double *before, size_t items,
                       bool loosely) {
    size_t matches = 0;
    for (uint32_t i = 0; i < amount_count(&table->header); i++) {
        if (!table->cells[i])
            continue;
        double stated = roughly(table->cells[i]), place = pow(10, -table->columns[i].places);
        double slack = loosely ? fmin(place * (double)(items + 1) / 2, fabs(stated) / 100) : 0;
        if (!(fabs(table->sums[i] - (before ? before[i] : 0) - stated) <=
              slack + 1e-11 * fabs(stated)))
            return false;
        matches++;
    }
    return matches > 0 && items >= (loosely ? 1 : 2);
}

static bool sums_items_above(struct table *table, bool loosely) {
    for (; table->summed < table->items; table->summed++)
        for (uint32_t i = 0; i < amount_count(&table->header); i++)
            table->sums[i] += roughly(table->columns[i].cells[table->summed]);
    return sums_since(table, NULL, table->items, loosely) ||
           sums_since(table, table->subtotalled, table->items - table->subtotalled_items, loosely);
}

/* A row of totals would otherwise be one more item, and often the best. */
static bool judge_row(struct table *table, const char *row, bool last, bool *is_total,
                      struct error *error) {
    bool labelled = *row == KIND_SAYS_TOTAL || *row == KIND_MENTIONS_TOTAL;
    *is_total = (labelled || (last && *row != KIND_ITEM)) && sums_items_above(table, labelled);
    if (*is_total ? *row == KIND_SET_APART : *row == KIND_SAYS_TOTAL)
        return FAIL_AT(&table->staging.cells, row, error,
                       "the row may be an item or a summary of the others; say which lines are the "
                       "table with --lines FIRST-LAST");
    if (*is_total) {
        memcpy(table->subtotalled, table->sums, sizeof table->sums);
        table->subtotalled_items = table->items;
        table->first_total = table->first_total ? table->first_total : row;
    }
    return true;
}

static bool add_item(struct table *table, const char *row, struct error *error) {
    const struct header *header = &table->header;
    const struct source *source = &table->staging.cells;
    int64_t **quantities = &table->reading->input->stock.quantities;
    bool ok = true;
    for (uint32_t i = 0; ok && i < header->numeric_count; i++) {
        const char *cell = table->cells[i];
        if (!cell)
            ok = FAIL_AT(source, row, error, "the cell in column \"%.40s\" is empty%s",
                         numeric_name(header, i), *row == KIND_ITEM ? "" : LINES_HINT);
        else if (i < header->weight_count)
            ok = column_add_weight(&table->columns[i], source, cell, error);
        else if (i < amount_count(header))
            ok = column_add_value(&table->columns[i], source, cell, error);
        else
            ok = (GROW(*quantities, table->quantity_room, table->items + 1) ||
                  out_of_memory(error)) &&
                 read_quantity(source, cell, "quantity", INT64_MAX, *quantities + table->items,
                               error);
    }
    table->items++;
    return ok;
}

static bool collect_items(struct table *table, struct error *error) {
    struct staging *staging = &table->staging;
    char *at = staging->cells.text;
    for (size_t index = 0; index < staging->row_count; index++) {
        char *row = at + strspn(at, " \n");
        at = make_plain(table, row + 1);
        bool is_total;
        if (!judge_row(table, row, index + 1 == staging->row_count, &is_total, error))
            return false;
        if (!is_total && staging->names.count)
            staging->names.starts[table->items] = staging->names.starts[index];
        if (!is_total && !add_item(table, row, error))
            return false;
    }
    staging->names.count = min_u64(staging->names.count, table->items);
    if (table->first_total)
        warn_user(table->reading->warnings, "%s:%zu: rows of totals, such as this, are left out",
                  staging->cells.name, source_line(&staging->cells, table->first_total));
    return true;
}

static bool set_capacities(struct table *table, struct error *error) {
    const struct header *header = &table->header;
    const struct source *source = table->reading->source;
    const char *option = table->reading->options->capacity;
    if (!option)
        return FAIL_AT(source, header->place.at, error,
                       "a table has no capacity; give the limit on \"%.40s\" with --capacity",
                       numeric_name(header, 0));
    if (table->capacities.count == 0)
        return columns_set_capacities(table->columns, header->weight_count, source, NULL, option,
                                      error);
    bool ok = true;
    for (uint32_t i = 0; ok && i < header->weight_count; i++)
        ok = columns_set_capacities(&table->columns[i], 1, source, NULL, header->capacities[i],
                                    error);
    return ok;
}

static bool add_objectives(struct table *table, struct error *error) {
    const struct reading *reading = table->reading;
    struct input *input = reading->input;
    const struct header *header = &table->header;
    input->more_objectives = calloc(header->value_count, sizeof *input->more_objectives);
    if (!input->more_objectives)
        return out_of_memory(error);
    for (uint32_t i = header->weight_count + 1; i < amount_count(header); i++) {
        struct objective *objective = &input->more_objectives[input->more_objective_count++];
        struct constraint row = {
            objective->values = calloc(table->items + 1, sizeof(int64_t)), 0, {0}};
        if (!(row.weights || out_of_memory(error)) ||
            !column_scale(&table->columns[i], &table->staging.cells, reading->options->decimals,
                          reading->warnings, &row, error))
            return false;
        objective->scale = row.scale;
    }
    return true;
}

static bool make_input(struct table *table, struct error *error) {
    const struct header *header = &table->header;
    struct input *input = table->reading->input;
    input->item_names = table->staging.names;
    table->staging.names = (struct names){0};
    for (uint32_t i = 0; i < amount_count(header); i++)
        if (!names_add(i < header->weight_count ? &input->constraint_names
                                                : &input->objective_names,
                       numeric_name(header, i), strlen(numeric_name(header, i)), error))
            return false;
    struct column ordered[1 + MAX_CONSTRAINTS] = {table->columns[header->weight_count]};
    memcpy(ordered + 1, table->columns, header->weight_count * sizeof *ordered);
    struct reading staged = *table->reading;
    staged.source = &table->staging.cells;
    return columns_to_input(ordered, header->weight_count, &staged, error) &&
           add_objectives(table, error);
}

static bool read_table(const struct format *format, const struct reading *reading,
                       struct error *error) {
    (void)format;
    const struct input_options *options = reading->options;
    struct table *table = calloc(1, sizeof *table);
    if (!table)
        return out_of_memory(error);
    table->reading = reading;
    bool ok = capacities_parse(&table->capacities, options->capacity, error) &&
              header_find(&table->header, reading->source, options, &table->capacities, error) &&
              set_capacities(table, error) && choose_instance(reading, 1, error) &&
              stage_rows(reading, &table->header, &table->staging, error) &&
              marks_decide(reading->source, &table->header, &table->staging.evidence,
                           options->decimal_mark, reading->warnings, table->marks, error) &&
              collect_items(table, error) && make_input(table, error);
    for (size_t i = 0; i < COUNT_OF(table->columns); i++)
        column_free(&table->columns[i]);
    source_free(&table->staging.cells);
    names_free(&table->staging.names);
    names_free(&table->header.cells);
    free(table->capacities.text);
    free(table);
    return ok;
}

const struct format csv_format = {"csv", NULL, read_table, NULL};
