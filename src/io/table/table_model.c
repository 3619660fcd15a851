#include "io/table/table_model.h"

#include "io/rules/knapsack_rows.h"
#include "io/rules/link_rows.h"
#include "io/rules/rule_rows.h"

static uint32_t objective_count(const struct header *header) {
    return max_u32(header->objectives.count, 1);
}

static bool is_minimised(const struct reading *reading, const struct header *header, uint32_t k) {
    return reading->options->minimize || header->objectives.senses[k] == SENSE_MINIMISE;
}

static const char *value_of(struct table_parts parts, uint32_t k, uint32_t item,
                            struct error *error) {
    return parts.values ? parts.values[item]
                        : cell_number(parts.cells, parts.cells->header->values[k], item, error);
}

static bool has_negative_weight(const struct table_cells *cells) {
    for (uint32_t i = 0; i < cells->header->weight_count; i++) {
        const char *const *numbers = cells->columns[cells->header->weights[i]].numbers;
        for (uint32_t item = 0; item < cells->items; item++)
            if (numbers[item] && *numbers[item] == '-')
                return true;
    }
    return false;
}

/* Whether the table says no more than a benchmark's layout can, and so has those wider limits on
 * its sums. A capacity with a title is a rule, whose column may have either sign. */
static bool has_only_capacities(const struct reading *reading, struct table_parts parts,
                                const struct link_list *links) {
    uint32_t weights = parts.cells->header->weight_count;
    return parts.rules->count == 0 && links->count == 0 && parts.knapsacks->cells.items == 0 &&
           !reading->options->minimize && weights >= 1 &&
           !(reading->named.count && has_negative_weight(parts.cells));
}

static bool add_item(struct reading *reading, struct table_parts parts, uint32_t item) {
    const struct header *header = parts.cells->header;
    bool ok = true;
    for (uint32_t i = 0; ok && i < header->weight_count; i++)
        ok = add_weight(reading, i,
                        cell_number(parts.cells, header->weights[i], item, reading->error));
    for (uint32_t k = 0; ok && k < reading->objectives; k++)
        ok = add_value(reading, k, value_of(parts, k, item, reading->error));
    return ok;
}

/* The reading collects the very cells that the table has listed, so it can do so in that list. */
static void lend_list(struct column *column, const struct table_cells *cells, size_t from) {
    column->cells = cells->columns[from].numbers;
    column->room = cells->items;
}

static bool make_knapsack(struct reading *reading, struct table_parts parts) {
    const struct header *header = parts.cells->header;
    struct input *input = reading->input;
    reading->objectives = objective_count(header);
    reading->constraints = header->weight_count;
    bool ok = reserve_constraints(reading, header->weight_count);
    for (uint32_t i = 0; ok && i < header->weight_count; i++) {
        const char *title = column_title(header, header->weights[i]);
        reading->given[i] = header->capacities[i];
        lend_list(&reading->weights[i], parts.cells, header->weights[i]);
        ok = names_add(&input->row_names, title, strlen(title), reading->error);
    }
    for (uint32_t k = 0; k < header->value_count; k++)
        lend_list(&reading->values[k], parts.cells, header->values[k]);
    ok = ok && set_capacities(reading);
    for (uint32_t item = 0; ok && item < parts.cells->items; item++)
        ok = add_item(reading, parts, item);
    ok = ok && columns_to_input(reading);
    for (uint32_t k = 0; ok && k < reading->objectives; k++)
        if (is_minimised(reading, header, k))
            objective_minimise(&input->model.objectives[k], input->model.items);
    return ok;
}

/* An indicator is taken in the first knapsack alone. */
static bool make_items(const struct row_maker *maker, uint32_t objectives) {
    struct reading *reading = maker->reading;
    struct model *model = &reading->input->model;
    uint32_t knapsacks = maker->knapsacks, items = maker->items + reading->input->indicators.count;
    if (!model_create(model, items * knapsacks, objectives, reading->error))
        return false;
    if (reading->quantities && !NEW_ARRAY(model->upper, model->items))
        return out_of_memory(reading->error);
    for (uint32_t at = 0; reading->quantities && at < model->items; at++)
        model->upper[at] = at / knapsacks < maker->items ? reading->quantities[at / knapsacks]
                                                         : at % knapsacks == 0;
    return true;
}

static bool add_capacity_rows(struct row_maker *maker, const struct table_cells *cells) {
    const struct header *header = cells->header;
    bool ok =
        maker_reserve(maker, header->weight_count, (uint64_t)header->weight_count * cells->items);
    for (uint32_t i = 0; ok && i < header->weight_count; i++) {
        const char *capacity = header->capacities[i];
        for (uint32_t item = 0; ok && item < cells->items; item++) {
            const char *weight =
                cell_number(cells, header->weights[i], item, maker->reading->error);
            ok = weight && maker_add_item(maker, item, weight, false);
        }
        ok = ok &&
             maker_end_row(maker, (struct written_row){.high = capacity, .origin = "--capacity"},
                           "%.*s <= %.*s", LONGEST_NAME_IN_ROW,
                           column_title(header, header->weights[i]), (int)strcspn(capacity, ","),
                           capacity);
    }
    return ok;
}

static bool add_objective(struct row_maker *maker, struct table_parts parts, uint32_t k) {
    struct reading *reading = maker->reading;
    for (uint32_t item = 0; item < maker->items; item++) {
        const char *value = value_of(parts, k, item, reading->error);
        if (!value || !maker_add_item(maker, item, value, false))
            return false;
    }
    struct written_row sum = {maker->terms, maker->count, .origin = reading->source->name};
    maker->count = 0;
    return scale_objective(reading, k, &sum, is_minimised(reading, parts.cells->header, k));
}

static bool make_general(struct reading *reading, struct table_parts parts,
                         const struct link_list *links) {
    const struct table_cells *cells = parts.cells;
    struct row_maker maker = {reading, cells->items, .knapsacks = 1};
    uint32_t objectives = objective_count(cells->header);
    reading->is_general = true;
    bool ok = (parts.knapsacks->cells.items == 0 || prepare_knapsacks(&maker, parts.knapsacks)) &&
              choose_indicators(links, reading) && make_items(&maker, objectives) &&
              add_capacity_rows(&maker, cells) &&
              add_knapsack_rows(&maker, parts.knapsacks, cells) &&
              add_rule_rows(&maker, parts.rules, cells) && add_link_rows(&maker, links, cells) &&
              add_packing_rows(&maker, cells);
    for (uint32_t k = 0; ok && k < objectives; k++)
        ok = add_objective(&maker, parts, k);
    return ok;
}

bool make_table_model(struct reading *reading, struct table_parts parts) {
    const struct table_cells *cells = parts.cells;
    size_t quantity = cells->header->quantity_column;
    struct link_list links = {0};
    bool ok = links_read(&links, cells, reading);
    for (uint32_t item = 0; ok && quantity != NO_COLUMN && item < cells->items; item++)
        ok = add_quantity(reading, cell_number(cells, quantity, item, reading->error));
    return ok &&
           (has_only_capacities(reading, parts, &links) ? make_knapsack(reading, parts)
                                                        : make_general(reading, parts, &links));
}
