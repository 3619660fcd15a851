#include "support/general_case.h"

static struct row *dense_row(struct model *model) {
    struct row *row = model_add_dense_row(model, &(struct error){0});
    assert_non_null(row);
    return row;
}

static uint32_t any_item(struct dice *dice, const struct model *model) {
    return (uint32_t)roll(dice, 0, model->items - 1);
}

static int64_t total_of(const struct row *row, const int64_t *counts) {
    int64_t total = 0;
    for (uint32_t entry = 0; entry < row->size; entry++)
        total += row->coefficients[entry] * counts[row_item(row, entry)];
    return total;
}

static int64_t any_size(struct dice *dice) {
    static const int64_t sizes[] = {3, 10, 100, 1000, 1000000, (int64_t)1 << 50};
    return sizes[roll(dice, 0, COUNT_OF(sizes) - 1)];
}

/* Its limits mostly admit `witness`, so that most models are feasible. */
static void add_linear_row(struct dice *dice, struct model *model, const int64_t *witness) {
    struct row *row = dense_row(model);
    int64_t size = any_size(dice), least = roll(dice, 0, 3) ? 1 : -size,
            density = roll(dice, 3, 12);
    for (uint32_t item = 0; item < model->items; item++)
        row->coefficients[item] = roll(dice, 0, 9) < density ? roll(dice, least, size) : 0;
    int64_t total = total_of(row, witness) + (roll(dice, 0, 9) ? 0 : roll(dice, -size, size));
    int64_t sides = roll(dice, 0, 9), slack = sides == 0 ? 0 : size / 2;
    row->high = sides < 7 ? total + roll(dice, 0, slack) : NO_HIGH;
    row->low = sides < 2 || sides >= 7 ? total - roll(dice, 0, slack) : NO_LOW;
}

static void add_logical_row(struct dice *dice, struct model *model, const int64_t *witness) {
    struct row *row = dense_row(model);
    int64_t kind = roll(dice, 0, 3);
    for (int64_t left = kind == 0 ? 2 : roll(dice, 2, 5); left > 0; left--)
        row->coefficients[any_item(dice, model)] = kind == 0 && left == 1 ? -1 : 1;
    row->high = max_i64(kind != 0, roll(dice, 0, 4) ? total_of(row, witness) : 0);
    row->low = kind == 1 ? min_i64(row->high, total_of(row, witness) + !roll(dice, 0, 9)) : NO_LOW;
}

struct model random_general_model(struct dice *dice, int bits) {
    int64_t ranges[MOST_CASE_ITEMS], witness[MOST_CASE_ITEMS];
    bool has_counts = roll(dice, 0, 2) == 0;
    uint32_t items = 0;
    for (double choices = 1; choices < ldexp(1, bits) && items < MOST_CASE_ITEMS; items++) {
        ranges[items] = has_counts ? roll(dice, 0, 5) : 1;
        choices *= (double)ranges[items] + 1;
    }
    struct model model;
    assert_true(model_create(&model, items, 1, &(struct error){0}));
    assert_true(model_add_bounds(&model, &(struct error){0}));
    for (uint32_t item = 0; item < items; item++) {
        model.lower[item] = has_counts && !roll(dice, 0, 2) ? roll(dice, -4, 3) : 0;
        model.upper[item] = model.lower[item] + ranges[item];
        witness[item] = model.lower[item] + (roll(dice, 0, 4) ? roll(dice, 0, ranges[item]) : 0);
    }
    for (int64_t left = roll(dice, 0, 5); left > 0; left--)
        add_linear_row(dice, &model, witness);
    bool follows_row = model.row_count > 0 && roll(dice, 0, 1); /* which makes a tree branch */
    for (int64_t left = roll(dice, 0, 1) ? roll(dice, 0, items) : 0; left > 0; left--)
        add_logical_row(dice, &model, witness);
    int64_t size = any_size(dice), step = roll(dice, 0, 3) ? 1 : 3, signs = roll(dice, 0, 3);
    for (uint32_t item = 0; item < items; item++) {
        int64_t value = follows_row ? model.rows[0].coefficients[item] + roll(dice, 0, 3)
                                    : roll(dice, signs == 0 ? -size : 0, size);
        model.objectives[0].values[item] = (signs == 1 ? -step : step) * value;
    }
    model.objectives[0].constant = roll(dice, -size, size);
    return model;
}

