/* What a caller asks of a solve, and what it gets. */
#pragma once

#include "master/dealer.h"
#include "methods/table.h"

/** In the order of mochila_stop. */
enum stop {
    STOP_PROOF,
    STOP_ITERATIONS,
    STOP_TIME,
    STOP_TARGET,
    STOP_SIGNAL,
    STOP_MEMORY,
    STOP_GAP,
    STOP_GPU /* the last card has failed, and cards alone were to search */
};

/** In the order of mochila_outcome. */
enum status { STATUS_UNKNOWN, STATUS_FEASIBLE, STATUS_OPTIMAL, STATUS_INFEASIBLE };

/** In the order of their enumerations, then NULL. */
extern const char *const stop_names[], *const status_names[], *const schedule_names[];

/** MaxIter when none is given: centuries of work for the largest machine. */
#define UNLIMITED_ITERATIONS ((uint64_t)INT64_MAX)

/** It matters on the master alone. */
struct request {
    uint32_t method; /* an id of the table of methods */
    enum form form;
    uint64_t seed;
    uint64_t settings[METHOD_OPTIONS]; /* of the search that it runs on this instance */
    uint64_t iterations;               /* 0: not given */
    double start;                      /* on clock_seconds */
    double time_limit;                 /* from then, or INFINITY */
    int64_t target;                    /* as the model has its values, or NO_TARGET */
    bool stops_at_gap;
    uint64_t gap;  /* a relative_gap, times NANO_ONE */
    uint32_t best; /* how many of the best solutions to list; 0: no list */
    enum schedule schedule;
    const char *checkpoint;                /* or NULL */
    double checkpoint_interval;            /* 0: by what one costs */
    const struct selection *incumbent;     /* feasible, or NULL */
    const int64_t *bound;                  /* known already, for the general form, or NULL */
    const struct linear_form *linear_form; /* that the model belongs to, or NULL */
    bool skips_conflict; /* an infeasible result need not name the rules that clash */
    bool expects_proof;  /* as a model much like it was proved */
    void *context;       /* of the function that gets the result */
    /* For studies. */
    uint64_t range_size; /* in iterations; 0: from each lane's pace */
    double search_limit; /* a time limit from the search's start; 0: none */
};

/** From the text of a --target to the model's scale and sign. Text that is NULL or no number
 * changes nothing. */
bool scale_target(const char *text, const struct model *model, int64_t *target,
                  struct error *error);

/** What cannot hold together: some rows, or else the stated bounds of one item. */
struct conflict {
    struct selection rows;
    uint32_t item; /* or NO_INDEX */
};

/** Its values are maximised, as the model's are. */
struct result {
    const char *method;
    const struct method *search; /* NULL if a proof gave it by itself */
    uint32_t revision;
    uint64_t seed, settings[METHOD_OPTIONS];
    enum stop stop;
    enum status status;
    int64_t value, bound;       /* the first only with a solution, as are the next two */
    struct selection selection; /* of the model's items */
    int64_t *totals;            /* of each row */
    struct conflict conflict;   /* only if it is infeasible */
    struct shortlist best;      /* if the request asks for it; the answer is its first */
    bool best_proved;           /* no other solution beats its last, or it has them all */
    struct proof_progress proof;
    uint64_t iterations, best_iteration;
    uint64_t moves; /* of a local search, in this run */
    double prepare_seconds, search_seconds;
    uint64_t reports;      /* that the master heard */
    double master_seconds; /* of processor time, spent on them and on checkpoints */
    double range_seconds;  /* that lanes spent on the reported ranges, by their paces */
    uint32_t rank_count;
    struct rank_summary *ranks;
};

static inline bool has_solution(const struct result *result) {
    return result->status == STATUS_FEASIBLE || result->status == STATUS_OPTIMAL;
}
