#include "pareto/selections.h"

#include "core/bits.h"
#include "core/check.h"
#include "presolve/knapsack.h"

enum { CHECKS_AT_A_TIME = 16 };

struct pareto_problem knapsack_problem(const struct input *knapsack) {
    const struct model *model = &knapsack->model;
    struct pareto_problem problem = {PROBLEM_KNAPSACK, model->objective_count, model->items,
                                     .knapsack = knapsack, .has_rules = !has_knapsack_shape(model)};
    for (uint32_t item = 0; item < model->items; item++) {
        problem.has_counts |= item_lower(model, item) < 0 || item_upper(model, item) > 1;
        problem.has_rules |= item_upper(model, item) != 1;
    }
    for (uint32_t row = 0; row < model->row_count; row++)
        problem.has_rules |= model->rows[row].size < model->items;
    return problem;
}

void store_selection(const struct pareto_problem *problem, const struct selection *selection,
                     void *solution) {
    memset(solution, 0, solution_size(problem));
    for (uint32_t i = 0; i < selection->count; i++) {
        if (problem->has_counts)
            ((int64_t *)solution)[selection->items[i]] = selection_count(selection, i);
        else
            flip_item(solution, selection->items[i]);
    }
}

void evaluate_solution(const struct pareto_problem *problem, const void *solution, int64_t *point) {
    for (uint32_t k = 0; k < problem->objectives; k++) {
        const struct objective *objective = &problem->knapsack->model.objectives[k];
        int64_t sum = objective->constant;
        for (uint32_t item = 0; problem->has_counts && item < problem->variables; item++)
            sum += objective->values[item] * count_in(problem, solution, item);
        for (size_t first = 0; !problem->has_counts && first < problem->variables; first += 64)
            for (uint64_t rest = item_word(solution, first); rest; rest &= rest - 1)
                sum += objective->values[first + lowest_bit(rest)];
        point[k] = sum;
    }
}

int64_t least_value(const struct model *model, uint32_t objective) {
    const int64_t *values = model->objectives[objective].values;
    int128 sum = model->objectives[objective].constant;
    for (uint32_t item = 0; item < model->items && sum > -INT64_MAX; item++)
        sum += (int128)values[item] *
               (values[item] < 0 ? item_upper(model, item) : item_lower(model, item));
    return sum > -INT64_MAX ? (int64_t)sum : -INT64_MAX;
}

struct front_check {
    const struct pareto_problem *problem;
    const struct front *front;
    struct error *error; /* of the first thread to fail */
    atomic_bool failed;
};

static void list_items(const struct pareto_problem *problem, const void *solution,
                       struct selection *selection) {
    uint32_t taken = 0;
    for (uint32_t item = 0; problem->has_counts && item < problem->variables; item++) {
        selection->items[taken] = item;
        selection->counts[taken] = count_in(problem, solution, item);
        taken += selection->counts[taken] != 0;
    }
    for (uint32_t first = 0; !problem->has_counts && first < problem->variables; first += 64)
        for (uint64_t rest = item_word(solution, first); rest; rest &= rest - 1)
            selection->items[taken++] = first + lowest_bit(rest);
    selection->count = taken;
}

static bool check_entry(const struct front_check *check, size_t i, struct selection *selection,
                        struct error *error) {
    const struct input *input = check->problem->knapsack;
    list_items(check->problem, front_solution(check->front, i), selection);
    bool ok = check_rules(input, selection, NULL, error);
    for (uint32_t k = 0; ok && k < input->model.objective_count; k++)
        ok = check_value(&input->model.objectives[k], selection, front_point(check->front, i)[k],
                         error);
    return ok;
}

static void check_some(void *context, size_t begin, size_t end, uint32_t thread) {
    (void)thread;
    struct front_check *check = context;
    const struct pareto_problem *problem = check->problem;
    struct selection selection;
    struct error error;
    bool ok = selection_create(&selection, problem->variables, problem->has_counts, &error);
    for (size_t i = begin; ok && i < end; i++)
        ok = check_entry(check, i, &selection, &error);
    if (!ok && !atomic_exchange(&check->failed, true))
        *check->error = error;
    selection_free(&selection);
}

bool check_front(const struct pareto_problem *problem, const struct front *front, struct team *team,
                 struct error *error) {
    struct front_check check = {problem, front, .error = error};
    team_for(team, front->count, CHECKS_AT_A_TIME, check_some, &check);
    return !check.failed;
}
