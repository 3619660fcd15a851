#include "master/setup.h"

#include "core/check.h"
#include "master/conflict.h"
#include "presolve/bounds.h"
#include "presolve/finish.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_REVISION = 1 }; /* what a checkpoint records of a proof that never runs */

/* What narrowing a conflict may take: the rest of the run's time, but within these. */
static const double LEAST_CONFLICT_SECONDS = 0.25, MOST_CONFLICT_SECONDS = 10;

/* The observer may cancel the run, and any rank may get a signal. */
static void attend_while_preparing(void *context) {
    struct master *master = context;
    master_observe(master, false);
    must_stop(pump_brake(&master->session->pump, INFINITY));
}

static bool prepare_search(struct master *master, struct brake brake, struct error *error) {
    struct search *search = &master->search;
    if (master->prepared)
        return true;
    master->prepared = true;
    if (!prepare_recipe(master->request->method, &master->policy.recipe, search, brake, error))
        return false;
    search->job.target = master->ledger.target;
    return !search->job.plan || epochs_open(&master->ledger.epochs, search, OPEN_EPOCHS, error);
}

static bool resume(struct master *master, struct brake brake, struct error *error) {
    const struct request *request = master->request;
    const struct warnings *warnings = &master->session->options.warnings;
    const struct prover *prover = master->policy.recipe.prover;
    struct ledger *ledger = &master->ledger;
    if (master->search.method->learning && !prepare_search(master, brake, error))
        return false;
    master->identity =
        run_identity(request->method, prover ? prover->revision : FIRST_REVISION, ledger);
    double start = clock_seconds();
    if (!checkpoint_load(request->checkpoint, ledger, &master->shape.knapsack, master->identity,
                         warnings, error))
        return false;
    if (!proof_log_is_empty(&ledger->proof_log)) /* which may be large */
        master->checkpoint_cost = clock_seconds() - start;
    const struct span_set *done = &ledger->done;
    master->resumed_iterations = done->total;
    if (done->count > 0 && done->spans[done->count - 1].end > master->policy.iterations)
        warn_user(warnings, "%s has iterations past the %" PRIu64 " asked for; they count too",
                  request->checkpoint, master->policy.iterations);
    return true;
}

static bool take_start_and_bound(struct master *master, struct error *error) {
    struct ledger *ledger = &master->ledger;
    ledger->bound = min_i64(ledger->bound, max_i64(master->search.bound, INFEASIBLE_BOUND));
    ledger->proved |= ledger->bound == INFEASIBLE_BOUND;
    /* A search with no proof answers with an iteration, however poor, whenever one has run. */
    if (master->policy.recipe.proof_role != NO_PROOF)
        keep_better(&ledger->incumbent, &master->search.start);
    return ledger->proved ||
           policy_check_target(&master->policy, master->search.model, master->request,
                               in_model_terms(ledger, ledger->bound),
                               &master->session->options.warnings, error);
}

/* So that it has a bound however early it is stopped. */
static void bound_general_form(struct ledger *ledger, const struct model *model,
                               const int64_t *known) {
    bool crosses = has_crossing(model);
    ledger->proved |= crosses;
    ledger->bound = crosses ? INFEASIBLE_BOUND : min_i64(ledger->bound, bound_without_rows(model));
    ledger->bound = known ? min_i64(ledger->bound, *known) : ledger->bound;
}

