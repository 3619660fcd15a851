/* What each kind of problem answers in its own way. */
#pragma once

#include "pareto/problem.h"

struct variable_bounds {
    float lower, upper;
};

/** Of a real variable. */
struct variable_bounds bounds_of(const struct pareto_problem *problem, uint32_t variable);

/** As --problem takes it, or NULL. */
const char *built_in_name(const struct pareto_problem *problem);
