#include "master/ledger.h"

#include <stdlib.h>

void ledger_open(struct ledger *ledger, const struct search *search, int64_t target) {
    *ledger = (struct ledger){.search = search,
                              .target = target,
                              .best = no_best(),
                              .replayed = NO_ITERATION,
                              .bound = INT64_MAX,
                              .list.wanted = 1};
}

void ledger_close(struct ledger *ledger) {
    span_set_free(&ledger->done);
    solution_free(&ledger->searched);
    solution_free(&ledger->incumbent);
    shortlist_free(&ledger->list);
    proof_log_free(&ledger->proof_log);
    epochs_close(&ledger->epochs);
}

void ledger_restart(struct ledger *ledger) {
    keep_better(&ledger->incumbent, &ledger->searched);
    ledger->best = no_best();
    ledger->replayed = NO_ITERATION;
    ledger->moves = 0;
    span_set_free(&ledger->done);
}

int64_t ledger_value(const struct ledger *ledger) {
    const struct solution *kept =
        is_better(&ledger->incumbent, &ledger->searched) ? &ledger->incumbent : &ledger->searched;
    return kept->found ? max_i64(kept->value, ledger->best.score) : ledger->best.score;
}

int64_t ledger_known(const struct ledger *ledger) {
    const struct listed_solution *last = shortlist_last(&ledger->list);
    if (ledger->list.wanted == 1 && ledger_has_solution(ledger))
        return in_model_terms(ledger, ledger_value(ledger));
    return last ? last->solution.value : INFEASIBLE_BOUND;
}

bool ledger_is_within(const struct ledger *ledger, uint64_t gap) {
    if (!ledger_has_solution(ledger) || ledger->bound == INT64_MAX)
        return false;
    int64_t value = in_model_terms(ledger, ledger_value(ledger)),
            bound = in_model_terms(ledger, ledger->bound);
    return ((int128)bound - value) * NANO_ONE <= (int128)gap * max_i64(llabs(value), llabs(bound));
}

bool ledger_record(struct ledger *ledger, struct span finished, const struct outcome *outcome,
                   struct error *error) {
    if (span_size(finished) == 0)
        return true;
    if (!span_set_add(&ledger->done, finished))
        return out_of_memory(error);
    struct open_epoch *epoch = epochs_find(&ledger->epochs, finished.first);
    if (epoch)
        outcome_merge(ledger->search->method, epoch->plan, epoch->outcome, outcome);
    ledger->moves += outcome->moves;
    ledger->best = better_of(ledger->best, outcome->best);
    return true;
}

bool ledger_oldest_is_finished(const struct ledger *ledger) {
    return ledger->epochs.count > 0 &&
           span_size(span_set_gap(&ledger->done, epochs_at(&ledger->epochs, 0)->plan->span)) == 0;
}

bool ledger_turn_epoch(struct ledger *ledger, struct error *error) {
    struct epochs *epochs = &ledger->epochs;
    /* An iteration can be replayed only while its epoch's plan is there. */
    if (ledger->best.iteration < epochs_at(epochs, 0)->plan->span.end &&
        !ledger_replay_best(ledger, error))
        return false;
    return epochs_learn(epochs, error) && epochs_plan(epochs, epochs->count - 1, error);
}

bool ledger_confirm(struct ledger *ledger, struct best best, struct error *error) {
    const struct open_epoch *epoch = epochs_find(&ledger->epochs, best.iteration);
    struct solution solution = {0};
    bool ok = ledger->search->method->replay(ledger->search, epoch ? epoch->plan : NULL,
                                             best.iteration, &solution, error) &&
              (min_i64(solution.value, ledger->target) == best.score ||
               FAIL(error, ERROR_RUN, "%s: the best iteration does not repeat its value",
                    ledger->search->job.own_problem
                        ? "an iteration must depend on its data and its random numbers alone"
                        : "internal error"));
    solution_free(ok ? &ledger->searched : &solution);
    if (ok) {
        ledger->searched = solution;
        ledger->replayed = best.iteration;
    }
    return ok;
}

bool ledger_replay_best(struct ledger *ledger, struct error *error) {
    return ledger->best.iteration == ledger->replayed ||
           ledger_confirm(ledger, ledger->best, error);
}
