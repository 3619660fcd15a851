#include "core/input.h"

#include "core/arrays.h"
#include "core/bits.h"

#include <stdlib.h>

static int64_t useful_copies(const struct stock *stock, uint32_t item) {
    const struct instance *units = &stock->units;
    int64_t copies = units->values[item] > 0 ? stock->quantities[item] : 0;
    for (uint32_t row = 0; row < units->constraint_count; row++) {
        const struct constraint *constraint = &units->constraints[row];
        if (constraint->weights[item] > 0)
            copies = min_i64(copies, constraint->capacity / constraint->weights[item]);
    }
    return copies;
}

static uint32_t bundles_for(int64_t copies) {
    return copies > 0 ? highest_bit((uint64_t)copies) + 1 : 0;
}

static bool scale_row(const struct stock *stock, uint32_t bundles, const int64_t *units,
                      int64_t *row) {
    int64_t sum = 0;
    for (uint32_t i = 0; i < bundles; i++)
        if (__builtin_mul_overflow(units[stock->owners[i]], stock->sizes[i], &row[i]) ||
            __builtin_add_overflow(sum, row[i], &sum))
            return false;
    return true;
}

static bool fill_bundles(struct input *input) {
    struct stock *stock = &input->stock;
    struct instance *bundles = &input->instance;
    for (uint32_t item = 0, next = 0; item < stock->units.items; item++) {
        int64_t copies = useful_copies(stock, item);
        /* The rest first, then falling powers of two: in that order a greedy fill finds any count.
         */
        for (uint32_t left = bundles_for(copies), all = left; left > 0; left--, next++) {
            int64_t power = (int64_t)1 << (left - 1);
            stock->owners[next] = item;
            stock->sizes[next] = left == all ? copies - (power - 1) : power;
        }
    }
    bundles->value_scale = stock->units.value_scale;
    bool fits = scale_row(stock, bundles->items, stock->units.values, bundles->values);
    for (uint32_t row = 0; fits && row < bundles->constraint_count; row++) {
        const struct constraint *unit = &stock->units.constraints[row];
        bundles->constraints[row].capacity = unit->capacity;
        bundles->constraints[row].scale = unit->scale;
        fits = scale_row(stock, bundles->items, unit->weights, bundles->constraints[row].weights);
    }
    return fits;
}

bool input_bundle(struct input *input, struct error *error) {
    struct stock *stock = &input->stock;
    stock->units = input->instance;
    input->instance = (struct instance){0};
    uint64_t bundles = 0;
    for (uint32_t item = 0; item < stock->units.items; item++)
        bundles += bundles_for(useful_copies(stock, item));
    if (bundles > MAX_ITEMS)
        return FAIL(error, ERROR_INPUT, "the quantities make over %u bundles of items", MAX_ITEMS);
    return ((NEW_ARRAY(stock->owners, bundles) && NEW_ARRAY(stock->sizes, bundles)) ||
            out_of_memory(error)) &&
           instance_create(&input->instance, (uint32_t)bundles, stock->units.constraint_count,
                           error) &&
           (fill_bundles(input) ||
            FAIL(error, ERROR_INPUT, "with their quantities, the items add up past 64 bits"));
}

bool input_add_objectives(struct input *input, uint32_t count, struct error *error) {
    input->objective_count = count;
    input->objectives[0].values = input->instance.values;
    for (uint32_t k = 1; k < count; k++)
        if (!NEW_ARRAY(input->objectives[k].values, input->instance.items))
            return out_of_memory(error);
    return true;
}

uint64_t input_hash(const struct input *input) {
    const struct instance *items = input_items(input);
    uint64_t hash = instance_hash(items);
    for (uint32_t item = 0; input->stock.quantities && item < items->items; item++)
        hash = hash_absorb(hash, input->stock.quantities[item]);
    return hash;
}

bool input_choice(const struct input *input, const struct selection *solved, struct choice *choice,
                  struct error *error) {
    const struct stock *stock = &input->stock;
    *choice = (struct choice){0};
    struct selection *chosen = &choice->selection;
    if (!NEW_ARRAY(chosen->items, solved->count) ||
        (stock->quantities && !NEW_ARRAY(choice->counts, solved->count))) {
        choice_free(choice);
        return out_of_memory(error);
    }
    for (uint32_t i = 0; i < solved->count; i++) {
        uint32_t item = choice->counts ? stock->owners[solved->items[i]] : solved->items[i];
        if (chosen->count == 0 || chosen->items[chosen->count - 1] != item)
            chosen->items[chosen->count++] = item;
        if (choice->counts)
            choice->counts[chosen->count - 1] += stock->sizes[solved->items[i]];
    }
    return true;
}

bool input_selection(const struct input *input, const struct choice *choice,
                     struct selection *solved, int64_t *value, struct error *error) {
    const struct instance *instance = &input->instance;
    const struct stock *stock = &input->stock;
    *solved = (struct selection){malloc(((size_t)instance->items + 1) * sizeof(uint32_t)), 0};
    if (!solved->items)
        return out_of_memory(error);
    *value = 0;
    for (uint32_t place = 0, bundle = 0; place < choice->selection.count; place++) {
        uint32_t item = choice->selection.items[place];
        for (int64_t left = choice_count(choice, place); bundle < instance->items; bundle++) {
            uint32_t owner = stock->quantities ? stock->owners[bundle] : bundle;
            int64_t size = stock->quantities ? stock->sizes[bundle] : 1;
            if (owner > item)
                break;
            if (owner == item && size <= left && instance->values[bundle] > 0) {
                left -= size;
                *value += instance->values[bundle];
                solved->items[solved->count++] = bundle;
            }
        }
    }
    return true;
}

bool column_uses_add(struct column_uses *uses, size_t column, enum column_use use,
                     struct error *error) {
    if (!GROW(uses->at, uses->room, uses->count + 1))
        return out_of_memory(error);
    uses->at[uses->count++] = (struct used_column){column, use};
    return true;
}

void choice_free(struct choice *choice) {
    selection_free(&choice->selection);
    free(choice->counts);
    choice->counts = NULL;
}

void input_free(struct input *input) {
    instance_free(&input->instance);
    instance_free(&input->stock.units);
    free(input->stock.quantities);
    free(input->stock.owners);
    free(input->stock.sizes);
    names_free(&input->item_names);
    names_free(&input->constraint_names);
    names_free(&input->objective_names);
    free(input->columns.at);
    names_free(&input->columns.titles);
    for (uint32_t k = 1; k < input->objective_count; k++)
        free(input->objectives[k].values);
    free(input->front.at);
    *input = (struct input){0};
}
