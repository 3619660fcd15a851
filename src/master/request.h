/* What a caller asks of a solve, and what it gets. */
#pragma once

#include "core/instance.h"
#include "master/dealer.h"
#include "worker/station.h"

/** Checkpoints store these numbers. */
enum method { METHOD_AUTO = 0, METHOD_CLASSIC = 1, METHOD_TABU = 2, METHOD_EXACT = 3 };

enum stop { STOP_PROOF, STOP_ITERATIONS, STOP_TIME, STOP_TARGET, STOP_SIGNAL, STOP_MEMORY };

/** In the order of their enumerations, then NULL. */
extern const char *const method_names[], *const stop_names[], *const schedule_names[];

/** MaxIter when none is given: centuries of work for the largest machine. */
#define UNLIMITED_ITERATIONS ((uint64_t)INT64_MAX)

/** Set from any thread or signal handler, on any rank, to end the run early. */
struct interruption {
    atomic_bool requested;
    atomic_bool urgent; /* too: the process is about to be killed, and other ranks may be dead */
};

struct progress {
    bool improved;        /* since the last call */
    int64_t value, bound; /* the value is -1 until there is a solution */
    uint64_t best_iteration, iterations;
    double rate, seconds, seconds_left; /* the last is INFINITY if it is not known */
};

/** All but `method`, `hardware`, `whole_job`, `interruption` and `never_abandons` matter on the
 * master alone. */
struct request {
    enum method method;
    uint64_t seed;
    uint32_t rcl, alpha; /* as in classic_settings */
    uint64_t iterations; /* 0: not given */
    double start;        /* on clock_seconds */
    double time_limit;   /* from then, or INFINITY */
    int64_t target;      /* scaled like the values, or NO_TARGET */
    size_t memory_limit; /* for the node; 0: a safe share of what it may use */
    enum schedule schedule;
    const char *checkpoint;           /* or NULL */
    double checkpoint_interval;       /* 0: by what one costs */
    const struct solution *incumbent; /* feasible, with no item of no value; or NULL */
    struct hardware_options hardware;
    const struct interruption *interruption;
    bool
        never_abandons; /* a library's caller goes on using its ranks, so none may be left behind */
    const struct warnings *warnings;
    /** Called at each improvement and ten times a second; may be NULL. */
    void (*observe)(const struct progress *progress, void *context);
    void *context;
    /* For studies. */
    const struct core_share *whole_job; /* if other ranks sleep and lend their cores; or NULL */
    uint64_t range_size;                /* in iterations; 0: from each lane's pace */
    double search_limit;                /* a time limit from the search's start; 0: none */
};

struct result {
    enum method method;
    uint32_t revision;
    enum stop stop;
    int64_t value, bound; /* optimal only if they are equal */
    struct selection selection;
    const int64_t *weights; /* one for each constraint */
    uint64_t iterations, best_iteration;
    uint64_t moves; /* of the tabu search, in this run */
    double prepare_seconds, search_seconds;
    uint64_t reports;      /* that the master heard */
    double master_seconds; /* of processor time, spent on them and on checkpoints */
    double range_seconds;  /* that lanes spent on the reported ranges, by their paces */
    uint32_t rank_count;
    const struct rank_summary *ranks;
};
