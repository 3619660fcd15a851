/* How long work learns that it should stop. */
#pragma once

#include "core/clock.h"
#include "core/portable.h"

#include <stdatomic.h>

struct brake {
    double deadline;           /* on clock_seconds, or INFINITY */
    const atomic_bool *pulled; /* or NULL */
};

static inline bool is_pulled(struct brake brake) {
    return brake.pulled && atomic_load(brake.pulled);
}

static inline bool must_stop(struct brake brake) {
    return is_pulled(brake) || clock_seconds() >= brake.deadline;
}
