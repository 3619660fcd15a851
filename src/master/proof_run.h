/* The master's side of a proof: it brings the prover's news to the ledger, and has its rounds run
 * on the share of the hardware that the policy grants. */
#pragma once

#include "master/ledger.h"
#include "master/prover_thread.h"
#include "master/rounds.h"

struct proof_run {
    struct ledger *ledger;
    const struct dealer *search_dealer;
    int64_t first_bound; /* before it began */
    struct prover_thread prover;
    struct dealt_rounds rounds;
    struct word_list resumed_state; /* which the prover may read until it ends */
    /* As far as proof_run_collect has seen. */
    bool running, has_unsaved_work;
    enum proof_end end;
    struct proof_progress progress;
};

void proof_run_open(struct proof_run *run, struct session *session, const struct policy *policy,
                    const struct shape *shape, struct ledger *ledger);

/** Tries a quick proof, to its end. */
void proof_run_quickly(struct proof_run *run, struct brake brake);

/** The search must be prepared, and its dealer open before the first proof_run_poll. */
bool proof_run_start(struct proof_run *run, struct rank_summary *ranks,
                     const struct worker_orders *orders, const struct dealer *search_dealer,
                     struct error *error);

/** Moves solutions, the bound, the state and perhaps the proof itself into the ledger. */
void proof_run_collect(struct proof_run *run);

/** Collects, and then begins, deals or ends a round, as is due. */
void proof_run_poll(struct proof_run *run);

/** Takes a message with TAG_FINDINGS. */
void proof_run_hear(struct proof_run *run, const struct message *message);

/** If that rank's card has run any piece, forgets all but the proof's solutions, and begins again.
 */
bool proof_run_distrust(struct proof_run *run, uint32_t rank, struct error *error);

/** Asks the proof to stop, and does not wait. */
void proof_run_cancel(struct proof_run *run);

/** Cancels the proof, and waits for its thread. */
void proof_run_close(struct proof_run *run);
