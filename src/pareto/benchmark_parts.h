/* What both forms of the test problems, the plain and the fast, are made of. */
#pragma once

#include "pareto/problem.h"

enum { SUBCOMPONENTS = 5 };

// clang-format off
enum shape_function {
    BOWL, RIPPLED_BOWL, TENTH_ROOTS, SLOPE,                   /* DTLZ's */
    SPHERE, SCHWEFEL, ROSENBROCK, RASTRIGIN, GRIEWANK, ACKLEY /* LSMOP's */
};
// clang-format on

enum front_form { FLAT, ROUND, CURVE, DISCONNECTED };

SHARED_INLINE enum front_form front_form(enum benchmark benchmark) {
    if (benchmark == DTLZ7 || benchmark == LSMOP9)
        return DISCONNECTED;
    if (benchmark == DTLZ5 || benchmark == DTLZ6)
        return CURVE;
    return benchmark == DTLZ1 || (benchmark >= LSMOP1 && benchmark <= LSMOP4) ? FLAT : ROUND;
}
