#include "methods/dp/best/single_row.h"

#include "core/arrays.h"
#include "presolve/finish.h"
#include "presolve/knapsack.h"
#include "presolve/restate.h"

static void copy_knapsack(struct single_row *row, const struct model *model) {
    const struct row *capacity = &model->rows[0];
    row->plain.rows[0].high = capacity->high;
    for (uint32_t entry = 0; entry < capacity->size; entry++)
        row->plain.rows[0].coefficients[row_item(capacity, entry)] = capacity->coefficients[entry];
    for (uint32_t item = 0; item < model->items; item++) {
        row->plain.upper[item] = item_upper(model, item);
        bool is_free_gain =
            row->plain.rows[0].coefficients[item] == 0 && model->objectives[0].values[item] > 0;
        row->base[item] = is_free_gain ? item_upper(model, item) : 0;
        row->directions[item] = is_free_gain ? -1 : 1;
        row->offset += row->base[item] * model->objectives[0].values[item];
    }
}

/* A restatement fixes the items that are in no rule, but here they may leave their best count. */
static void copy_restated(struct single_row *row, const struct model *model,
                          const struct restatement *restated) {
    const struct row *capacity = &restated->plain.rows[0];
    row->plain.rows[0].high = capacity->high;
    row->offset = restated->offset;
    for (uint32_t item = 0, place = 0; item < model->items; item++) {
        row->plain.upper[item] = restated->spans[item];
        row->base[item] = restated->base[item];
        row->directions[item] = restated->directions[item];
        if (row->directions[item] != 0)
            row->plain.rows[0].coefficients[item] = capacity->coefficients[place++];
        else
            row->directions[item] = model->objectives[0].values[item] > 0 ? -1 : 1;
    }
}

/* With `wanted` copies of an item that gains nothing, as many other solutions are as good. */
static bool finish_items(struct single_row *row, const struct model *model, uint32_t wanted) {
    struct model *plain = &row->plain;
    int128 least = row->offset;
    for (uint32_t item = 0; item < model->items; item++) {
        int64_t value = row->directions[item] * model->objectives[0].values[item];
        int64_t weight = plain->rows[0].coefficients[item], *most = &plain->upper[item];
        plain->objectives[0].values[item] = value;
        if (weight > 0)
            *most = min_i64(*most, plain->rows[0].high / weight);
        if (value <= 0) {
            *most = min_i64(*most, wanted - 1);
            least += (int128)value * *most;
        }
    }
    return least > INFEASIBLE_BOUND && least - row->offset > INFEASIBLE_BOUND;
}

static bool make_room(struct single_row *row, uint32_t items) {
    struct error ignored;
    return model_create_dense(&row->plain, items, 1, 1, &ignored) &&
           NEW_ARRAY(row->plain.upper, items) && NEW_ARRAY(row->base, items) &&
           NEW_ARRAY(row->directions, items);
}

bool single_row_open(struct single_row *row, const struct model *model, uint32_t wanted) {
    *row = (struct single_row){0};
    struct restatement restated = {0};
    struct error ignored;
    bool is_plain = model->row_count == 1 && has_knapsack_shape(model);
    bool ok = (is_plain || (has_small_sums(model) && restate(&restated, model, &ignored) &&
                            !restated.obstacle && restated.plain.row_count == 1)) &&
              make_room(row, model->items);
    if (ok && is_plain)
        copy_knapsack(row, model);
    else if (ok)
        copy_restated(row, model, &restated);
    restatement_free(&restated);
    return ok && finish_items(row, model, wanted);
}

void single_row_close(struct single_row *row) {
    model_free(&row->plain);
    free(row->base);
    free(row->directions);
}
