/* The solutions of a model with several objectives, and their check. */
#pragma once

#include "backends/team.h"
#include "core/input.h"
#include "pareto/front.h"
#include "pareto/solution.h"

/** It borrows the input, which has been finished. */
struct pareto_problem knapsack_problem(const struct input *knapsack);

static inline int64_t count_in(const struct pareto_problem *problem, const void *solution,
                               uint32_t item) {
    return problem->has_counts ? ((const int64_t *)solution)[item] : holds_item(solution, item);
}

void store_selection(const struct pareto_problem *problem, const struct selection *selection,
                     void *solution);

/** Writes the values of a feasible solution. */
void evaluate_solution(const struct pareto_problem *problem, const void *solution, int64_t *point);

/** The least that an objective can be within the items' bounds. */
int64_t least_value(const struct model *model, uint32_t objective);

/** Gives every solution and its point to the answer checker. */
bool check_front(const struct pareto_problem *problem, const struct front *front, struct team *team,
                 struct error *error);
