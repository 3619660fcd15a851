/* What the master broadcasts, and the pieces into which it is split. */
#pragma once

#include "search/outcome.h"

enum search_kind { SEARCH_CLASSIC };

struct job {
    enum search_kind kind;
    int64_t target;
    double iteration_seconds; /* on one of the master's cores; guides scheduling only */
    size_t plan_size;
    const void *plan; /* the method's own: one block with no pointers */
};

struct task {
    struct span span;
};

struct outcome {
    struct best best;
};

static inline void outcome_clear(struct outcome *outcome) {
    outcome->best = no_best();
}

static inline void outcome_merge(struct outcome *into, const struct outcome *from) {
    into->best = better_of(into->best, from->best);
}