static bool settle_or_prepare(struct master *master, struct error *error) {
    const struct request *request = master->request;
    struct ledger *ledger = &master->ledger;
    struct brake brake = {master->policy.deadline, &master->session->pump.halted,
                          attend_while_preparing, master};
    if ((request->checkpoint && !resume(master, brake, error)) ||
        !keep_better_copy(&ledger->incumbent, master->search.incumbent, error))
        return false;
    if (!master->search.instance)
        bound_general_form(ledger, master->search.model, request->bound);
    if (master->policy.proves && !ledger->proved)
        proof_run_quickly(&master->proof, brake);
    bool starts_on_target = reaches(&master->incumbent, ledger->target);
    bool has_answer = ledger->incumbent.found && ledger->bound != INT64_MAX;
    /* Someone who asks for a GPU should hear that there is none, however easy the instance. */
    bool settled = ledger->proved && (master->session->options.hardware.backend != BACKEND_CUDA ||
                                      !ledger->incumbent.found);
    if (!settled && !(has_answer && must_stop(brake)) &&
        !(prepare_search(master, brake, error) && take_start_and_bound(master, error)))
        return false;
    bool suffices = !ledger->proved && (starts_on_target || reached_gap(master));
    master->needs_ranks =
        !settled && !suffices && ledger->bound != INFEASIBLE_BOUND && !must_stop(brake);
    master->stop = is_pulled(brake) ? STOP_SIGNAL : STOP_TIME;
    if (suffices)
        master->stop = starts_on_target ? STOP_TARGET : STOP_GAP;
    return true;
}

static bool open_knapsack(struct master *master, struct error *error) {
    struct search *search = &master->search;
    int64_t *target = &master->ledger.target;
    if (!shape_as_knapsack(&master->shape, error))
        return false;
    search->instance = &master->shape.knapsack.instance;
    search->relaxed = &master->relaxed;
    search->offset = master->shape.restated.offset;
    if (*target != NO_TARGET && is_restated(&master->shape)) /* no value of a knapsack is below 0 */
        *target = min_i64(max_i64(*target, search->offset), (int64_t)SUM_LIMIT) - search->offset;
    return true;
}

static bool shape_for_search(struct master *master, struct error *error) {
    const struct selection *given = master->request->incumbent;
    master->search.incumbent = given ? &master->incumbent : NULL;
    return (!master->search.method->wants_knapsack || open_knapsack(master, error)) &&
           (!given || shape_from_model(&master->shape, given, &master->incumbent, error));
}

/* Only its end tells whether a proof has a use for cards. */
static void warn_of_idle_card(const struct master *master) {
    const struct session *session = master->session;
    if (session->options.hardware.backend != BACKEND_CUDA ||
        !runs_on_cores_alone(master->search.method))
        return;
    if (!master->proof.progress.uses_cards || !master->needs_ranks)
        warn_user(&session->options.warnings,
                  "--backend cuda: %s has no GPU code, so this model runs on the CPU",
                  method_names[master->policy.recipe.search_id]);
    else if (!session->summary.offer.has_card)
        warn_user(&session->options.warnings, "--backend cuda: no usable GPU: %s",
                  session->summary.gpu_trouble);
}

bool master_open(struct master *master, struct session *session, const struct model *model,
                 const struct request *request, struct error *error) {
    size_t ranks = session->comm->size;
    *master =
        (struct master){.session = session,
                        .request = request,
                        .shape.model = model,
                        .search = {.model = model,
                                   .linear_form = request->linear_form,
                                   .seed = request->seed,
                                   .job.own_problem = session->options.own_problem},
                        .totals = calloc((size_t)model->row_count + 1, sizeof *master->totals),
                        .ranks = calloc(ranks, sizeof *master->ranks),
                        .epochs_sent = calloc(ranks * OPEN_EPOCHS, sizeof(uint64_t)),
                        .start = clock_seconds(),
                        .last_observation = clock_seconds(),
                        .observed_value = no_best().score,
                        .answer_by = INFINITY};
    memcpy(master->search.settings, request->settings, sizeof request->settings);
    ledger_open(&master->ledger, &master->search, request->target);
    proof_run_open(&master->proof, session, &master->policy, &master->shape, &master->ledger);
    if (!((master->ranks && master->epochs_sent && master->totals) || out_of_memory(error)) ||
        !policy_choose(&master->policy, model, request, error))
        return false;
    master->search.method = master->policy.recipe.search;
    master->ledger.list.wanted = master->policy.wanted;
    if (!master->policy.proves)
        warn_of_idle_card(master);
    return shape_for_search(master, error) && settle_or_prepare(master, error);
}

