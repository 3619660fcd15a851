#include "io/scaling.h"

#include "io/row_scale.h"
#include "presolve/instance.h"

struct sparse_entry {
    uint32_t item;
    int64_t coefficient;
};

/* For the knapsack shape. Each rule lowers them to what its capacity admits. */
static bool count_copies(struct reading *reading) {
    const struct model *model = &reading->input->model;
    if (reading->counts || reading->is_general || !model->upper)
        return true;
    if (!NEW_IN(&reading->arena, reading->counts, model->items))
        return out_of_memory(reading->error);
    memcpy(reading->counts, model->upper, model->items * sizeof *model->upper);
    return true;
}

static struct row_scaling scaling_of(struct reading *reading, const struct column *column,
                                     int64_t *numbers) {
    return (struct row_scaling){
        reading,
        {.count = column->count, .high = column->capacity, .origin = "--capacity"},
        .is_column = true,
        .cells = column->cells,
        .digits = column->digits,
        .numbers = numbers};
}

bool columns_to_input(struct reading *reading) {
    struct model *model = &reading->input->model;
    bool ok = model_create_dense(model, (uint32_t)reading->values->count, reading->constraints,
                                 reading->objectives, reading->error);
    model->upper = reading->quantities;
    reading->quantities = NULL;
    reading->is_general |= reading->constraints > MAX_CONSTRAINTS;
    ok = ok && count_copies(reading);
    /* The weights go first, as they limit the copies whose values must add up. */
    for (uint32_t i = 0; ok && i < reading->constraints; i++) {
        struct row *row = &model->rows[i];
        struct row_scaling scaling = scaling_of(reading, &reading->weights[i], row->coefficients);
        ok = scale_row(&scaling);
        row->high = scaling.high;
        row->scale = scaling.scale;
    }
    for (uint32_t k = 0; ok && k < reading->objectives; k++) {
        struct objective *objective = &model->objectives[k];
        struct row_scaling scaling = scaling_of(reading, &reading->values[k], objective->values);
        scaling.objective = k + 1;
        ok = scale_row(&scaling);
        objective->scale = scaling.scale;
    }
    return ok;
}

static int compare_entries(const void *left, const void *right) {
    uint32_t a = ((const struct sparse_entry *)left)->item,
             b = ((const struct sparse_entry *)right)->item;
    return (a > b) - (a < b);
}

static bool sort_entries(struct row *row, struct error *error) {
    uint32_t rising = 1;
    while (rising < row->size && row->items[rising - 1] <= row->items[rising])
        rising++;
    if (rising >= row->size)
        return true;
    struct sparse_entry *entries;
    if (!NEW_ARRAY(entries, row->size))
        return out_of_memory(error);
    for (uint32_t i = 0; i < row->size; i++)
        entries[i] = (struct sparse_entry){row->items[i], row->coefficients[i]};
    qsort(entries, row->size, sizeof *entries, compare_entries);
    for (uint32_t i = 0; i < row->size; i++) {
        row->items[i] = entries[i].item;
        row->coefficients[i] = entries[i].coefficient;
    }
    free(entries);
    return true;
}

/* Adds up the entries of each item, and drops the constants and the zeros. */
static bool merge_entries(struct row *row, const struct row_scaling *scaling) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < row->size && row->items[i] != CONSTANT_TERM;) {
        uint32_t item = row->items[i];
        int64_t sum = 0;
        for (; i < row->size && row->items[i] == item; i++)
            if (!add_within_63_bits(&sum, row->coefficients[i]))
                return refuse_sum(scaling);
        row->items[kept] = item;
        row->coefficients[kept] = sum;
        kept += sum != 0;
    }
    row->size = kept;
    return true;
}

