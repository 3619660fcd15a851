#include "pareto/knapsack.h"

#include "core/bits.h"
#include "core/check.h"
#include "pareto/solution.h"
#include "presolve/instance.h"

bool knapsack_share(struct input *knapsack, struct comm *comm, struct error *error) {
    struct model *model = &knapsack->model;
    uint32_t sizes[] = {model->items, model->row_count, knapsack->model.objective_count};
    comm_broadcast(comm, sizes, sizeof sizes);
    bool ok =
        comm->rank == MASTER || model_create_dense(model, sizes[0], sizes[1], sizes[2], error);
    if (!comm_agree(comm, ok, error))
        return false;
    size_t row_size = model->items * sizeof(int64_t);
    for (uint32_t k = 0; k < knapsack->model.objective_count; k++)
        comm_broadcast(comm, knapsack->model.objectives[k].values, row_size);
    for (uint32_t row = 0; row < model->row_count; row++) {
        comm_broadcast(comm, model->rows[row].coefficients, row_size);
        comm_broadcast(comm, &model->rows[row].high, sizeof(int64_t));
    }
    return true;
}

void knapsack_evaluate(const struct input *knapsack, const void *solution, int64_t *point) {
    for (uint32_t k = 0; k < knapsack->model.objective_count; k++) {
        int64_t sum = 0;
        for (size_t first = 0; first < knapsack->model.items; first += 64)
            for (uint64_t rest = item_word(solution, first); rest; rest &= rest - 1)
                sum += knapsack->model.objectives[k].values[first + lowest_bit(rest)];
        point[k] = sum;
    }
}

/* What a row's sum gains from one solution to another. Neighbours on a front differ in few items.
 */
static int128 change_in(const int64_t *row, uint32_t items, const void *from, const void *to) {
    int128 change = 0;
    for (size_t first = 0; first < items; first += 64) {
        uint64_t before = item_word(from, first), after = item_word(to, first);
        for (uint64_t rest = after & ~before; rest; rest &= rest - 1)
            change += row[first + lowest_bit(rest)];
        for (uint64_t rest = before & ~after; rest; rest &= rest - 1)
            change -= row[first + lowest_bit(rest)];
    }
    return change;
}

/* Given that the entry before it is right and has these `loads`, which become its own. */
static bool follows(const struct input *knapsack, const struct front *front, size_t i,
                    int64_t *loads) {
    const struct model *model = &knapsack->model;
    const void *from = front_solution(front, i - 1), *to = front_solution(front, i);
    for (uint32_t row = 0; row < model->row_count; row++) {
        const struct row *constraint = &model->rows[row];
        int128 load = loads[row] + change_in(constraint->coefficients, model->items, from, to);
        if (load > constraint->high)
            return false;
        loads[row] = (int64_t)load;
    }
    for (uint32_t k = 0; k < knapsack->model.objective_count; k++)
        if (front_point(front, i - 1)[k] +
                change_in(knapsack->model.objectives[k].values, model->items, from, to) !=
            front_point(front, i)[k])
            return false;
    return true;
}

static bool check_entry(const struct input *knapsack, const struct front *front, size_t i,
                        int64_t *loads, struct error *error) {
    const struct model *model = &knapsack->model;
    struct selection selection = {.items =
                                      calloc((size_t)model->items + 1, sizeof *selection.items)};
    bool ok = selection.items || out_of_memory(error);
    for (uint32_t item = 0; ok && item < model->items; item++) {
        selection.items[selection.count] = item;
        selection.count += holds_item(front_solution(front, i), item);
    }
    ok = ok && check_rules(knapsack, &selection, loads, error);
    for (uint32_t k = 0; ok && k < model->objective_count; k++)
        ok = check_value(&model->objectives[k], &selection, front_point(front, i)[k], error);
    free(selection.items);
    return ok;
}

bool knapsack_check_front(const struct input *knapsack, const struct front *front,
                          struct error *error) {
    int64_t loads[MAX_CONSTRAINTS] = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < front->count; i++)
        ok = (i > 0 && follows(knapsack, front, i, loads)) ||
             check_entry(knapsack, front, i, loads, error);
    return ok;
}
