/* The kinds of problem with several objectives. */
#pragma once

#include "core/model.h"
#include "core/points.h"

struct input;
struct robot;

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

/** Checkpoints store the numbers of these, and those of the methods and the benchmarks. */
enum problem_kind { PROBLEM_KNAPSACK, PROBLEM_BENCHMARK, PROBLEM_CALLBACK, PROBLEM_ROBOT };

/** Whether its objectives come from an evaluator, and not from the steps that breed. */
SHARED_INLINE bool is_costly(enum problem_kind kind) {
    return kind == PROBLEM_CALLBACK || kind == PROBLEM_ROBOT;
}

/** Sums of squares of objectives must stay well within double precision, and they within single. */
#define LARGEST_OBJECTIVE 1e30F

struct pareto_problem {
    enum problem_kind kind;
    uint32_t objectives, variables; /* a knapsack's variables are its items */
    const struct input *knapsack;
    bool has_rules;  /* beyond capacities on all of its items, which may each be taken once */
    bool has_counts; /* other than 0 and 1 */
    enum benchmark benchmark;
    struct callback callback;
    struct robot *robot;
    uint64_t robot_seed;  /* of its starting state, which all islands share */
    struct vectors given; /* to start from, or to evaluate */
};

enum pareto_method {
    PARETO_GRASP,
    PARETO_NSGA3,
    PARETO_MOEAD,
    PARETO_HYPE,
    PARETO_RVEA,
    PARETO_EXACT,
    PARETO_RANDOM
};
