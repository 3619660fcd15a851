/* docs/tables.md is the manual. */
#include "io/table/table.h"

#include "io/format.h"
#include "io/rules/sweep.h"
#include "io/table/header.h"
#include "io/table/table_model.h"
#include "io/table/titles.h"

#include <stdio.h>

static void note_changes(struct reading *reading, const struct header *header) {
    const struct input_options *options = reading->options;
    if (header->quantity_column != NO_COLUMN && !options->quantity_column &&
        is_newer_quantity_title(column_title(header, header->quantity_column)))
        reading->changes |= CHANGE_QUANTITY_TITLE;
    for (enum link_kind kind = 0; kind < LINK_KINDS; kind++)
        if (header->link_columns[kind] != NO_COLUMN && !options->link_columns[kind])
            reading->changes |= (uint32_t)CHANGE_MANDATORY << kind;
}

/* "quantity <= 10" may be meant to limit the copies. */
static void warn_of_totalled_quantity(const struct reading *reading, const struct header *header) {
    for (size_t column = 0, rank; header->asks_for_quantity && column < header->cells.count;
         column++)
        if (column_has_use(header, column, USE_RULE) &&
            title_role(column_title(header, column), &rank) == ROLE_QUANTITY)
            warn_user(reading->warnings,
                      "%s: a rule totals \"%.40s\", so each item is taken whole, at most once; to "
                      "limit the copies, write count in its place",
                      reading->source->name, column_title(header, column));
}

static bool take_capacities(struct reading *reading, const struct header *header) {
    if (header->weight_count == 0 || reading->named.count)
        return true;
    if (reading->options->capacity)
        return given_capacities(reading, header->weight_count, header->capacities);
    return REFUSE_AT(
        reading, header->place.at,
        "a table has no capacity; give the limit on \"%.40s\" with --capacity or --rule",
        column_title(header, header->weights[0]));
}

bool table_open(struct item_table *table) {
    struct reading *reading = table->reading;
    const struct input_options *options = reading->options;
    struct header *header = &table->header;
    struct column_request request = {reading->source, options, &reading->named, &table->rules,
                                     .has_no_values = table->has_no_values};
    if (!capacities_parse(&reading->named, options->capacity, &reading->arena, reading->error) ||
        !rule_list_read(&table->rules, reading) || !add_swept_rule(&table->rules, reading) ||
        !header_find(header, &request, reading) ||
        (options->knapsacks && !knapsacks_read(&table->knapsacks, &header->cells, reading)))
        return false;
    request.packed = table->knapsacks.weights;
    request.packed_count = table->knapsacks.header.weight_count;
    if (!roles_assign(&request, header, &reading->arena, reading->error))
        return false;
    note_changes(reading, header);
    warn_of_totalled_quantity(reading, header);
    return true;
}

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

bool table_read_cells(struct item_table *table) {
    struct reading *reading = table->reading;
    struct header *header = &table->header;
    bool ok = header_settle(header, reading) && take_capacities(reading, header) &&
              cells_read(&table->cells, header, reading);
    for (uint32_t i = 0; ok && i < header->weight_count; i++)
        ok = check_capacity(header->capacities[i],
                            table->cells.columns[header->weights[i]].marks->mark, reading->error);
    return ok;
}

/* Values that are all 0 or less show that the user has negated a cost already. */
static bool check_sense(const struct item_table *table, uint32_t k) {
    const struct header *header = &table->header;
    const struct model *model = &table->reading->input->model;
    const char *title = column_title(header, header->values[k]),
               *typed = header->objectives.names[k];
    bool any_positive = false;
    for (uint32_t item = 0; item < model->items; item++)
        any_positive |= model->objectives[k].values[item] > 0;
    return header->objectives.senses[k] || !any_positive || !mentions_weight(title) ||
           FAIL(table->reading->error, ERROR_INPUT,
                "%s: is less or more of \"%.40s\" better? Say so with --minimize \"%.40s\" or "
                "--maximize \"%.40s\"",
                header->source->name, title, typed, typed);
}

static struct names take_texts(struct item_table *table, size_t column) {
    struct names texts = table->cells.columns[column].texts;
    table->cells.columns[column].texts = (struct names){0};
    return texts;
}

/* Identifiers can have any title, so a column with no repeats may hold them. */
static bool find_rival_columns(const struct item_table *table) {
    struct reading *reading = table->reading;
    uint32_t items = table->cells.items;
    if (!NEW_IN(&reading->arena, reading->rival_columns, items))
        return out_of_memory(reading->error);
    for (size_t column = table->header.cells.count; column-- > 0;) {
        const struct names *cells = &table->cells.columns[column].texts;
        if (!may_number_items(&table->header, column) || !names_are_distinct(cells))
            continue;
        for (uint32_t item = 0; item < items; item++) {
            uint32_t numbered = peek_count(name_at(cells, item)) - 1;
            if (numbered < items && numbered != item)
                reading->rival_columns[numbered] = column + 1;
        }
    }
    return true;
}

