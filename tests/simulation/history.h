/* One simulated job: what it computes, on which ranks, and what befalls them. The code that runs is
 * the product's own, from `solve` down to the transport. */
#pragma once

#include "master/solve.h"
#include "simulation/virtual_time.h"
#include "support/in_memory.h"

enum work_kind {
    /* With the stand-ins of toy_work.c. */
    PLAIN_SEARCH,
    LEARNING_SEARCH,
    PROOF,
    SEARCH_AND_PROOF,
    /* With real methods, which take no virtual time. */
    SWEEP,
    FRONT,
    WORK_KINDS
};

struct work {
    enum work_kind kind;
    uint64_t seed, iterations;
    double iteration_seconds; /* on a core; a piece takes as long */
    uint64_t epoch_size;      /* and that of a round */
    size_t plan_size;
    int64_t target;
    enum schedule schedule;
    struct hardware_options hardware;
};

enum rank_fault {
    NO_FAULT,
    DIES,
    FREEZES,
    HANGS /* a thread of its lanes */,
    STALLS /* and wakes again */,
    CRAWLS
};
enum card_fault { SOUND_CARD, CARD_BREAKS, CARD_RUNS_OUT_OF_MEMORY, CARD_LIES };

static const double FROZEN_SECONDS = 1000;

struct simulated_rank {
    struct process process; /* first, so that each leads to the other */
    uint32_t number;
    bool has_card;

    enum rank_fault fault;
    uint64_t fault_step; /* the number of the message, to it or from it, that brings it on */
    double stall_seconds;
    bool holds_mail; /* what it has sent, but is still on its way, does not arrive meanwhile */
    bool takes_node; /* the others of its node go with it, except for the master */
    enum card_fault card_fault;
    uint64_t failing_launch;

    uint64_t steps, launches;
    bool was_hit, has_erred; /* the latter is its card, unnoticed so far */
    double hit_at, ended_at;
    bool ok;
    struct error error;
    enum ending ending;
};

struct answer {
    bool was_given;
    double given_at;
    int64_t value;
    uint64_t digest; /* of all else that must not depend on the ranks */
    enum stop stop;
    uint64_t reports;
};

struct history {
    struct work work;
    uint32_t rank_count, ranks_per_node;
    struct simulated_rank *ranks;
    uint32_t faults;                     /* that are planned, of ranks or of nodes */
    bool allows_threads;                 /* to MPI */
    double latency;                      /* of a message, on average */
    uint32_t delay_odds, duplicate_odds; /* one message in so many, or none */

    struct dice dice;
    struct answer answer;
    bool *listed_as_lost, *listed_as_lying;
    size_t unread;    /* messages */
    const char *flaw; /* the first that a stand-in has noticed, or NULL */
};

/** The one that is running. */
extern struct history *history;

static inline struct simulated_rank *this_rank(void) {
    return (struct simulated_rank *)this_process();
}

/** With sound ranks. */
void history_create(struct history *new, struct work work, uint32_t ranks, uint32_t ranks_per_node);
void history_destroy(struct history *old);

/** False if it hangs. A rank that has died or frozen wakes long after the others have ended. */
bool history_run(struct history *new);

/** Collective: the work of the history. The master fills in its answer. */
bool do_work(struct comm *comm, struct error *error);

/** The toy methods' part of that. */
bool solve_toy(struct comm *comm, struct error *error);
