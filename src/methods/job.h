/* What the master broadcasts, the pieces into which it is split, and what comes back from one.
 * Kernels include this too. */
#pragma once

#include "backends/gpu.h"
#include "core/span.h"

struct job {
    int64_t target;
    double iteration_seconds; /* on one of the master's cores; guides scheduling only */
    size_t outcome_words;     /* the most that any epoch has */
    size_t plan_size;
    const void *plan;                        /* the method's own: one block with no pointers */
    const struct mochila_grasp *own_problem; /* this rank's, if the caller has one; or NULL */
};

/** A method that learns plans its iterations an epoch at a time. This heads a block of `size`
 * bytes, whose rest is the method's own. Checkpoints hold a CRC of that rest for the first epoch,
 * so a change to its layout needs a new revision. */
struct epoch {
    uint64_t size, number;
    struct span span;
    uint64_t outcome_words;
};

/** Two epochs run at a time, each planned from the one before last, so that no rank waits. */
enum { OPEN_EPOCHS = 2 };

struct task {
    struct span span;
    const struct epoch *epoch; /* that holds the span; NULL for a method that does not learn */
};

/** What some iterations gave. The `outcome_words` of their epoch follow, and are the method's own.
 */
struct outcome {
    struct best best;
    uint64_t moves; /* of a local search, for the statistics */
};

static inline size_t outcome_size(size_t words) {
    return sizeof(struct outcome) + words * sizeof(uint64_t);
}

static inline uint64_t *outcome_words(const struct outcome *outcome) {
    return (uint64_t *)(outcome + 1);
}

/** Runs a job's iterations on one kind of hardware, for one thread. */
struct backend {
    /** Returns the state, or NULL. `width` is how many iterations cost no more than one. */
    void *(*open)(const struct job *job, struct launch launch, uint64_t *width,
                  struct error *error);
    /** Adds the task's iterations to `outcome`. */
    bool (*run)(void *state, const struct task *task, struct outcome *outcome, struct error *error);
    void (*close)(void *state);
};
