/* The tabu search's words of an outcome: for each arm of the epoch, its best finding, with the
 * counts summed over all of its iterations. */
#pragma once

#include "methods/job.h"

enum { MAX_ARMS = 128 };

/** What an iteration of an arm brings back. */
struct finding {
    int64_t value; /* -1 if it met no feasible solution */
    uint64_t iteration;
    uint64_t taken[2]; /* the solution, by position in the arm's core */
    uint64_t moves;
    int64_t level; /* where its steering left the penalty */
};

enum { FINDING_WORDS = sizeof(struct finding) / sizeof(uint64_t) };

/** The count of arms comes first. */
SHARED_INLINE uint64_t words_for_arms(uint32_t arms) {
    return 1 + (uint64_t)arms * FINDING_WORDS;
}

SHARED_INLINE uint32_t arm_count(const struct epoch *epoch) {
    return (uint32_t)epoch->outcome_words / FINDING_WORDS;
}

static inline struct finding *findings_of(const struct outcome *outcome) {
    return (struct finding *)(outcome_words(outcome) + 1);
}

static inline void findings_clear(const struct epoch *epoch, struct outcome *outcome) {
    const struct finding none = {-1, NO_ITERATION, {0, 0}, 0, 0};
    outcome_words(outcome)[0] = arm_count(epoch);
    for (uint32_t arm = 0; arm < arm_count(epoch); arm++)
        findings_of(outcome)[arm] = none;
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

static inline void findings_merge(const struct epoch *epoch, struct outcome *into,
                                  const struct outcome *from) {
    for (uint32_t arm = 0; arm < arm_count(epoch); arm++)
        finding_merge(&findings_of(into)[arm], &findings_of(from)[arm]);
}

/** Adds one iteration. */
static inline void outcome_add(struct outcome *outcome, uint32_t arm, const struct finding *finding,
                               int64_t target) {
    finding_merge(&findings_of(outcome)[arm], finding);
    outcome->moves += finding->moves;
    if (finding->value >= 0)
        offer(&outcome->best, finding->value, target, finding->iteration);
}
