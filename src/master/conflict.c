#include "master/conflict.h"

#include "core/arrays.h"
#include "presolve/bounds.h"

static uint32_t crossed_item(const struct model *model, bool as_stated) {
    for (uint32_t item = 0; (model->lower || model->upper) && item < model->items; item++)
        if (as_stated ? stated_lower(model, item) > stated_upper(model, item)
                      : item_lower(model, item) > item_upper(model, item))
            return item;
    return NO_INDEX;
}

static uint32_t crossed_row(const struct model *model) {
    for (uint32_t row = 0; row < model->row_count; row++)
        if (model->rows[row].low > model->rows[row].high)
            return row;
    return NO_INDEX;
}

bool has_crossing(const struct model *model) {
    return crossed_row(model) != NO_INDEX || crossed_item(model, false) != NO_INDEX;
}

static bool mark_conflict(const struct model *model, struct brake brake, bool *marked,
                          struct error *error) {
    uint32_t row = crossed_row(model), item = crossed_item(model, false);
    if (row != NO_INDEX)
        return marked[row] = true;
    struct selection rows = {0};
    struct recipe recipe;
    bool ok = item != NO_INDEX ||
              (method_recipe(method_id(PROOF_NAME), model, GENERAL_FORM, &recipe, error) &&
               recipe.prover->find_conflict(model, brake, &rows, error));
    for (uint32_t i = 0; ok && i < rows.count; i++)
        marked[rows.items[i]] = true;
    selection_free(&rows);
    return ok && mark_bounding_rows(model, marked, error);
}

bool conflict_find(struct conflict *conflict, const struct model *model, struct brake brake,
                   struct error *error) {
    *conflict = (struct conflict){.item = crossed_item(model, true)};
    if (conflict->item != NO_INDEX)
        return true;
    bool *marked;
    if (!NEW_ARRAY(marked, model->row_count))
        return out_of_memory(error);
    bool ok = mark_conflict(model, brake, marked, error) &&
              selection_from_flags(&conflict->rows, marked, model->row_count, error);
    free(marked);
    return ok;
}