static const struct solution *choose_answer(const struct master *master, bool hit) {
    const struct ledger *ledger = &master->ledger;
    if (!hit && (ledger->proved || is_better(&ledger->incumbent, &ledger->searched)))
        return &ledger->incumbent;
    return ledger->searched.found ? &ledger->searched : &master->search.start;
}

static bool report_solution(struct master *master, const struct solution *answer,
                            struct result *result, struct error *error) {
    if (!shape_to_model(&master->shape, answer, false, &master->answer, error))
        return false;
    result->value = master->answer.value;
    result->status = result->value == result->bound ? STATUS_OPTIMAL : STATUS_FEASIBLE;
    result->selection = master->answer.selection;
    result->totals = master->totals;
    struct error fault;
    return check_selection(master->search.model, &result->selection, result->value, master->totals,
                           &fault) ||
           FAIL(error, ERROR_RUN, "internal error: the answer fails its check: %s", fault.message);
}

static bool report_infeasible(struct master *master, struct result *result, struct error *error) {
    const struct mochila_canceller *canceller = master->session->options.canceller;
    double now = clock_seconds(), left = master->policy.deadline - now;
    struct brake brake = {now + fmin(fmax(left, LEAST_CONFLICT_SECONDS), MOST_CONFLICT_SECONDS),
                          .pulled = canceller ? &canceller->requested : NULL};
    if (master->search.instance)
        return FAIL(error, ERROR_RUN, "internal error: a knapsack was found infeasible");
    bool ok = master->request->skips_conflict ||
              conflict_find(&master->conflict, master->search.model, brake, error);
    result->status = STATUS_INFEASIBLE;
    result->conflict = master->conflict;
    return ok;
}

bool master_conclude(struct master *master, struct result *result, struct error *error) {
    struct ledger *ledger = &master->ledger;
    const struct recipe *recipe = &master->policy.recipe;
    if (master->proof.running)
        proof_run_collect(&master->proof);
    if (!ledger_replay_best(ledger, error))
        return false;
    if (master->stop != STOP_ITERATIONS && master->stop != STOP_TARGET && !ledger->proved)
        keep_better(&ledger->incumbent, &master->rescued);
    master_observe(master, true);
    if (master->policy.proves)
        warn_of_idle_card(master);
    bool hit = master->stop == STOP_TARGET && reaches(&ledger->searched, ledger->target);
    const struct solution *answer = choose_answer(master, hit);
    bool by_proof =
        !master->policy.searches || (ledger->proved && recipe->prover && recipe->prover->leads);
    result->method = by_proof ? PROOF_NAME : method_names[recipe->search_id];
    result->search = by_proof ? NULL : recipe->search;
    result->revision = by_proof ? recipe->prover->revision : recipe->search->revision;
    result->stop = ledger->proved && !hit ? STOP_PROOF : master->stop;
    result->bound = in_model_terms(ledger, ledger->bound);
    result->seed = master->search.seed;
    memcpy(result->settings, master->search.settings, sizeof result->settings);
    result->iterations = ledger->done.total;
    result->best_iteration = answer == &ledger->searched ? ledger->replayed : NO_ITERATION;
    result->proof = master->proof.progress;
    result->moves = ledger->moves;
    result->reports = master->reports;
    result->master_seconds = master->busy_seconds;
    result->rank_count = master->session->comm->size;
    result->ranks = master->ranks;
    if (ledger_value(ledger) > ledger->bound)
        return FAIL(error, ERROR_RUN, "internal error: a solution is above the bound");
    if (answer->found)
        return report_solution(master, answer, result, error);
    result->status = STATUS_UNKNOWN;
    return ledger->bound != INFEASIBLE_BOUND || report_infeasible(master, result, error);
}

void master_close(struct master *master) {
    proof_run_close(&master->proof);
    dealer_close(&master->dealer);
    ledger_close(&master->ledger);
    search_close(&master->search);
    relaxed_free(&master->relaxed);
    shape_close(&master->shape);
    solution_free(&master->incumbent);
    solution_free(&master->rescued);
    solution_free(&master->answer);
    selection_free(&master->conflict.rows);
    free(master->totals);
    free(master->ranks);
    free(master->epochs_sent);
}
