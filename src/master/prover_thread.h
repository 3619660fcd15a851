/* A prover on a thread of its own. Its `struct proof` leaves what it finds and asks for in a
 * mailbox, which the master's thread attends to. */
#pragma once

#include "master/allowance.h"
#include "master/policy.h"
#include "master/shape.h"

/** What a proof has told, in the search's terms. */
struct proof_news {
    struct solution found; /* if it has a new best */
    int64_t best, bound;   /* the first is the value of its best so far, or INFEASIBLE_BOUND */
    /** In the model's terms: its new solutions, or with `has_list` its final list. */
    struct shortlist solutions;
    bool has_list;
    struct word_list state; /* for the checkpoint, if it has written one */
    struct proof_progress progress;
    bool out_of_memory, over;
    enum proof_end end;
};

/** A call of `run` that waits for its answer. */
struct round_call {
    const struct round *round;
    struct word_list *findings;
    double seconds;
    bool complete;
};

struct prover_thread {
    struct session *session;
    const struct policy *policy;
    const struct search *search;
    const struct shape *shape;
    struct proof proof;
    pthread_t thread;
    struct doorbell wake_up; /* rung when a round is over, and to cancel it */
    atomic_bool cancelled;
    atomic_int device;

    /* The thread's own. */
    bool uses_team, listed;
    uint64_t plans, offers; /* of its state */
    double charged;         /* of its processor time */
    double next_save;       /* the earliest */

    pthread_mutex_t lock; /* over what follows */
    struct proof_news news;
    struct round_call *call;
    struct proof_hardware hardware;
    int64_t known;
    bool wants_cards;
    double start, used; /* the second is in seconds of one thread */
    struct allowance allowances[LANES_PER_RANK];
};

/** For one with its first four members set. */
void prover_open(struct prover_thread *prover);

/** Its thread must have ended. */
void prover_close(struct prover_thread *prover);

/** Tries a quick proof on the calling thread, and leaves the news. */
void prover_try_quickly(struct prover_thread *prover, struct brake brake);

/** `saved` must last until the thread has ended. */
bool prover_start(struct prover_thread *prover, struct word_cursor saved, struct error *error);

/* These two need the lock. */

/** Brings the allowances up to date, and returns the proof's share. */
double prover_earn(struct prover_thread *prover);

/** Counts seconds of one thread, or one card, against the proof's share. */
void prover_charge(struct prover_thread *prover, enum lane_kind kind, double seconds);
