/* The words of an outcome: for each elite of the epoch, the best finding that deserves its place.
 */
#pragma once

#include "methods/population/trial.h"

static inline struct elite *outcome_finding(const struct outcome *outcome,
                                            const struct population_epoch *epoch, uint32_t place) {
    return nth_elite(outcome_words(outcome), epoch->decisions, place);
}

static inline bool outranks(int64_t value, uint64_t iteration, const struct elite *finding) {
    return value > finding->value || (value == finding->value && iteration < finding->iteration);
}

/** Returns where the caller is to copy the iteration's finding, or NULL if it is not needed. */
static inline struct elite *record_trial(struct outcome *outcome,
                                         const struct population_epoch *epoch, uint64_t iteration,
                                         struct trial_result result, int64_t target) {
    struct elite *kept = outcome_finding(outcome, epoch, place_of(epoch, iteration));
    outcome->moves += result.moves;
    if (holds_solution(result.value))
        offer(&outcome->best, result.value, target, iteration);
    if (!result.deserves_place || !outranks(result.value, iteration, kept))
        return NULL;
    kept->value = result.value;
    kept->iteration = iteration;
    return kept;
}
