/* Format 1 for a knapsack, which every version opens, and format 2 for all else. */
#include "presolve/knapsack.h"
#include "report/instance.h"
#include "report/parts.h"

static void put_list_of_names(struct json *json, const char *key, const struct names *names) {
    if (names->count) {
        json_break(json, 2);
        put_names(json, key, names);
    }
}

static void put_dense_row(struct json *json, const struct row *row, uint32_t items) {
    json_put_decimal(json, "capacity", row->high, row->scale.places);
    json_open_list(json, "weights");
    for (uint32_t item = 0, entry = 0; item < items; item++)
        json_put_decimal(json, NULL, next_coefficient(row, item, &entry), row->scale.places);
    json_close_list(json);
}

static void put_sparse_row(struct json *json, const struct row *row) {
    if (row->low != NO_LOW)
        json_put_decimal(json, "lower", row->low, row->scale.places);
    if (row->high != NO_HIGH)
        json_put_decimal(json, "upper", row->high, row->scale.places);
    else if (row->low == NO_LOW)
        json_put_null(json, "upper");
    json_open_list(json, "items");
    for (uint32_t entry = 0; entry < row->size; entry++)
        if (row->coefficients[entry] != 0)
            json_put_count(json, NULL, row_item(row, entry) + 1);
    json_close_list(json);
    json_open_list(json, "weights");
    for (uint32_t entry = 0; entry < row->size; entry++)
        if (row->coefficients[entry] != 0)
            json_put_decimal(json, NULL, row->coefficients[entry], row->scale.places);
    json_close_list(json);
}

static void put_constraints(struct json *json, const struct input *input, bool dense) {
    const struct model *model = &input->model;
    json_break(json, 2);
    json_open_list(json, "constraints");
    for (uint32_t row = 0; row < model->row_count; row++) {
        const char *name = name_at(&input->row_names, row);
        json_break(json, 4);
        json_open_object(json, NULL);
        if (name && *name)
            json_put_text(json, "name", name);
        if (dense)
            put_dense_row(json, &model->rows[row], model->items);
        else
            put_sparse_row(json, &model->rows[row]);
        json_close_object(json);
    }
    json_break(json, 2);
    json_close_list(json);
}

static void put_objective(struct json *json, const struct model *model) {
    const struct objective *objective = &model->objectives[0];
    int64_t sign = objective->minimised ? -1 : 1;
    json_break(json, 2);
    json_open_list(json, "values");
    for (uint32_t item = 0; item < model->items; item++)
        json_put_decimal(json, NULL, sign * objective->values[item], objective->scale.places);
    json_close_list(json);
    if (objective->constant != 0) {
        json_break(json, 2);
        json_put_decimal(json, "constant", sign * objective->constant, objective->scale.places);
    }
}

static void put_pairs(struct json *json, const struct objective *objective) {
    if (objective->pairs.count == 0)
        return;
    json_break(json, 2);
    json_open_list(json, "pairs");
    for (size_t i = 0; i < objective->pairs.count; i++) {
        struct item_pair pair = objective->pairs.at[i];
        if (i == 0 || pair.first != objective->pairs.at[i - 1].first)
            json_break(json, 4);
        json_open_list(json, NULL);
        json_put_count(json, NULL, pair.first + 1);
        json_put_count(json, NULL, pair.second + 1);
        json_put_decimal(json, NULL, in_own_sign(objective, pair.value), objective->scale.places);
        json_close_list(json);
    }
    json_break(json, 2);
    json_close_list(json);
}

/* Nothing if all are `usual`. */
static void put_bounds(struct json *json, const char *key, const struct model *model,
                       int64_t (*bound_of)(const struct model *, uint32_t), int64_t usual,
                       int64_t none) {
    uint32_t first = 0;
    while (first < model->items && bound_of(model, first) == usual)
        first++;
    if (first == model->items)
        return;
    json_break(json, 2);
    json_open_list(json, key);
    for (uint32_t item = 0; item < model->items; item++) {
        if (bound_of(model, item) == none)
            json_put_null(json, NULL);
        else
            json_put_decimal(json, NULL, bound_of(model, item), 0);
    }
    json_close_list(json);
}

static void put_format_1(struct json *json, const struct input *input) {
    const struct model *model = &input->model;
    json_put_count(json, "format", 1);
    put_list_of_names(json, "names", &input->item_names);
    put_objective(json, model);
    if (model->upper) {
        json_break(json, 2);
        json_put_decimals(json, "quantities", model->upper, model->items, 0);
    }
    put_constraints(json, input, true);
}

static void put_format_2(struct json *json, const struct input *input) {
    const struct model *model = &input->model;
    json_put_count(json, "format", 2);
    json_break(json, 2);
    json_put_text(json, "sense", model->objectives[0].minimised ? "minimize" : "maximize");
    put_list_of_names(json, "knapsacks", &input->knapsack_names);
    put_list_of_names(json, "names", &input->item_names);
    put_objective(json, model);
    put_pairs(json, &model->objectives[0]);
    put_bounds(json, "lower", model, stated_lower, 0, NO_LOW);
    put_bounds(json, "upper", model, stated_upper, 1, NO_HIGH);
    put_constraints(json, input, false);
}

bool write_json_instance(const struct input *input, FILE *file, const struct warnings *warnings,
                         struct error *error) {
    (void)warnings, (void)error;
    const struct model *model = &input->model;
    struct json json = {file, .tight = true};
    json_open_object(&json, NULL);
    json_break(&json, 2);
    if (has_knapsack_shape(model) && !model->stated_upper && !input->knapsack_names.count &&
        fits_densely(model))
        put_format_1(&json, input);
    else
        put_format_2(&json, input);
    json_break(&json, 0);
    json_close_object(&json);
    return true;
}
