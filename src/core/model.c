#include "core/model.h"

#include "core/arrays.h"

bool model_create(struct model *model, uint32_t items, uint32_t objectives, struct error *error) {
    *model = (struct model){.items = items, .objective_count = objectives};
    if (!NEW_ARRAY(model->rows, 0)) /* so that a model with no rows can be walked too */
        return out_of_memory(error);
    for (uint32_t k = 0; k < objectives; k++)
        if (!NEW_ARRAY(model->objectives[k].values, items)) {
            model_free(model);
            return out_of_memory(error);
        }
    return true;
}

void model_drop_rows(struct model *model) {
    for (uint32_t row = 0; row < model->row_count; row++) {
        free(model->rows[row].items);
        free(model->rows[row].coefficients);
    }
    model->row_count = 0;
}

void model_free(struct model *model) {
    model_drop_rows(model);
    for (uint32_t k = 0; k < model->objective_count; k++)
        free(model->objectives[k].values);
    free(model->objectives[0].pairs.at);
    free(model->rows);
    free(model->lower);
    free(model->upper);
    free(model->stated_lower);
    free(model->stated_upper);
    free(model->steps);
    *model = (struct model){0};
}

static struct row *add_row(struct model *model, uint32_t size, bool dense, struct error *error) {
    struct row row = {.size = size, .low = NO_LOW, .high = NO_HIGH};
    if (model->row_count == MAX_ROWS) {
        error_set(error, ERROR_INPUT, "the model is over the limit of %u rules", MAX_ROWS);
    } else if (GROW(model->rows, model->row_room, (size_t)model->row_count + 1) &&
               NEW_ARRAY(row.coefficients, size) && (dense || NEW_ARRAY(row.items, size))) {
        model->rows[model->row_count] = row;
        return &model->rows[model->row_count++];
    } else {
        out_of_memory(error);
    }
    free(row.coefficients);
    return NULL;
}

struct row *model_add_row(struct model *model, uint32_t size, struct error *error) {
    return add_row(model, size, false, error);
}

struct row *model_add_dense_row(struct model *model, struct error *error) {
    return add_row(model, model->items, true, error);
}

bool model_create_dense(struct model *model, uint32_t items, uint32_t rows, uint32_t objectives,
                        struct error *error) {
    if (!model_create(model, items, objectives, error))
        return false;
    while (model->row_count < rows) {
        struct row *row = model_add_dense_row(model, error);
        if (!row) {
            model_free(model);
            return false;
        }
        row->high = 0;
    }
    return true;
}

void objective_minimise(struct objective *objective, uint32_t items) {
    if (objective->minimised)
        return;
    objective->minimised = true;
    objective->constant = -objective->constant;
    for (uint32_t item = 0; item < items; item++)
        objective->values[item] = -objective->values[item];
}

bool model_add_bounds(struct model *model, struct error *error) {
    bool had_upper = model->upper != NULL;
    if (!(model->lower || NEW_ARRAY(model->lower, model->items)) ||
        !(had_upper || NEW_ARRAY(model->upper, model->items)))
        return out_of_memory(error);
    for (uint32_t item = 0; !had_upper && item < model->items; item++)
        model->upper[item] = 1;
    return true;
}
