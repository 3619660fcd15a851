/* The three kinds of problem with several objectives. */
#pragma once

#include "core/model.h"

struct input;

// clang-format off
enum benchmark {
    DTLZ1, DTLZ2, DTLZ3, DTLZ4, DTLZ5, DTLZ6, DTLZ7,
    LSMOP1, LSMOP2, LSMOP3, LSMOP4, LSMOP5, LSMOP6, LSMOP7, LSMOP8, LSMOP9,
    BENCHMARK_COUNT
};
// clang-format on

/** A caller's objectives, all minimised. `evaluate` returns 0 on success. */
struct callback {
    int (*evaluate)(size_t count, const float *variables, float *objectives, void *context);
    void *context;
    bool on_device;             /* the arrays that it is given are in the card's memory */
    const float *lower, *upper; /* for each variable */
};

enum problem_kind { PROBLEM_KNAPSACK, PROBLEM_BENCHMARK, PROBLEM_CALLBACK };

struct pareto_problem {
    enum problem_kind kind;
    uint32_t objectives, variables; /* a knapsack's variables are its items */
    const struct input *knapsack;
    bool has_rules;  /* beyond capacities on all of its items, which may each be taken once */
    bool has_counts; /* other than 0 and 1 */
    enum benchmark benchmark;
    struct callback callback;
};

enum pareto_method {
    PARETO_GRASP,
    PARETO_NSGA3,
    PARETO_MOEAD,
    PARETO_HYPE,
    PARETO_RVEA,
    PARETO_EXACT
};
