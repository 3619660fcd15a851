#include "pareto/problem_kinds.h"

#include "pareto/benchmark.h"
#include "pareto/robots/robot.h"

struct variable_bounds bounds_of(const struct pareto_problem *problem, uint32_t variable) {
    if (problem->kind == PROBLEM_CALLBACK)
        return (struct variable_bounds){problem->callback.lower[variable],
                                        problem->callback.upper[variable]};
    return problem->kind == PROBLEM_ROBOT
               ? (struct variable_bounds){-WEIGHT_LIMIT, WEIGHT_LIMIT}
               : (struct variable_bounds){0, benchmark_upper(problem, variable)};
}

const char *built_in_name(const struct pareto_problem *problem) {
    return problem->kind == PROBLEM_ROBOT       ? task_names[problem->robot->task].name
           : problem->kind == PROBLEM_BENCHMARK ? benchmark_names[problem->benchmark]
                                                : NULL;
}
