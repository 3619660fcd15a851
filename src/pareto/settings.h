/* How a search for a front is set, and why it stops. */
#pragma once

#include "pareto/problem.h"

#define UNLIMITED_GENERATIONS (UINT32_MAX - 1)

/** Raised when a seed's result changes. */
enum { PARETO_REVISION = 1 };

enum pareto_stop {
    PARETO_RUNNING,
    PARETO_GENERATIONS,
    PARETO_TIME,
    PARETO_SIGNAL,
    PARETO_EXHAUSTED, /* nothing is left to try, or no room for more points */
    PARETO_PROOF,     /* the front is complete */
    PARETO_LOSS       /* it would be, but for an island that was lost */
};

/** In the order of their enumerations, then NULL. */
extern const char *const pareto_method_names[], *const pareto_stop_names[];

/** A 0 asks for the default. */
struct pareto_settings {
    enum pareto_method method;
    uint64_t seed;
    uint32_t population, neighbours, samples;
    uint32_t generations;
    double time_limit; /* or INFINITY */
    uint32_t batch;    /* the most solutions in a call of a caller's evaluator */

    /* With any of these, all ranks have the master's settings. */
    uint32_t migration; /* generations between two */
    bool spreads, is_saved;
    bool evaluates; /* the problem's given vectors, in place of a search */

    /* The master's alone. */
    const char *checkpoint;
    double checkpoint_interval;
    bool keeps_history;
    double corner[MAX_OBJECTIVES]; /* of its hypervolumes, as costs */
};

static inline bool is_evolutionary(enum pareto_method method) {
    return method != PARETO_GRASP && method != PARETO_EXACT;
}

static inline enum pareto_method usual_method(const struct pareto_problem *problem) {
    if (problem->kind != PROBLEM_KNAPSACK)
        return PARETO_NSGA3;
    return problem->has_rules ? PARETO_EXACT : PARETO_GRASP;
}

/** Checks the settings against the problem, and fills in the defaults. */
bool pareto_fill_defaults(const struct pareto_problem *problem, struct pareto_settings *settings,
                          struct error *error);

/** Whether a card would repay the time that it takes to start. */
bool worth_a_gpu(const struct pareto_problem *problem, const struct pareto_settings *settings,
                 uint32_t threads);
