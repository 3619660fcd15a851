#include "master/ledger.h"

#include <stdlib.h>
#include <string.h>

void ledger_open(struct ledger *ledger, const struct instance *instance, int64_t target) {
    *ledger = (struct ledger){.instance = instance,
                              .target = target,
                              .best = no_best(),
                              .searched.value = -1,
                              .replayed = NO_ITERATION,
                              .other.value = -1,
                              .bound = INT64_MAX};
}

void ledger_close(struct ledger *ledger) {
    span_set_free(&ledger->done);
    selection_free(&ledger->searched.selection);
    selection_free(&ledger->other.selection);
    for (size_t slot = 0; slot < OPEN_EPOCHS; slot++)
        free(ledger->epochs[slot].plan);
    if (ledger->method)
        ledger->strategy->close(ledger->method);
}

void ledger_offer(struct ledger *ledger, struct solution solution) {
    if (solution.value > ledger->other.value) {
        selection_free(&ledger->other.selection);
        ledger->other = solution;
    } else {
        selection_free(&solution.selection);
    }
}

void ledger_restart(struct ledger *ledger) {
    ledger_offer(ledger, ledger->searched);
    ledger->searched = (struct solution){.value = -1};
    ledger->best = no_best();
    ledger->replayed = NO_ITERATION;
    ledger->oldest_epoch = 0;
    span_set_free(&ledger->done);
}

int64_t ledger_value(const struct ledger *ledger) {
    return max_i64(ledger->best.score, max_i64(ledger->searched.value, ledger->other.value));
}

static bool plan_epoch(struct ledger *ledger, uint64_t number, bool keep_outcome,
                       struct error *error) {
    struct open_epoch *epoch = &ledger->epochs[number % OPEN_EPOCHS];
    struct epoch *plan = ledger->strategy->learning->plan(ledger->method, epoch->memory, number);
    if (!plan)
        return out_of_memory(error);
    free(epoch->plan);
    epoch->plan = plan;
    if (!keep_outcome || epoch->outcome.arm_count != plan->arm_count)
        outcome_clear(&epoch->outcome, plan);
    return true;
}

bool ledger_plan_epochs(struct ledger *ledger, bool resumed, struct error *error) {
    for (uint64_t i = 0; ledger->strategy->learning && i < OPEN_EPOCHS; i++) {
        if (!resumed)
            ledger->strategy->learning->begin(ledger->method, ledger->epochs[i].memory);
        if (!plan_epoch(ledger, ledger->oldest_epoch + i, resumed, error))
            return false;
    }
    return true;
}

struct open_epoch *ledger_epoch_of(struct ledger *ledger, uint64_t iteration) {
    for (struct open_epoch *epoch = ledger->epochs; epoch < ledger->epochs + OPEN_EPOCHS; epoch++)
        if (epoch->plan && iteration >= epoch->plan->span.first &&
            iteration < epoch->plan->span.end)
            return epoch;
    return NULL;
}

bool ledger_record(struct ledger *ledger, struct span finished, const struct outcome *outcome,
                   struct error *error) {
    if (span_size(finished) == 0)
        return true;
    if (!span_set_add(&ledger->done, finished))
        return out_of_memory(error);
    struct open_epoch *epoch = ledger_epoch_of(ledger, finished.first);
    if (epoch)
        outcome_merge(&epoch->outcome, outcome);
    for (uint64_t arm = 0; arm < outcome->arm_count; arm++)
        ledger->moves += outcome->arms[arm].moves;
    ledger->best = better_of(ledger->best, outcome->best);
    return true;
}

bool ledger_oldest_is_finished(const struct ledger *ledger) {
    const struct epoch *plan = ledger->epochs[ledger->oldest_epoch % OPEN_EPOCHS].plan;
    return plan && span_size(span_set_gap(&ledger->done, plan->span)) == 0;
}

bool ledger_turn_epoch(struct ledger *ledger, struct error *error) {
    struct open_epoch *oldest = &ledger->epochs[ledger->oldest_epoch % OPEN_EPOCHS];
    const struct open_epoch *newest =
        &ledger->epochs[(ledger->oldest_epoch + OPEN_EPOCHS - 1) % OPEN_EPOCHS];
    /* Its plan is about to go, and with it the means to replay its iterations. */
    if (ledger->best.iteration < oldest->plan->span.end && !ledger_replay_best(ledger, error))
        return false;
    memcpy(oldest->memory, newest->memory, sizeof oldest->memory);
    ledger->strategy->learning->learn(ledger->method, oldest->memory, oldest->plan,
                                      &oldest->outcome);
    return plan_epoch(ledger, ledger->oldest_epoch++ + OPEN_EPOCHS, false, error);
}

bool ledger_replay_best(struct ledger *ledger, struct error *error) {
    uint64_t iteration = ledger->best.iteration;
    if (iteration == ledger->replayed)
        return true;
    const struct open_epoch *epoch = ledger_epoch_of(ledger, iteration);
    struct solution solution;
    if (!ledger->strategy->replay(ledger->method, epoch ? epoch->plan : NULL, iteration, &solution,
                                  error))
        return false;
    selection_free(&ledger->searched.selection);
    ledger->searched = solution;
    ledger->replayed = iteration;
    return min_i64(solution.value, ledger->target) == ledger->best.score ||
           FAIL(error, ERROR_RUN, "internal error: the best iteration does not repeat its value");
}
