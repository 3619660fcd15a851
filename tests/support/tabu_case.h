/* A seeded random instance of several constraints, planned for the tabu search. */
#pragma once

#include "methods/tabu/planner.h"
#include "support/testing.h"

struct tabu_case {
    struct instance instance;
    struct matrix matrix;
    struct relaxation relaxation;
    struct planner *planner;
    struct epoch *epoch;
};

/** Successive numbers run through every size of kernel. */
struct tabu_case tabu_case_open(uint64_t number);
void tabu_case_close(struct tabu_case *sample);