struct model random_groups(struct dice *dice, uint32_t items) {
    struct model model;
    assert_true(model_create(&model, items, 1, &(struct error){0}));
    struct row *resource = dense_row(&model);
    int64_t size = any_size(dice), total = 0, sign = roll(dice, 0, 2) ? 1 : -1;
    int64_t least = roll(dice, 0, 3) ? 0 : -size / 2, noise = roll(dice, 0, 1) ? size : 2;
    for (uint32_t item = 0; item < items; item++) {
        total += resource->coefficients[item] = roll(dice, least, size);
        model.objectives[0].values[item] =
            sign * (resource->coefficients[item] + roll(dice, -noise, noise));
    }
    *(sign > 0 ? &resource->high : &resource->low) = total / roll(dice, 2, 6);
    for (uint32_t first = 0, end; first < items; first = end) {
        struct row *group = dense_row(&model);
        end = min_u32(first + (uint32_t)roll(dice, 1, 5), items);
        for (uint32_t item = first; item < end; item++)
            group->coefficients[item] = 1;
        group->high = 1;
        group->low = roll(dice, 0, 1);
    }
    return model;
}

struct reduction reduced(const struct model *model) {
    struct reduction reduction;
    assert_true(reduce_model(&reduction, model, &NO_LIMITS));
    return reduction;
}

bool is_solution(const struct model *model, const int64_t *counts, int64_t *value) {
    for (const struct row *row = model->rows; row < model->rows + model->row_count; row++) {
        int64_t total = total_of(row, counts);
        if (total < row->low || total > row->high)
            return false;
    }
    *value = model->objectives[0].constant;
    for (uint32_t item = 0; item < model->items; item++) {
        if (counts[item] < item_lower(model, item) || counts[item] > item_upper(model, item))
            return false;
        *value += model->objectives[0].values[item] * counts[item];
    }
    return true;
}

static bool next_counts(struct enumeration *enumeration) {
    const struct model *model = enumeration->model;
    uint32_t item = 0;
    for (; item < model->items &&
           (!enumeration->begun || enumeration->counts[item] == item_upper(model, item));
         item++)
        enumeration->counts[item] = item_lower(model, item);
    if (!enumeration->begun)
        return enumeration->begun = true;
    if (item < model->items)
        enumeration->counts[item]++;
    return item < model->items;
}

bool next_solution(struct enumeration *enumeration) {
    while (next_counts(enumeration))
        if (is_solution(enumeration->model, enumeration->counts, &enumeration->value))
            return true;
    return false;
}

int64_t enumerated_optimum(const struct model *model) {
    int64_t best = NO_VALUE;
    for (struct enumeration each = {model}; next_solution(&each);)
        best = max_i64(best, each.value);
    return best;
}

struct model model_of_program(const struct program *program) {
    struct model model;
    assert_true(model_create(&model, program->size.items, 1, &(struct error){0}));
    assert_true(model_add_bounds(&model, &(struct error){0}));
    model.objectives[0].constant = program->constant;
    for (uint32_t item = 0; item < model.items; item++) {
        model.objectives[0].values[item] = program->values[item];
        model.upper[item] = program->upper[item];
    }
    for (uint32_t number = 0; number < program->size.rows; number++) {
        struct row *row = dense_row(&model);
        row->low = program->low[number];
        row->high = program->high[number];
        FOR_ROW (entry, program, number)
            row->coefficients[entry->index] = entry->coefficient;
    }
    return model;
}