/* Sums may need fewer places than their parts, and a hash must not depend on how they were put. */
static void drop_spare_places(struct row *row) {
    for (; row->scale.places > 0; row->scale.places--) {
        if ((row->low != NO_LOW && row->low % 10) || (row->high != NO_HIGH && row->high % 10))
            return;
        for (uint32_t i = 0; i < row->size; i++)
            if (row->coefficients[i] % 10)
                return;
        for (uint32_t i = 0; i < row->size; i++)
            row->coefficients[i] /= 10;
        row->low /= row->low != NO_LOW ? 10 : 1;
        row->high /= row->high != NO_HIGH ? 10 : 1;
    }
}

static bool check_size(const struct row_scaling *scaling) {
    return scaling->written.count <= MAX_ITEMS ||
           refuse_row(scaling, scaling->written.origin, "the sum is over the limit of %u terms",
                      MAX_ITEMS);
}

bool scale_rule(struct reading *reading, const struct written_row *rule) {
    struct row_scaling scaling = {reading, .written = *rule};
    reading->is_general = reading->is_general || !is_knapsack_rule(rule);
    struct row *row =
        check_size(&scaling) && count_copies(reading)
            ? model_add_row(&reading->input->model, (uint32_t)rule->count, reading->error)
            : NULL;
    if (!row)
        return false;
    scaling.numbers = row->coefficients;
    if (!scale_row(&scaling))
        return false;
    for (uint32_t i = 0; i < row->size; i++)
        row->items[i] = rule->terms[i].item;
    row->low = scaling.low;
    row->high = scaling.high;
    row->scale = scaling.scale;
    if (!sort_entries(row, reading->error) || !merge_entries(row, &scaling))
        return false;
    drop_spare_places(row);
    return true;
}

static bool are_all_tens(const struct objective *objective, uint32_t items) {
    for (uint32_t item = 0; item < items; item++)
        if (objective->values[item] % 10)
            return false;
    for (size_t i = 0; i < objective->pairs.count; i++)
        if (objective->pairs.at[i].value % 10)
            return false;
    return objective->constant % 10 == 0;
}

void drop_spare_value_places(struct objective *objective, uint32_t items) {
    for (; objective->scale.places > 0 && are_all_tens(objective, items);
         objective->scale.places--) {
        for (uint32_t item = 0; item < items; item++)
            objective->values[item] /= 10;
        for (size_t i = 0; i < objective->pairs.count; i++)
            objective->pairs.at[i].value /= 10;
        objective->constant /= 10;
    }
}

static bool gather_values(struct objective *objective, uint32_t items,
                          const struct row_scaling *scaling) {
    const struct term *terms = scaling->written.terms;
    int64_t sign = objective->minimised ? -1 : 1;
    memset(objective->values, 0, items * sizeof *objective->values);
    for (size_t i = 0; i < scaling->written.count; i++)
        if (terms[i].item != CONSTANT_TERM &&
            !add_within_63_bits(&objective->values[terms[i].item], sign * scaling->numbers[i]))
            return refuse_sum(scaling);
    objective->constant = sign * scaling->constant;
    objective->scale = scaling->scale;
    drop_spare_value_places(objective, items);
    return true;
}

bool scale_objective(struct reading *reading, uint32_t objective, const struct written_row *sum,
                     bool minimised) {
    struct model *model = &reading->input->model;
    struct row_scaling scaling = {reading, *sum, .objective = objective + 1};
    model->objectives[objective].minimised = minimised;
    bool ok = (NEW_ARRAY(scaling.numbers, sum->count) || out_of_memory(reading->error)) &&
              count_copies(reading) && scale_row(&scaling) &&
              gather_values(&model->objectives[objective], model->items, &scaling);
    free(scaling.numbers);
    return ok;
}

static bool is_negative(const char *text, bool negated) {
    struct decimal number;
    return (*text == '-') != negated && decimal_scan(text, &number) && number.digits != 0;
}

bool is_knapsack_rule(const struct written_row *rule) {
    if (rule->low || rule->range || (rule->high && is_negative(rule->high, false)))
        return false;
    for (size_t i = 0; i < rule->count; i++)
        if (rule->terms[i].item == CONSTANT_TERM ||
            is_negative(rule->terms[i].number, rule->terms[i].negated))
            return false;
    return true;
}
