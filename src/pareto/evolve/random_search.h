/* Random search, the baseline of the robots' paper: all children are drawn afresh, and the
 * survivors are picked by lot. */
#pragma once

#include "pareto/evolve/common_steps.h"

/** For each candidate. */
SHARED_INLINE void step_queue_by_lot(const struct population *p, uint32_t i) {
    struct generation_state *state = p->state;
    if (i >= state->candidates.end)
        return;
    p->ranked[i] = i;
    p->keys[i] = (uint64_t)tie_break(p, i, 0) << 32 | i;
    if (i == 0)
        state->shortlist = state->contenders = state->candidates;
}
