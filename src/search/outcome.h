/* What goes into a piece of the search, and all that comes out of it. */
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
    uint64_t iteration;
};

/** A method that learns plans its iterations an epoch at a time, as a number of arms: settings to
 * be tried. This heads a block of `size` bytes that describes them. */
struct epoch {
    uint64_t size, number;
    struct span span;
    uint32_t arm_count;
};

/** What an iteration of an arm brings back. */
struct finding {
    int64_t value; /* -1 if it met no feasible solution */
    uint64_t iteration;
    uint64_t taken[2]; /* the solution, by position in the arm's core */
    uint64_t moves;
    int64_t level; /* where its steering left the penalty */
};

SHARED_INLINE uint64_t span_size(struct span span) {
    return span.end - span.first;
}

SHARED_INLINE struct best no_best(void) {
    struct best none = {-1, NO_ITERATION};
    return none;
}

/** The higher score, then the lower iteration: commutative and associative, so the order in which
 * work finishes cannot change the answer. */
SHARED_INLINE struct best better_of(struct best a, struct best b) {
    return a.score > b.score || (a.score == b.score && a.iteration < b.iteration) ? a : b;
}

SHARED_INLINE void offer(struct best *best, int64_t value, int64_t target, uint64_t iteration) {
    struct best candidate = {min_i64(value, target), iteration};
    *best = better_of(*best, candidate);
}
