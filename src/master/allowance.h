/* The time that a proof may take from the search on one kind of hardware, in seconds of all of it.
 * It grows at the proof's share of the time that passes. */
#pragma once

#include "core/clock.h"

#include <math.h>

/* The first lets a short proof finish unhindered. What a proof leaves unused is soon lost. */
static const double FIRST_ALLOWANCE = 0.02, LARGEST_ALLOWANCE = 0.25;

struct allowance {
    double seconds; /* negative while the proof is ahead of its share */
    double updated;
};

static inline struct allowance first_allowance(void) {
    return (struct allowance){FIRST_ALLOWANCE, clock_seconds()};
}

static inline void allowance_update(struct allowance *allowance, double share, double now) {
    double earned = share * (now - allowance->updated);
    *allowance = (struct allowance){fmin(allowance->seconds + earned, LARGEST_ALLOWANCE), now};
}
