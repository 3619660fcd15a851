/* What a caller asks of a search for a front, and what it gets. */
#pragma once

#include "core/points.h"
#include "pareto/front.h"
#include "pareto/problem.h"
#include "session/session.h"

/** Raised when a seed's result changes. */
enum { PARETO_REVISION = 1 };

enum pareto_stop {
    PARETO_RUNNING,
    PARETO_GENERATIONS,
    PARETO_TIME,
    PARETO_SIGNAL,
    PARETO_EXHAUSTED, /* the local search has nothing left to try */
    PARETO_PROOF      /* the front is complete */
};

/** In the order of their enumerations, then NULL. */
extern const char *const pareto_method_names[], *const pareto_stop_names[];

struct pareto_progress {
    uint64_t generations;
    size_t points;                /* in the archive or the population */
    double seconds, seconds_left; /* the last is INFINITY if it is not known */
};

/** A 0 asks for the default. */
struct pareto_settings {
    enum pareto_method method;
    uint64_t seed;
    uint32_t population, neighbours, samples;
    uint32_t generations;
    double time_limit; /* or INFINITY */
};

/** The same on every rank. */
struct pareto_request {
    struct pareto_settings settings;
    double start; /* on clock_seconds */
    /** Called on the master, many times a second; may be NULL. */
    void (*observe)(const struct pareto_progress *progress, void *context);
    void *context;
};

/** Only the master's has a front and ranks. A solution is a bit for each item, in 32-bit words, or
 * a float for each variable. */
struct pareto_result {
    struct pareto_settings settings; /* with the defaults filled in */
    enum pareto_stop stop;
    struct front front;
    struct points values; /* the front's, in the problem's own units */
    uint64_t generations; /* of the master's island */
    double prepare_seconds, search_seconds;
    struct brake brake; /* the run's, for what is still to be done with the front */
    uint32_t rank_count;
    struct rank_summary *ranks; /* whose iterations are generations */
};

/** Collective. Every rank is an island, and needs the problem. Call pareto_result_free either way.
 * The front is checked: its solutions are feasible, and no point covers another. */
bool pareto_solve(struct session *session, const struct pareto_problem *problem,
                  const struct pareto_request *request, struct pareto_result *result,
                  struct error *error);
void pareto_result_free(struct pareto_result *result);

static inline bool holds_item(const void *solution, uint32_t item) {
    return ((const uint32_t *)solution)[item / 32] >> item % 32 & 1;
}

/** The bits of the 64 items from `first`, which is a multiple of 64. */
static inline uint64_t item_word(const void *solution, size_t first) {
    const uint32_t *words = (const uint32_t *)solution + first / 32;
    return words[0] | (uint64_t)words[1] << 32;
}

static inline void flip_item(void *solution, uint32_t item) {
    ((uint32_t *)solution)[item / 32] ^= 1U << item % 32;
}

static inline size_t solution_size(const struct pareto_problem *problem) {
    return problem->kind == PROBLEM_KNAPSACK ? divide_up(problem->variables, 64) * 8
                                             : problem->variables * sizeof(float);
}
