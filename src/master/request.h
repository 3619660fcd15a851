/* What a caller asks of a solve, and what it gets. */
#pragma once

#include "core/instance.h"
#include "master/dealer.h"
#include "worker/station.h"

enum method { METHOD_AUTO, METHOD_CLASSIC };
enum stop { STOP_PROOF, STOP_ITERATIONS, STOP_TIME, STOP_TARGET, STOP_SIGNAL, STOP_MEMORY };

/** In the order of their enumerations, then NULL. */
extern const char *const method_names[], *const stop_names[], *const schedule_names[];

/** MaxIter when none is given: centuries of work for the largest machine. */
#define UNLIMITED_ITERATIONS ((uint64_t)INT64_MAX)

/** All but `hardware` and `interrupted` matter on the master alone. */
struct request {
    enum method method;
    uint64_t seed;
    uint32_t rcl, alpha; /* as in classic_settings */
    uint64_t iterations; /* 0: not given */
    double deadline;     /* on clock_seconds, or INFINITY */
    int64_t target;      /* scaled like the values, or NO_TARGET */
    enum schedule schedule;
    struct hardware_options hardware;
    const atomic_bool *interrupted; /* set to end the run early, from any thread; may be NULL */
    const struct warnings *warnings;
};

struct result {
    enum method method;
    uint32_t revision;
    enum stop stop;
    int64_t value, bound; /* optimal only if they are equal */
    struct selection selection;
    int64_t *weights; /* one for each constraint */
    uint64_t iterations, best_iteration;
    double prepare_seconds, search_seconds;
    uint32_t rank_count;
    struct rank_summary *ranks;
};

void result_free(struct result *result);
