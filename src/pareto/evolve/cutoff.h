/* How the CPU machine learns to abandon a generation. A generation changes the members only in its
 * last step, so those of the one before still stand. */
#pragma once

#include "pareto/search.h"

/** A short generation is worth finishing, above all after a costly evaluation. */
#define GRACE_SECONDS 0.05

struct cutoff {
    const struct island *island; /* or NULL, while no work may be abandoned */
    _Atomic double at;           /* 0 until the machine sees that the run must stop */
    atomic_bool passed;
};

/** For a member of the team, before a piece of work. */
static inline bool is_cut_off(struct cutoff *cutoff) {
    if (!cutoff->island || cutoff->passed)
        return cutoff->passed;
    if (!must_stop(cutoff->island->brake))
        return false;
    double now = clock_seconds(), unset = 0;
    atomic_compare_exchange_strong(&cutoff->at, &unset, now + GRACE_SECONDS);
    if (now >= cutoff->at)
        cutoff->passed = true;
    return cutoff->passed;
}
