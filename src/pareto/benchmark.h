/* The test problems DTLZ1-7 (Deb, Thiele, Laumanns and Zitzler, 2005) and LSMOP1-9 (Cheng, Jin,
 * Olhofer and Sendhoff, 2017). The first objectives - 1 variables give a place along the front, and
 * the others the distance from it. */
#pragma once

#include "core/points.h"
#include "pareto/benchmark_parts.h"

/** In the order of the enumeration, then NULL. */
extern const char *const benchmark_names[];

/** The size that the problem's authors suggest. */
uint32_t usual_variables(enum benchmark benchmark, uint32_t objectives);

bool benchmark_check(const struct pareto_problem *problem, struct error *error);

/** Every lower bound is 0. */
float benchmark_upper(const struct pareto_problem *problem, uint32_t variable);

/** LSMOP has a group of variables for each objective, and DTLZ just one. */
enum shape_function group_function(enum benchmark benchmark, uint32_t group);

/** LSMOP's: the length of each subcomponent of a group. */
uint32_t subcomponent_length(const struct pareto_problem *problem, uint32_t group);

/** LSMOP's: the factor on a variable before 10 times the first is taken from it. */
double linkage(const struct pareto_problem *problem, uint32_t variable);

/** Plainly, and in double precision. */
void benchmark_evaluate(const struct pareto_problem *problem, const double *variables,
                        double *objectives);

/** About 3,000 points of the true front. */
bool benchmark_front(const struct pareto_problem *problem, struct points *front,
                     struct error *error);
