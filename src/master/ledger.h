/* All that the master knows of a run so far, which is all that a checkpoint holds. */
#pragma once

#include "master/proof_log.h"
#include "methods/epochs.h"

struct ledger {
    const struct search *search;
    int64_t target;

    struct span_set done;
    uint64_t moves;           /* in this run */
    struct best best;         /* of the finished iterations */
    struct solution searched; /* the items of iteration `replayed`, which may lag behind the best */
    uint64_t replayed;
    struct solution incumbent; /* the best that no iteration gave, such as a proof's */
    int64_t bound;
    bool proved; /* the incumbent, or the lack of one, is the answer of a finished proof */
    /** In the model's terms, and empty unless it wants more than one: the best that the proof has
     * found. If it is `proved`, they are the best of all. */
    struct shortlist list;
    struct proof_log proof_log;
    struct epochs epochs;
};

void ledger_open(struct ledger *ledger, const struct search *search, int64_t target);
void ledger_close(struct ledger *ledger);

/** Forgets every iteration, keeping only their best solution. */
void ledger_restart(struct ledger *ledger);

bool ledger_record(struct ledger *ledger, struct span finished, const struct outcome *outcome,
                   struct error *error);

bool ledger_oldest_is_finished(const struct ledger *ledger);

/** Learns from the oldest epoch, and plans a new one in its place. */
bool ledger_turn_epoch(struct ledger *ledger, struct error *error);

/** Whether that best repeats its value. If so, `searched` has its items, and it is due to be
 * recorded. Otherwise the error tells a wrong one from a lack of memory. */
bool ledger_confirm(struct ledger *ledger, struct best best, struct error *error);

/** Brings `searched` up to date by replaying the best iteration. */
bool ledger_replay_best(struct ledger *ledger, struct error *error);

static inline bool ledger_has_solution(const struct ledger *ledger) {
    return ledger->best.iteration != NO_ITERATION || ledger->incumbent.found;
}

/** The best value so far; below all values while there is no solution. */
int64_t ledger_value(const struct ledger *ledger);

/** A value or a bound of the search, as the model has it. */
static inline int64_t in_model_terms(const struct ledger *ledger, int64_t value) {
    return value == INT64_MAX ? value : value + ledger->search->offset;
}

/** A value of the model that as many solutions reach as the list wants, or INFEASIBLE_BOUND. */
int64_t ledger_known(const struct ledger *ledger);

/** Whether there is a solution whose relative_gap is at most `gap` / NANO_ONE. */
bool ledger_is_within(const struct ledger *ledger, uint64_t gap);
