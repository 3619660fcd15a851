/* All that the master knows of a run so far, which is all that a checkpoint holds. */
#pragma once

#include "master/strategy.h"

struct open_epoch {
    uint64_t memory[MEMORY_WORDS]; /* from which it was planned */
    struct epoch *plan;
    struct outcome outcome;
};

struct ledger {
    const struct instance *instance;
    const struct strategy *strategy;
    void *method; /* the strategy's state */
    int64_t target;

    struct span_set done;
    uint64_t moves;           /* of the tabu search, in this run */
    struct best best;         /* of the finished iterations */
    struct solution searched; /* the items of iteration `replayed`, which may lag behind the best */
    uint64_t replayed;
    struct solution
        other; /* the best that no iteration gave: a proof's, or an earlier revision's */
    int64_t bound;
    bool proved; /* `other` is the answer of a finished proof */

    uint64_t oldest_epoch;                 /* the first that is not finished */
    struct open_epoch epochs[OPEN_EPOCHS]; /* by number, modulo their count */
};

void ledger_open(struct ledger *ledger, const struct instance *instance, int64_t target);
void ledger_close(struct ledger *ledger);

/** Forgets every iteration, keeping only their best solution. */
void ledger_restart(struct ledger *ledger);

/** Plans the open epochs: from their stored memories if `resumed`, and otherwise from nothing. */
bool ledger_plan_epochs(struct ledger *ledger, bool resumed, struct error *error);

/** The open epoch that holds the iteration, or NULL. */
struct open_epoch *ledger_epoch_of(struct ledger *ledger, uint64_t iteration);

bool ledger_record(struct ledger *ledger, struct span finished, const struct outcome *outcome,
                   struct error *error);

bool ledger_oldest_is_finished(const struct ledger *ledger);

/** Learns from the oldest epoch, and plans a new one in its place. */
bool ledger_turn_epoch(struct ledger *ledger, struct error *error);

/** Brings `searched` up to date by replaying the best iteration. */
bool ledger_replay_best(struct ledger *ledger, struct error *error);

/** Takes over a solution that no iteration gave, and keeps it if it is the best of those. */
void ledger_offer(struct ledger *ledger, struct solution solution);

/** The best value so far, or -1. */
int64_t ledger_value(const struct ledger *ledger);
