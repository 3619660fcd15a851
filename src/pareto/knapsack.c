#include "pareto/knapsack.h"

#include "core/check.h"
#include "pareto/pareto.h"

void knapsack_free(struct knapsack *knapsack) {
    for (uint32_t k = 1; k < knapsack->objectives; k++)
        free(knapsack->values[k]);
    instance_free(&knapsack->instance);
    *knapsack = (struct knapsack){0};
}

static bool create(struct knapsack *knapsack, const uint32_t sizes[3], struct error *error) {
    if (!instance_create(&knapsack->instance, sizes[0], sizes[1], error))
        return false;
    knapsack->values[0] = knapsack->instance.values;
    for (knapsack->objectives = 1; knapsack->objectives < sizes[2]; knapsack->objectives++)
        if (!(knapsack->values[knapsack->objectives] = calloc(sizes[0] + 1, sizeof(int64_t))))
            return out_of_memory(error);
    return true;
}

bool knapsack_share(struct knapsack *knapsack, struct comm *comm, struct error *error) {
    struct instance *instance = &knapsack->instance;
    uint32_t sizes[] = {instance->items, instance->constraint_count, knapsack->objectives};
    comm_broadcast(comm, sizes, sizeof sizes);
    if (!comm_agree(comm, comm->rank == MASTER || create(knapsack, sizes, error), error))
        return false;
    size_t row_size = instance->items * sizeof(int64_t);
    for (uint32_t k = 0; k < knapsack->objectives; k++)
        comm_broadcast(comm, knapsack->values[k], row_size);
    for (uint32_t row = 0; row < instance->constraint_count; row++) {
        comm_broadcast(comm, instance->constraints[row].weights, row_size);
        comm_broadcast(comm, &instance->constraints[row].capacity, sizeof(int64_t));
    }
    return true;
}

bool item_fits(const struct knapsack *knapsack, uint32_t item) {
    const struct instance *instance = &knapsack->instance;
    for (uint32_t row = 0; row < instance->constraint_count; row++)
        if (instance->constraints[row].weights[item] > instance->constraints[row].capacity)
            return false;
    return true;
}

void knapsack_evaluate(const struct knapsack *knapsack, const void *solution, int64_t *point) {
    for (uint32_t k = 0; k < knapsack->objectives; k++) {
        point[k] = 0;
        for (uint32_t item = 0; item < knapsack->instance.items; item++)
            point[k] += knapsack->values[k][item] * holds_item(solution, item);
    }
}

bool knapsack_check_front(const struct knapsack *knapsack, const struct front *front,
                          struct error *error) {
    struct instance view = knapsack->instance;
    struct selection selection = {calloc((size_t)view.items + 1, sizeof *selection.items), 0};
    int64_t weights[MAX_CONSTRAINTS];
    bool ok = selection.items || out_of_memory(error);
    for (size_t i = 0; ok && i < front->count; i++) {
        selection.count = 0;
        for (uint32_t item = 0; item < view.items; item++) {
            selection.items[selection.count] = item;
            selection.count += holds_item(front_solution(front, i), item);
        }
        for (uint32_t k = 0; ok && k < knapsack->objectives; k++) {
            view.values = knapsack->values[k];
            view.value_scale = knapsack->scales[k];
            view.constraint_count = k == 0 ? knapsack->instance.constraint_count : 0;
            ok = check_selection(&view, &selection, front_point(front, i)[k], weights, error);
        }
    }
    free(selection.items);
    return ok;
}
