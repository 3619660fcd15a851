#include "support/toy_method.h"

#include <stdlib.h>

int64_t toy_value(uint64_t iteration) {
    return (int64_t)(iteration * 7 % 31) - 100;
}

static bool replay(const struct search *search, const struct epoch *epoch, uint64_t iteration,
                   struct solution *solution, struct error *error) {
    *solution = (struct solution){true, toy_value(iteration)};
    return epoch || FAIL(error, ERROR_RUN, "its epoch is gone");
}

static bool begin(const struct search *search, void *learnt) {
    *(uint64_t *)learnt = 0;
    return true;
}

static struct epoch *plan(const struct search *search, const void *learnt, uint64_t number) {
    struct epoch *epoch = malloc(sizeof *epoch);
    *epoch =
        (struct epoch){sizeof *epoch, number, {number * TOY_EPOCH, (number + 1) * TOY_EPOCH}, 1};
    return epoch;
}

static void clear(const struct epoch *epoch, struct outcome *outcome) {
    *outcome_words(outcome) = 0;
}

static void merge(const struct epoch *epoch, struct outcome *into, const struct outcome *from) {
    *outcome_words(into) += *outcome_words(from);
}

static bool learn(const struct search *search, void *learnt, const struct epoch *epoch,
                  const struct outcome *outcome) {
    *(uint64_t *)learnt += *outcome_words(outcome);
    return true;
}

static bool run(void *job, const struct task *task, struct outcome *outcome, struct error *error) {
    for (uint64_t i = task->span.first; i < task->span.end; i++) {
        if (i == TOY_FAILURE)
            return FAIL(error, ERROR_RUN, "the toy broke");
        offer(&outcome->best, toy_value(i), ((const struct job *)job)->target, i);
        *outcome_words(outcome) += i;
        outcome->moves++;
    }
    return true;
}

static const struct learning learning = {begin, .plan = plan, clear, merge, learn};
static const struct backend backend = {open_stateless, run, close_stateless};
const struct method toy_method = {.replay = replay, .cpu = &backend, .learning = &learning};

struct search toy_search(void) {
    return (struct search){&toy_method, .job = {NO_TARGET, 1e-3, .outcome_words = 1},
                           .learnt_words = 1};
}

struct outcome *toy_outcome(struct span span) {
    struct search search = toy_search();
    struct outcome *outcome = calloc(1, outcome_size(1));
    struct error error;
    outcome->best = no_best();
    assert_true(run(&search.job, &(struct task){span}, outcome, &error));
    return outcome;
}
