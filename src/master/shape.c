#include "master/shape.h"

#include "core/arrays.h"
#include "core/check.h"
#include "presolve/bounds.h"

bool shape_as_knapsack(struct shape *shape, struct error *error) {
    return (has_knapsack_shape(shape->model) || restate(&shape->restated, shape->model, error)) &&
           knapsack_open(&shape->knapsack,
                         is_restated(shape) ? &shape->restated.plain : shape->model, error);
}

void shape_close(struct shape *shape) {
    knapsack_close(&shape->knapsack);
    restatement_free(&shape->restated);
}

bool shape_from_model(const struct shape *shape, const struct selection *selection,
                      struct solution *shaped, struct error *error) {
    const struct model *model = shape->model;
    if (!shape->knapsack.model)
        return shaped->found = clamp_to_bounds(model, selection, &shaped->selection, error) &&
                               selection_value(&model->objectives[0], &shaped->selection,
                                               &shaped->value, error);
    if (!is_restated(shape))
        return knapsack_from_model(&shape->knapsack, selection, shaped, error);
    struct selection clamped = {0}, plain = {0};
    bool ok = clamp_to_bounds(model, selection, &clamped, error) &&
              restated_from_model(&shape->restated, &clamped, &plain, error) &&
              knapsack_from_model(&shape->knapsack, &plain, shaped, error);
    selection_free(&clamped);
    selection_free(&plain);
    return ok;
}

static bool select_in_model(const struct shape *shape, const struct selection *shaped,
                            struct selection *selection, struct error *error) {
    if (!shape->knapsack.model)
        return selection_copy(selection, shaped, error);
    if (!is_restated(shape))
        return knapsack_to_model(&shape->knapsack, shaped, selection, error);
    struct selection plain = {0};
    bool ok = knapsack_to_model(&shape->knapsack, shaped, &plain, error) &&
              restated_to_model(&shape->restated, &plain, selection, error);
    selection_free(&plain);
    return ok;
}

static bool add_counts(struct selection *selection, struct error *error) {
    if (!NEW_ARRAY(selection->counts, selection->count))
        return out_of_memory(error);
    for (uint32_t place = 0; place < selection->count; place++)
        selection->counts[place] = 1;
    return true;
}

bool shape_to_model(const struct shape *shape, const struct solution *shaped, bool with_counts,
                    struct solution *solution, struct error *error) {
    struct selection *selection = &solution->selection;
    *solution = (struct solution){true, .value = shaped->value + shape->restated.offset};
    if (select_in_model(shape, &shaped->selection, selection, error) &&
        (!with_counts || selection->counts || add_counts(selection, error)))
        return true;
    solution_free(solution);
    return false;
}
