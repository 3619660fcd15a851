#include "presolve/knapsack.h"

#include "core/arrays.h"
#include "core/bits.h"

static bool has_negative(const int64_t *numbers, uint32_t count) {
    int64_t signs = 0;
    for (uint32_t i = 0; i < count; i++)
        signs |= numbers[i];
    return signs < 0;
}

static const char *row_obstacle(const struct row *row) {
    if (row->low != NO_LOW)
        return "a rule with a lower limit";
    if (row->high < 0)
        return "a negative limit";
    return has_negative(row->coefficients, row->size) ? "a rule with a negative coefficient" : NULL;
}

const char *packing_obstacle(const struct model *model) {
    if (has_pairs(model))
        return "pair values";
    if (model->objective_count == 1 && model->objectives[0].minimised)
        return "a minimised objective";
    for (uint32_t k = 0; k < model->objective_count; k++)
        if (model->objectives[k].constant != 0)
            return "a constant in the objective";
    if (model->row_count == 0)
        return "a model with no rules";
    for (uint32_t item = 0; model->lower && item < model->items; item++)
        if (model->lower[item] != 0)
            return "an item that is mandatory or has a lower bound";
    if (model->upper && has_negative(model->upper, model->items))
        return "a negative bound";
    const char *obstacle = NULL;
    for (uint32_t row = 0; !obstacle && row < model->row_count; row++)
        obstacle = row_obstacle(&model->rows[row]);
    return obstacle;
}

int64_t *fitting_copies(const struct model *model) {
    int64_t *copies;
    if (!NEW_ARRAY(copies, model->items))
        return NULL;
    for (uint32_t item = 0; item < model->items; item++)
        copies[item] = item_upper(model, item);
    for (const struct row *row = model->rows; row < model->rows + model->row_count; row++)
        for (uint32_t entry = 0; entry < row->size; entry++) {
            int64_t weight = row->coefficients[entry], *own = &copies[row_item(row, entry)];
            *own = weight > 0 ? min_i64(*own, row->high / weight) : *own;
        }
    return copies;
}

/* The same, but none of an item that is worth nothing. */
static int64_t *useful_copies(const struct model *model) {
    int64_t *copies = fitting_copies(model);
    for (uint32_t item = 0; copies && item < model->items; item++)
        copies[item] = model->objectives[0].values[item] > 0 ? copies[item] : 0;
    return copies;
}

/* Negative numbers, and those over the high limit, are in no solution and stay out of the sum. */
static bool sums_within_63_bits(const struct row *row, const int64_t *copies) {
    int64_t sum = 0, term;
    for (uint32_t entry = 0; entry < row->size; entry++) {
        int64_t each = row->coefficients[entry];
        if (each > 0 && each <= row->high &&
            (__builtin_mul_overflow(each, copies ? copies[row_item(row, entry)] : 1, &term) ||
             __builtin_add_overflow(sum, term, &sum)))
            return false;
    }
    return true;
}

bool knapsack_check_sums(const struct model *model, struct error *error) {
    int64_t *copies = model->upper ? useful_copies(model) : NULL;
    if (model->upper && !copies)
        return out_of_memory(error);
    uint32_t row = 0;
    while (row < model->row_count && sums_within_63_bits(&model->rows[row], copies))
        row++;
    struct row values = {model->items, .coefficients = model->objectives[0].values,
                         .high = NO_HIGH};
    bool ok = row == model->row_count && sums_within_63_bits(&values, copies);
    free(copies);
    if (ok)
        return true;
    if (model->upper)
        return FAIL(error, ERROR_INPUT, "with their quantities, the items add up past 64 bits");
    if (row < model->row_count)
        return FAIL(error, ERROR_INPUT, "the weights of constraint %u add up past 64 bits",
                    row + 1);
    return FAIL(error, ERROR_INPUT, "the values add up past 64 bits");
}

static uint32_t bundles_for(int64_t copies) {
    return copies > 0 ? highest_bit((uint64_t)copies) + 1 : 0;
}