static bool name_items(struct item_table *table, struct error *error) {
    struct input *input = table->reading->input;
    if (table->header.name_column == NO_COLUMN)
        return !table->header.doubts_row_numbers || find_rival_columns(table);
    input->item_names = take_texts(table, table->header.name_column);
    if (table->header.id_column != NO_COLUMN)
        table->reading->item_ids = take_texts(table, table->header.id_column);
    bool ok = true;
    for (uint32_t i = 0; ok && i < input->indicators.count; i++) {
        char name[LABEL_TEXT_SIZE];
        const char *item = name_at(&input->item_names, input->indicators.of[i]);
        snprintf(name, sizeof name, "any %.100s", item ? item : "");
        ok = names_add(&input->item_names, name, strlen(name), error);
    }
    return ok;
}

static bool name_objectives(const struct item_table *table, struct error *error) {
    const struct header *header = &table->header;
    bool ok = true;
    for (uint32_t k = 0; ok && k < header->value_count; k++) {
        const char *title = column_title(header, header->values[k]);
        ok = names_add(&table->reading->input->objective_names, title, strlen(title), error) &&
             (header->value_count == 1 || check_sense(table, k));
    }
    return ok;
}

/* Such a column is too doubtful to obey, and too likely a rule to pass over in silence. */
static void warn_of_unused(const struct item_table *table, size_t column) {
    const struct reading *reading = table->reading;
    const char *title = column_title(&table->header, column);
    enum link_kind kind = resembled_link(title);
    if (kind != LINK_KINDS && table->cells.filled[column] && !reading->options->link_columns[kind])
        warn_user(reading->warnings,
                  "%s: column %zu, \"%.40s\", is not used; if it is a rule, give --%s-column %zu",
                  reading->source->name, column + 1, title, LINK_NAMES[kind], column + 1);
}

static bool record_use(const struct item_table *table, enum column_use use, struct error *error) {
    const struct header *header = &table->header;
    struct column_uses *uses = &table->reading->input->columns;
    /* These are listed in the order of the model's objectives and rows. */
    const size_t *ordered = use == USE_VALUE ? header->values : header->weights;
    uint32_t count = use == USE_VALUE ? header->value_count : header->weight_count;
    bool is_ordered = use == USE_VALUE || (use == USE_WEIGHT && !table->knapsacks.cells.items);
    bool ok = true;
    for (uint32_t i = 0; ok && is_ordered && i < count; i++)
        ok = column_uses_add(uses, ordered[i], use, error);
    for (size_t column = 0; ok && !is_ordered && column < header->cells.count; column++)
        ok = !column_has_use(header, column, use) || column_uses_add(uses, column, use, error);
    return ok;
}

static bool record_columns(struct item_table *table, struct error *error) {
    struct header *header = &table->header;
    for (size_t column = 0; column < header->cells.count; column++) {
        bool titled = header->has_titles && *column_title(header, column);
        if (!is_used(header, column) && (titled || table->cells.filled[column])) {
            column_use_for(header, column, USE_NONE);
            warn_of_unused(table, column);
        }
    }
    for (enum column_use use = 0; use <= USE_NONE; use++)
        if (!record_use(table, use, error))
            return false;
    if (header->has_titles) {
        table->reading->input->columns.titles = header->cells;
        header->cells = (struct names){0};
    }
    return true;
}

bool table_fill_input(struct item_table *table) {
    struct reading *reading = table->reading;
    struct source *file = reading->source;
    struct table_parts parts = {&table->cells, &table->rules, &table->knapsacks, table->values};
    reading->source = &table->cells.staged; /* where the numbers lie */
    bool ok = make_table_model(reading, parts);
    reading->source = file;
    return ok && name_items(table, reading->error) && name_objectives(table, reading->error) &&
           record_columns(table, reading->error);
}

void table_close(struct item_table *table) {
    cells_free(&table->cells);
    names_free(&table->header.cells);
    knapsacks_close(&table->knapsacks);
}

static bool read_table(struct reading *reading) {
    struct item_table table = {.reading = reading};
    bool ok = table_open(&table) && table_read_cells(&table) && table_fill_input(&table);
    table_close(&table);
    return ok;
}

const struct format csv_format = {"csv", .read = read_table, .has_table = true};
