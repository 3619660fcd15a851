/* Runs a proof, on the calling thread or beside the search, and brings its news to the ledger. */
#pragma once

#include "master/ledger.h"
#include "master/policy.h"
#include "master/shape.h"
#include "methods/local_proof.h"

struct proof_run {
    struct session *session;
    const struct policy *policy;
    const struct shape *shape;
    struct ledger *ledger;
    struct proof proof;
    struct local_proof local;       /* which runs its rounds */
    struct proof_progress progress; /* as last collected */
    bool uses_team;
    atomic_int device;
    atomic_bool cancelled;
    bool running; /* on its thread, as far as proof_run_collect has seen */
    enum proof_end end;
    pthread_t thread;

    double job_threads;
    double used, earned_at;  /* the proof's processor time, and when its share comes to that */
    struct doorbell wake_up; /* rung to cancel it */

    pthread_mutex_t lock;  /* over what follows */
    struct solution found; /* since the last collection */
    int64_t best;          /* the value of the last that it found, or INFEASIBLE_BOUND */
    int64_t bound;
    struct proof_progress news;
    bool over;
};

void proof_run_open(struct proof_run *run, struct session *session, const struct policy *policy,
                    const struct shape *shape, struct ledger *ledger);

/** Tries a quick proof, to its end. */
void proof_run_quickly(struct proof_run *run, struct brake brake);

/** The search must be prepared. `job_threads` run it beside the proof, over all ranks. */
bool proof_run_start(struct proof_run *run, double job_threads, struct error *error);

/** Moves solutions, the bound and perhaps the proof itself into the ledger. */
void proof_run_collect(struct proof_run *run);

/** Asks the proof to stop, and does not wait. */
void proof_run_cancel(struct proof_run *run);

/** Cancels the proof, and waits for its thread. */
void proof_run_close(struct proof_run *run);