static bool split_copies(struct knapsack *knapsack, const int64_t *copies, struct error *error) {
    uint32_t items = knapsack->model->items;
    uint64_t bundles = 0;
    for (uint32_t item = 0; item < items; item++)
        bundles += bundles_for(copies[item]);
    if (bundles > MAX_ITEMS)
        return FAIL(error, ERROR_INPUT, "the quantities make over %u bundles of items", MAX_ITEMS);
    if (!NEW_ARRAY(knapsack->owners, bundles) || !NEW_ARRAY(knapsack->sizes, bundles))
        return out_of_memory(error);
    knapsack->instance.items = (uint32_t)bundles;
    /* The rest first, then falling powers of two: in that order a greedy fill finds any count. */
    for (uint32_t item = 0, next = 0; item < items; item++)
        for (uint32_t left = bundles_for(copies[item]), all = left; left > 0; left--, next++) {
            int64_t power = (int64_t)1 << (left - 1);
            knapsack->owners[next] = item;
            knapsack->sizes[next] = left == all ? copies[item] - (power - 1) : power;
        }
    return true;
}

static bool make_bundles(struct knapsack *knapsack, struct error *error) {
    int64_t *copies = useful_copies(knapsack->model);
    bool ok = copies ? split_copies(knapsack, copies, error) : out_of_memory(error);
    free(copies);
    return ok;
}

/* A number for each of the instance's items: the row's own array if that is one. */
static int64_t *spread_row(const struct knapsack *knapsack, const struct row *row) {
    int64_t *numbers;
    if (!row->items && !knapsack->owners)
        return row->coefficients;
    if (!NEW_ARRAY(numbers, knapsack->instance.items))
        return NULL;
    for (uint32_t i = 0, entry = 0; i < knapsack->instance.items; i++) {
        uint32_t item = knapsack->owners ? knapsack->owners[i] : i;
        while (entry < row->size && row_item(row, entry) < item)
            entry++;
        if (entry < row->size && row_item(row, entry) == item)
            numbers[i] = row->coefficients[entry] * (knapsack->owners ? knapsack->sizes[i] : 1);
    }
    return numbers;
}

bool knapsack_open(struct knapsack *knapsack, const struct model *model, struct error *error) {
    const struct objective *objective = &model->objectives[0];
    struct instance *instance = &knapsack->instance;
    *knapsack = (struct knapsack){
        model, .instance = {.items = model->items, .value_scale = objective->scale}};
    if (model->upper && !make_bundles(knapsack, error))
        return false;
    instance->values =
        spread_row(knapsack, &(struct row){model->items, .coefficients = objective->values});
    bool ok = instance->values && NEW_ARRAY(instance->constraints, model->row_count);
    for (const struct row *row = model->rows; ok && row < model->rows + model->row_count; row++) {
        struct constraint constraint = {spread_row(knapsack, row), row->high, row->scale};
        instance->constraints[instance->constraint_count++] = constraint;
        ok = constraint.weights != NULL;
    }
    return ok || out_of_memory(error);
}

void knapsack_close(struct knapsack *knapsack) {
    struct instance *instance = &knapsack->instance;
    for (uint32_t row = 0; row < instance->constraint_count; row++)
        if (instance->constraints[row].weights != knapsack->model->rows[row].coefficients)
            free(instance->constraints[row].weights);
    if (knapsack->owners)
        free(instance->values);
    free(instance->constraints);
    free(knapsack->owners);
    free(knapsack->sizes);
    *knapsack = (struct knapsack){0};
}

bool knapsack_to_model(const struct knapsack *knapsack, const struct selection *packed,
                       struct selection *selection, struct error *error) {
    if (!knapsack->owners)
        return selection_copy(selection, packed, error);
    if (!selection_create(selection, packed->count, true, error))
        return false;
    for (uint32_t i = 0; i < packed->count; i++) {
        uint32_t item = knapsack->owners[packed->items[i]];
        if (selection->count == 0 || selection->items[selection->count - 1] != item)
            selection->items[selection->count++] = item;
        selection->counts[selection->count - 1] += knapsack->sizes[packed->items[i]];
    }
    return true;
}

bool knapsack_from_model(const struct knapsack *knapsack, const struct selection *selection,
                         struct solution *packed, struct error *error) {
    const struct instance *instance = &knapsack->instance;
    *packed = (struct solution){0};
    if (!selection_create(&packed->selection, instance->items, false, error))
        return false;
    for (uint32_t place = 0, bundle = 0; place < selection->count; place++) {
        uint32_t item = selection->items[place];
        for (int64_t left = selection_count(selection, place); bundle < instance->items; bundle++) {
            uint32_t owner = knapsack->owners ? knapsack->owners[bundle] : bundle;
            int64_t size = knapsack->owners ? knapsack->sizes[bundle] : 1;
            if (owner > item)
                break;
            if (owner == item && size <= left && instance->values[bundle] > 0) {
                left -= size;
                packed->value += instance->values[bundle];
                packed->selection.items[packed->selection.count++] = bundle;
            }
        }
    }
    return packed->found = true;
}
