/* Runs a proof, on the calling thread or beside the search, and brings its news to the ledger. */
#pragma once

#include "master/ledger.h"
#include "master/policy.h"

struct prover {
    struct ledger *ledger;
    struct proof proof;
    struct doorbell *bell;
    const struct core_share *cores;
    uint32_t threads;
    atomic_int device;
    atomic_bool cancelled;
    bool running; /* on its thread, as far as prover_collect has seen */
    enum proof_end end;
    pthread_t thread;

    const struct policy *policy;
    double job_threads;
    double used, earned_at;  /* the proof's processor time, and when its share comes to that */
    struct doorbell wake_up; /* rung to cancel it */

    pthread_mutex_t lock;  /* over what follows */
    struct solution found; /* since the last collection */
    int64_t best;          /* the value of the last that it found */
    int64_t bound;
    bool over;
};

void prover_open(struct prover *prover, struct ledger *ledger);

/** Tries a quick proof, to its end. */
void prover_try(struct prover *prover, struct brake brake, size_t memory_limit);

/** `job_threads` search beside the proof, over all ranks. */
bool prover_start(struct prover *prover, const struct policy *policy, double job_threads,
                  size_t memory_limit, struct station *station, struct error *error);

/** Moves solutions, the bound and perhaps the proof itself into the ledger. */
void prover_collect(struct prover *prover);

/** Asks the proof to stop, and does not wait. */
void prover_cancel(struct prover *prover);

/** Cancels the proof, and waits for its thread. */
void prover_stop(struct prover *prover);

void prover_close(struct prover *prover);
