#include "io/format.h"
#include "report/instance.h"
#include "report/parts.h"

static void put_constraints(struct json *json, const struct input *input) {
    const struct model *items = &input->model;
    json_open_list(json, "constraints");
    for (uint32_t row = 0; row < items->row_count; row++) {
        const struct row *constraint = &items->rows[row];
        const char *name = name_at(&input->row_names, row);
        json_break(json, 4);
        json_open_object(json, NULL);
        if (name && *name)
            json_put_text(json, "name", name);
        json_put_decimal(json, "capacity", constraint->high, constraint->scale.places);
        json_put_decimals(json, "weights", constraint->coefficients, items->items,
                          constraint->scale.places);
        json_close_object(json);
    }
    json_break(json, 2);
    json_close_list(json);
}

void write_json_instance(const struct input *input, FILE *file) {
    const struct model *items = &input->model;
    struct json json = {file, .tight = true};
    json_open_object(&json, NULL);
    json_break(&json, 2);
    json_put_count(&json, "format", JSON_INSTANCE_FORMAT);
    if (input->item_names.count) {
        json_break(&json, 2);
        put_names(&json, "names", &input->item_names);
    }
    json_break(&json, 2);
    json_put_decimals(&json, "values", items->objectives[0].values, items->items,
                      items->objectives[0].scale.places);
    if (input->model.upper) {
        json_break(&json, 2);
        json_put_decimals(&json, "quantities", input->model.upper, items->items, 0);
    }
    json_break(&json, 2);
    put_constraints(&json, input);
    json_break(&json, 0);
    json_close_object(&json);
}
