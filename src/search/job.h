/* What the master broadcasts, and the pieces into which it is split. */
#pragma once

#include "search/outcome.h"

enum search_kind { SEARCH_CLASSIC, SEARCH_TABU };

struct job {
    enum search_kind kind;
    int64_t target;
    double iteration_seconds; /* on one of the master's cores; guides scheduling only */
    size_t plan_size;
    const void *plan; /* the method's own: one block with no pointers */
};

struct task {
    struct span span;
    const struct epoch *epoch; /* that holds the span; NULL for a method that does not learn */
};

/** Two epochs run at a time, each planned from the one before last, so that no rank waits. */
enum { OPEN_EPOCHS = 2, MAX_ARMS = 128 };

struct outcome {
    struct best best;
    uint64_t arm_count;
    struct finding arms[MAX_ARMS]; /* for each, the best finding, with its counts summed over all */
};

static inline void outcome_clear(struct outcome *outcome, const struct epoch *epoch) {
    outcome->best = no_best();
    outcome->arm_count = epoch ? epoch->arm_count : 0;
    for (uint64_t arm = 0; arm < outcome->arm_count; arm++) {
        struct finding none = {-1, NO_ITERATION, {0, 0}, 0, 0};
        outcome->arms[arm] = none;
    }
}

/** The bytes in use. */
static inline size_t outcome_size(const struct outcome *outcome) {
    return offsetof(struct outcome, arms) + outcome->arm_count * sizeof *outcome->arms;
}

static inline void finding_merge(struct finding *into, const struct finding *from) {
    uint64_t moves = into->moves + from->moves;
    int64_t level = into->level + from->level;
    if (from->value > into->value ||
        (from->value == into->value && from->iteration < into->iteration))
        *into = *from;
    into->moves = moves;
    into->level = level;
}

/** Adds one iteration of the task. */
static inline void outcome_add(struct outcome *outcome, uint32_t arm, const struct finding *finding,
                               int64_t target) {
    finding_merge(&outcome->arms[arm], finding);
    if (finding->value >= 0)
        offer(&outcome->best, finding->value, target, finding->iteration);
}

/** Both are of the same epoch. */
static inline void outcome_merge(struct outcome *into, const struct outcome *from) {
    into->best = better_of(into->best, from->best);
    for (uint64_t arm = 0; arm < from->arm_count; arm++)
        finding_merge(&into->arms[arm], &from->arms[arm]);
}
