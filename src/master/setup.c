#include "master/setup.h"

#include "core/check.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <zlib.h>

static bool hash_first_plan(struct master *master, struct error *error) {
    struct ledger *ledger = &master->ledger;
    master->identity.plan_hash = ANY_PLAN;
    if (master->plan_is_cut_short)
        return true;
    if (!ledger_plan_epochs(ledger, false, error))
        return false;
    const struct epoch *plan = ledger->epochs[0].plan;
    master->identity.plan_hash =
        plan ? crc32_z(0, (const void *)(plan + 1), plan->size - sizeof *plan) : 0;
    return true;
}

static bool resume(struct master *master, struct error *error) {
    const struct request *request = master->request;
    struct ledger *ledger = &master->ledger;
    const struct strategy *strategy = ledger->strategy;
    master->identity = (struct run_identity){request->method,
                                             request->seed,
                                             request->rcl,
                                             request->alpha,
                                             strategy->revision,
                                             strategy->proof_revision,
                                             0};
    if (!hash_first_plan(master, error))
        return false;
    bool resumed = false;
    if (request->checkpoint &&
        (!checkpoint_load(request->checkpoint, ledger, master->identity, request->warnings,
                          &resumed, error) ||
         !(master->plan_is_cut_short || ledger_plan_epochs(ledger, resumed, error))))
        return false;
    const struct span_set *done = &ledger->done;
    master->resumed_iterations = done->total;
    if (done->count > 0 && done->spans[done->count - 1].end > master->policy.iterations)
        warn_user(request->warnings,
                  "%s has iterations past the %" PRIu64 " asked for; they count too",
                  request->checkpoint, master->policy.iterations);
    return true;
}

static bool offer_incumbent(struct ledger *ledger, const struct solution *incumbent,
                            struct error *error) {
    struct solution copy = {.value = incumbent->value};
    if (!selection_copy(&copy.selection, &incumbent->selection, error))
        return false;
    ledger_offer(ledger, copy);
    return true;
}

static bool prepare_job(struct master *master, struct job *job, struct error *error) {
    struct ledger *ledger = &master->ledger;
    int64_t bound;
    job->target = ledger->target;
    if (!ledger->strategy->prepare(ledger->method, job, &bound, &master->fallback, error))
        return false;
    ledger->bound = min_i64(ledger->bound, bound);
    /* The classic method answers with an iteration, however poor, whenever one has run. */
    if (master->request->method != METHOD_CLASSIC) {
        ledger_offer(ledger, master->fallback);
        master->fallback = (struct solution){.value = -1};
    }
    return ledger->proved || policy_check_target(&master->policy, ledger->instance, master->request,
                                                 ledger->bound, error);
}

bool master_open(struct master *master, struct comm *comm, const struct instance *instance,
                 const struct request *request, struct brake brake, struct job *job,
                 struct error *error) {
    *master =
        (struct master){.comm = comm,
                        .request = request,
                        .ranks = calloc(comm->size, sizeof *master->ranks),
                        .epochs_sent = calloc((size_t)comm->size * OPEN_EPOCHS, sizeof(uint64_t)),
                        .fallback.value = -1,
                        .start = clock_seconds(),
                        .last_observation = clock_seconds(),
                        .observed_value = -1,
                        .answer_by = INFINITY};
    struct ledger *ledger = &master->ledger;
    ledger_open(ledger, instance, request->target);
    prover_open(&master->prover, ledger);
    if (!((master->ranks && master->epochs_sent) || out_of_memory(error)) ||
        !policy_choose(&master->policy, instance, request, error))
        return false;
    brake.deadline = master->policy.deadline;
    ledger->strategy = master->policy.strategy;
    ledger->method = ledger->strategy->open(instance, request, brake, error);
    master->plan_is_cut_short = ledger->strategy->learning && must_stop(brake);
    if (!ledger->method || !resume(master, error) ||
        (request->incumbent && !offer_incumbent(ledger, request->incumbent, error)))
        return false;
    if (master->policy.tries_quick_proof && !ledger->proved && !must_stop(brake))
        prover_try(&master->prover, brake,
                   request->memory_limit ? policy_proof_memory(request, instance, comm->node_size)
                                         : SIZE_MAX);
    bool starts_on_target = request->incumbent && request->incumbent->value >= request->target;
    bool has_answer = ledger->other.value >= 0 && ledger->bound != INT64_MAX;
    /* Someone who asks for a GPU should hear that there is none, however easy the instance. */
    bool settled = ledger->proved && request->hardware.backend != BACKEND_CUDA;
    if (!settled && !(has_answer && must_stop(brake)) && !prepare_job(master, job, error))
        return false;
    master->needs_ranks = !settled && !must_stop(brake) && (ledger->proved || !starts_on_target);
    master->stop = starts_on_target ? STOP_TARGET : is_pulled(brake) ? STOP_SIGNAL : STOP_TIME;
    return true;
}

static const struct solution *choose_answer(const struct master *master) {
    const struct ledger *ledger = &master->ledger;
    bool hit = master->stop == STOP_TARGET && ledger->searched.value >= ledger->target;
    if (ledger->proved || (!hit && ledger->other.value > ledger->searched.value))
        return &ledger->other;
    return ledger->searched.value >= 0 ? &ledger->searched : &master->fallback;
}

bool master_conclude(struct master *master, int64_t weights[MAX_CONSTRAINTS], struct result *result,
                     struct error *error) {
    struct ledger *ledger = &master->ledger;
    const struct strategy *strategy = ledger->strategy;
    if (master->prover.running)
        prover_collect(&master->prover);
    if (!ledger_replay_best(ledger, error))
        return false;
    master_observe(master, true);
    const struct solution *answer = choose_answer(master);
    bool by_proof = !master->policy.searches || (ledger->proved && strategy == &classic_strategy);
    result->method = by_proof ? METHOD_EXACT : strategy->method;
    result->revision = by_proof ? strategy->proof_revision : strategy->revision;
    result->stop = ledger->proved ? STOP_PROOF : master->stop;
    result->value = answer->value;
    result->bound = ledger->bound;
    result->selection = answer->selection;
    result->weights = weights;
    result->iterations = ledger->done.total;
    result->best_iteration = answer == &ledger->searched ? ledger->replayed : NO_ITERATION;
    result->moves = ledger->moves;
    result->reports = master->reports;
    result->master_seconds = master->busy_seconds;
    result->rank_count = master->comm->size;
    result->ranks = master->ranks;
    struct error fault;
    if (!check_selection(ledger->instance, &answer->selection, answer->value, weights, &fault))
        return FAIL(error, ERROR_RUN, "internal error: the answer fails its check: %s",
                    fault.message);
    return ledger_value(ledger) <= ledger->bound ||
           FAIL(error, ERROR_RUN, "internal error: a solution is above the bound");
}

void master_close(struct master *master) {
    prover_close(&master->prover);
    dealer_close(&master->dealer);
    ledger_close(&master->ledger);
    selection_free(&master->fallback.selection);
    free(master->ranks);
    free(master->epochs_sent);
}
