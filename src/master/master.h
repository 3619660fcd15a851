/* The master's side of a run: it deals out ranges, hears reports, watches the proof and the clock,
 * and decides when the run is over. */
#pragma once

#include "master/checkpoint.h"
#include "master/policy.h"
#include "master/prover.h"

struct master {
    struct comm *comm;
    const struct request *request;
    struct policy policy;
    struct ledger ledger;
    struct prover prover;
    struct solution fallback; /* for a classic run that ends before any iteration */
    struct run_identity identity;
    struct dealer dealer;
    struct rank_summary *ranks;
    uint64_t *epochs_sent; /* for each rank and slot, the epoch's number plus 1 */

    double start, last_observation, next_checkpoint;
    uint64_t resumed_iterations, reports;
    double busy_seconds; /* of processor time */
    double range_seconds;
    int64_t observed_value;
    bool checkpoint_failed;
    bool plan_is_cut_short; /* by a stop, so it is not the plan that a checkpoint needs */

    bool needs_ranks; /* false if the run was settled, or stopped, while it was prepared */
    enum stop stop;
    bool stopping, finishing;
    double answer_by; /* when the answer must go out, even if ranks are still busy or dead */
    uint32_t byes;
    struct error error; /* of kind ERROR_NONE unless the run has failed */
};

/** Deals the first ranges. `paces` has an entry for each lane of each rank. */
bool master_begin(struct master *master, const struct lane_pace *paces, struct error *error);

void master_handle(struct master *master, const struct message *message);

void master_poll(struct master *master);

/** Tells the observer how things stand, if there is news or it is time. */
void master_observe(struct master *master, bool now);

/** Does nothing if the request names no checkpoint, or the plan was cut short. */
bool master_save(struct master *master, struct error *error);

static inline bool master_is_done(const struct master *master) {
    return master->byes == master->comm->size;
}
