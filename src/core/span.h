/* Runs of iterations, and the best of one. */
#pragma once

#include "core/portable.h"

#define NO_ITERATION UINT64_MAX
#define NO_TARGET INT64_MAX

/** Iterations first to end - 1. */
struct span {
    uint64_t first, end;
};

/** A score is min(value, target), so that every iteration that reaches the target ties. */
struct best {
    int64_t score;
    uint64_t iteration; /* NO_ITERATION while none has given a solution */
};

SHARED_INLINE uint64_t span_size(struct span span) {
    return span.end - span.first;
}

/** It loses to every other. */
SHARED_INLINE struct best no_best(void) {
    struct best none = {INT64_MIN, NO_ITERATION};
    return none;
}

/** The higher score, then the lower iteration. That is a total order, so the order in which
 * work finishes cannot change the answer. */
SHARED_INLINE bool beats(struct best a, struct best b) {
    return a.score > b.score || (a.score == b.score && a.iteration < b.iteration);
}

SHARED_INLINE struct best better_of(struct best a, struct best b) {
    return beats(a, b) ? a : b;
}

SHARED_INLINE void offer(struct best *best, int64_t value, int64_t target, uint64_t iteration) {
    struct best candidate = {min_i64(value, target), iteration};
    *best = better_of(*best, candidate);
}
