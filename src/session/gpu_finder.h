/* Finds this rank's GPU without blocking: a thread lists the cards, then the ranks of the node
 * compare lists. Every rank of a node must take a finder to its end. */
#pragma once

#include "backends/cores.h"
#include "backends/gpu_choice.h"
#include "comm/comm.h"
#include "core/doorbell.h"

#include <stdatomic.h>

enum finder_state { FINDER_IDLE, FINDER_LISTING, FINDER_COMPARING, FINDER_DONE };

struct gpu_finder {
    struct comm *comm;
    const struct core_share *cores;
    struct doorbell *bell;
    bool may_share;
    struct visible_gpus *visible_by_rank; /* room for every rank of the node */

    enum finder_state state;
    pthread_t thread;
    atomic_bool listed;
    struct visible_gpus visible;
    struct gpu_choice choice;
    struct error why_none; /* if this rank sees no card */
};

void finder_begin(struct gpu_finder *finder);

/** Moves on as far as it can, or with `wait` to the end. True once `choice` is made. */
bool finder_advance(struct gpu_finder *finder, bool wait);

/** Tells the node, in place of finder_begin, that this rank wants no card. */
void finder_decline(struct gpu_finder *finder);

/** Ends a finder in any state; one that never began declines. */
void finder_finish(struct gpu_finder *finder);
