/* The expanding core (Pisinger 1997; Martello, Pisinger and Toth 1999). It starts from the
 * relaxation's solution and flips pieces ever further from the break, in and out by turns. A state
 * may be overweight, and lives while its own relaxation promises an improvement. */
#pragma once

#include "methods/dp/history.h"
#include "methods/dp/problem.h"

/** The pieces on one side of the break, sorted only as far as they are reached. */
struct core_side {
    struct piece_run sorted;
    struct runs unsorted;
};

struct core {
    struct dp_context *dp;
    struct problem *problem;
    struct standing *standing;
    struct split split;
    struct core_side sides[2];
    struct state_list list;
    struct history history;
    uint64_t work, next_review, next_count;
    int64_t counted_at; /* the best value when the cardinality bound was last tried */
    /* The best solution that it has found, if `value` is not -1. */
    struct core_solution {
        int64_t value;
        struct state state;
        uint32_t flips, partner; /* the id of one more piece that is flipped, or UINT32_MAX */
    } found;
};

/** Keeps the problem's pieces in an order of its own. Call core_close either way. */
bool core_open(struct core *core, struct dp_context *dp, struct problem *problem,
               struct standing *standing);

/** Flips one more piece. When none is left to flip it settles the standing. False if memory runs
 * out or the brake acts. */
bool core_step(struct core *core);

/** Sets in `taken`, by id, the pieces of core->found. False if the brake acts. */
bool core_solution(const struct core *core, bool *taken);

/** The work that the rest would take if the list stayed as long as it is. */
double core_work_left(const struct core *core);

void core_close(struct core *core);
