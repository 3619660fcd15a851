#include "io/rules/knapsack_rows.h"

#include "core/decimal.h"

#include <stdio.h>

bool name_knapsack(struct reading *reading, const char *name) {
    struct names *names = &reading->input->knapsack_names;
    char numbered[32];
    snprintf(numbered, sizeof numbered, "knapsack %zu", names->count + 1);
    name = name && *name ? name : numbered;
    return names_add(names, name, strlen(name), reading->error);
}

bool prepare_knapsacks(struct row_maker *maker, const struct knapsack_table *knapsacks) {
    const struct names *names = cell_names(&knapsacks->cells);
    uint64_t capacities = knapsacks->header.numeric_count, count = knapsacks->cells.items;
    maker->knapsacks = knapsacks->cells.items;
    bool ok =
        maker_reserve(maker, count * capacities + maker->items, (capacities + 1) * maker->items);
    for (uint32_t k = 0; ok && k < count; k++)
        ok = name_knapsack(maker->reading, names ? name_at(names, k) : NULL);
    return ok;
}

static bool add_capacity(struct row_maker *maker, const struct knapsack_table *knapsacks,
                         const struct table_cells *items, uint32_t knapsack, uint32_t capacity) {
    struct error *error = maker->reading->error;
    size_t weight = knapsacks->weights[capacity];
    const char *limit =
        cell_number(&knapsacks->cells, knapsacks->header.numeric[capacity], knapsack, error);
    if (!limit)
        return false;
    if (*limit == '-')
        return FAIL_AT_ITEM(&knapsacks->cells, knapsack, error, "the capacity %.*s is negative",
                            shown_length(limit), limit);
    for (uint32_t item = 0; item < items->items; item++) {
        struct term term = {cell_number(items, weight, item, error),
                            .item = item * maker->knapsacks + knapsack};
        if (!term.number || !maker_add_term(maker, term))
            return false;
    }
    struct written_row limits = {.high = limit, .origin = knapsacks->source.name};
    return maker_end_row(maker, limits, "%.*s in %.*s <= %.*s", LONGEST_NAME_IN_ROW,
                         column_title(items->header, weight), LONGEST_NAME_IN_ROW,
                         name_at(&maker->reading->input->knapsack_names, knapsack),
                         shown_length(limit), limit);
}

bool add_knapsack_rows(struct row_maker *maker, const struct knapsack_table *knapsacks,
                       const struct table_cells *items) {
    for (uint32_t knapsack = 0; knapsack < knapsacks->cells.items; knapsack++)
        for (uint32_t capacity = 0; capacity < knapsacks->header.numeric_count; capacity++)
            if (!add_capacity(maker, knapsacks, items, knapsack, capacity))
                return false;
    return true;
}

bool add_packing_rows(struct row_maker *maker, const struct table_cells *items) {
    const int64_t *quantities = maker->reading->quantities;
    bool ok = true;
    for (uint32_t item = 0; ok && maker->knapsacks > 1 && item < items->items; item++) {
        char label[ITEM_LABEL_SIZE], most[DECIMAL_TEXT_SIZE];
        int64_t quantity = quantities ? quantities[item] : 1;
        struct written_row limits = {.high = decimal_format(quantity, 0, most),
                                     .origin = items->rows[item]};
        ok = maker_add_item(maker, item, "1", false) &&
             maker_end_row(maker, limits, "%.*s is packed at most %s%s", LONGEST_NAME_IN_ROW,
                           cell_label(items, item, label), quantity == 1 ? "once" : most,
                           quantity == 1 ? "" : " times");
    }
    return ok;
}
