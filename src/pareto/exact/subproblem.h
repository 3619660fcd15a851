/* A model with several objectives, as one with a single objective and a row for each floor. */
#pragma once

#include "core/brake.h"
#include "pareto/selections.h"

struct subproblem {
    double weights[MAX_OBJECTIVES]; /* on the scaled values; none is negative */
    int64_t floors[MAX_OBJECTIVES]; /* that a solution must reach */
    uint32_t failures;              /* of earlier tries; each makes the work four times as much */
};

struct subproblem_answer {
    bool found;
    /** There is no solution, or none with a greater weighted sum. Several weights are rounded, so
     * only with one does the second mean anything. */
    bool proved;
};

/** A pure function unless the brake acts. It writes the solution if it finds one. */
bool solve_subproblem(const struct pareto_problem *problem, const struct subproblem *subproblem,
                      struct brake brake, void *solution, struct subproblem_answer *answer,
                      struct error *error);
