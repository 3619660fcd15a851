/* The master's side of a run: it deals out ranges, hears reports, watches the proof and the clock,
 * and decides when the run is over. */
#pragma once

#include "master/checkpoint.h"
#include "master/proof_run.h"
#include "methods/lp/relaxed.h"

struct master {
    struct session *session;
    const struct request *request;
    struct policy policy;
    struct shape shape;
    struct solution incumbent; /* the request's, as the search takes it */
    struct relaxed relaxed;
    struct search search;
    bool prepared; /* the search; it has no plan if a stop cut that short */
    struct ledger ledger;
    struct proof_run proof;
    struct run_identity identity;
    struct dealer dealer;
    struct rank_summary *ranks;
    uint64_t *epochs_sent; /* for each rank and slot, the epoch's number plus 1 */

    uint64_t presence_seen;
    /** The best from before the search began again. A run that gets to its end must not depend on
     * it. */
    struct solution rescued;
    bool has_dropped_work; /* that a rank had done */

    struct solution answer;
    int64_t *totals;
    struct conflict conflict;

    double start, last_observation, last_checkpoint;
    double checkpoint_cost; /* in seconds */
    uint64_t resumed_iterations, reports;
    double busy_seconds; /* of processor time */
    double range_seconds;
    int64_t observed_value;
    bool checkpoint_failed;

    bool needs_ranks; /* false if the run was settled, or stopped, while it was prepared */
    enum stop stop;
    bool stopping, finished;
    double answer_by;   /* when the answer must go out, even if ranks are still busy or dead */
    struct error error; /* of kind ERROR_NONE unless the run has failed */
};

static inline bool reached_gap(const struct master *master) {
    return master->request->stops_at_gap && ledger_is_within(&master->ledger, master->request->gap);
}

/** Deals the first ranges. `paces` has an entry for each lane of each rank. */
bool master_begin(struct master *master, const struct lane_pace *paces, struct error *error);

void master_handle(struct master *master, const struct message *message);

/** Says the goodbye that ends the run, once nothing that is out matters. */
void master_poll(struct master *master);

/** Tells the observer how things stand, if there is news or it is time. */
void master_observe(struct master *master, bool now);

/** Does nothing if the request names no checkpoint. */
bool master_save(struct master *master, struct error *error);
