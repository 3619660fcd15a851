/* How long work learns that it should stop. */
#pragma once

#include "core/clock.h"
#include "core/portable.h"

#include <math.h>
#include <stdatomic.h>

enum { ITEMS_BETWEEN_LOOKS = 1 << 14 };

struct brake {
    double deadline;           /* on clock_seconds, or INFINITY */
    const atomic_bool *pulled; /* or NULL */
    /** Lets the thread that prepares a run attend to callbacks and messages, which may pull it. */
    void (*attend)(void *context); /* or NULL */
    void *context;
};

#define NO_BRAKE ((struct brake){.deadline = INFINITY})

static inline bool is_pulled(struct brake brake) {
    return brake.pulled && atomic_load(brake.pulled);
}

static inline bool must_stop(struct brake brake) {
    if (brake.attend)
        brake.attend(brake.context);
    return is_pulled(brake) || clock_seconds() >= brake.deadline;
}

/** For a pass over items: it looks at the brake now and then, and never in a short pass. */
static inline bool must_stop_at(struct brake brake, uint32_t item) {
    return item % ITEMS_BETWEEN_LOOKS == ITEMS_BETWEEN_LOOKS - 1 && must_stop(brake);
}

/** Likewise, for a pass that cannot be left halfway. */
static inline bool must_stop_before(struct brake brake, uint32_t items) {
    return items >= ITEMS_BETWEEN_LOOKS && must_stop(brake);
}
