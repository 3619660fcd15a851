#include "master/proof_run.h"

static const double SHORTEST_SLEEP = 0.02; /* so that turns are long beside refilling the caches */

/* Whether the prover works on the model, and the search on a knapsack. */
static bool translates(const struct proof_run *run) {
    return run->ledger->search->instance && !run->policy->recipe.prover->wants_knapsack;
}

static void note_solution(void *context, struct solution solution) {
    struct proof_run *run = context;
    if (translates(run)) {
        struct solution shaped = {0};
        shape_from_model(run->shape, &solution.selection, &shaped, &(struct error){0});
        solution_free(&solution);
        solution = shaped;
    }
    pthread_mutex_lock(&run->lock);
    keep_better(&solution, &run->found);
    run->found = solution;
    run->best = max_i64(run->best, solution.value);
    pthread_mutex_unlock(&run->lock);
}

static void note_bound(void *context, int64_t bound) {
    struct proof_run *run = context;
    int64_t offset = run->ledger->search->offset;
    if (translates(run) && bound != INT64_MAX) /* no value of a knapsack is below 0 */
        bound = (int64_t)min_u64((uint64_t)max_i64(bound, offset) - (uint64_t)offset, INT64_MAX);
    pthread_mutex_lock(&run->lock);
    run->bound = min_i64(run->bound, max_i64(bound, run->best));
    pthread_mutex_unlock(&run->lock);
}

static void note_progress(void *context, struct proof_progress progress) {
    struct proof_run *run = context;
    pthread_mutex_lock(&run->lock);
    run->news = progress;
    pthread_mutex_unlock(&run->lock);
}

static struct proof_hardware hardware(void *context) {
    struct local_proof *local = &((struct proof_run *)context)->local;
    return local->proof.hardware(local);
}

static uint64_t new_plan_number(void *context) {
    return ++((struct proof_run *)context)->local.plans;
}

static bool run_round(void *context, const struct round *round, struct word_list *findings,
                      double *seconds) {
    struct local_proof *local = &((struct proof_run *)context)->local;
    return local->proof.run(local, round, findings, seconds);
}

/* Threads that cannot start cost only speed. */
static struct team *lent_team(void *context) {
    struct proof_run *run = context;
    struct error ignored;
    struct team *team = run->uses_team ? session_team(run->session, &ignored) : NULL;
    run->uses_team = team != NULL;
    return team;
}

static int lent_device(void *context) {
    return atomic_load(&((struct proof_run *)context)->device);
}

/* The proof sleeps while it is ahead of its share. */
static void keep_to_share(void *context, double settled) {
    struct proof_run *run = context;
    double used = thread_seconds(), now = clock_seconds();
    double share = policy_proof_share(run->policy, settled, used, run->policy->deadline - now);
    run->earned_at += (used - run->used) / (share * run->job_threads);
    run->used = used;
    if (run->earned_at > now + SHORTEST_SLEEP)
        doorbell_wait(&run->wake_up, run->earned_at - now);
}

void proof_run_open(struct proof_run *run, struct session *session, const struct policy *policy,
                    const struct shape *shape, struct ledger *ledger) {
    *run = (struct proof_run){.session = session,
                              .policy = policy,
                              .shape = shape,
                              .ledger = ledger,
                              .proof = {.context = run,
                                        .found = note_solution,
                                        .bounded = note_bound,
                                        .team = lent_team,
                                        .device = lent_device,
                                        .wanted = 1,
                                        .hardware = hardware,
                                        .new_plan_number = new_plan_number,
                                        .run = run_round,
                                        .progressed = note_progress},
                              .device = NO_DEVICE,
                              .end = PROOF_GAVE_UP,
                              .best = INFEASIBLE_BOUND,
                              .bound = INT64_MAX};
    pthread_mutex_init(&run->lock, NULL);
    doorbell_open(&run->wake_up);
}

/* It starts from the search's own first iterations, so that it never waits for another rank. */
static enum proof_end prove(struct proof_run *run) {
    const struct search *search = run->ledger->search;
    struct proof *proof = &run->proof;
    struct solution start = {0};
    struct error ignored;
    bool ok = (proof->effort == EFFORT_QUICK || !search->method->warm_start ||
               search->method->warm_start(search, proof->effort, proof->brake, &start, &ignored)) &&
              keep_better_copy(&start, search->incumbent, &ignored);
    if (ok && start.found && translates(run)) {
        struct solution shaped = start;
        ok = shape_to_model(run->shape, &shaped, true, &start, &ignored);
        solution_free(&shaped);
    }
    /* A proof from half a warm start need not end with the usual items. */
    if (ok && !must_stop(proof->brake)) {
        local_proof_open(&run->local, proof->effort, proof->brake, proof->memory_limit);
        proof->listed = run->local.proof.listed;
        proof->known = run->local.proof.known;
        proof->may_save = run->local.proof.may_save;
        enum proof_end end = run->policy->recipe.prover->prove(search, start, proof);
        local_proof_close(&run->local);
        return end;
    }
    solution_free(&start);
    return ok ? PROOF_STOPPED : PROOF_OUT_OF_MEMORY;
}

static void *prove_on_thread(void *argument) {
    struct proof_run *run = argument;
    core_share_pin(&run->session->cores, 0, 1);
    enum proof_end end = prove(run);
    pthread_mutex_lock(&run->lock);
    run->end = end;
    run->over = true;
    pthread_mutex_unlock(&run->lock);
    doorbell_ring(&run->session->pump.bell);
    return NULL;
}

void proof_run_quickly(struct proof_run *run, struct brake brake) {
    /* Finding out what memory the system grants would take a good part of its time. */
    run->proof.memory_limit =
        run->session->options.memory_limit
            ? policy_proof_memory(run->policy, run->ledger->search, run->session)
            : SIZE_MAX;
    run->proof.effort = EFFORT_QUICK;
    run->proof.brake = brake;
    run->end = prove(run);
    run->over = true;
    proof_run_collect(run);
}

bool proof_run_start(struct proof_run *run, double job_threads, struct error *error) {
    const struct policy *policy = run->policy;
    run->job_threads = job_threads;
    run->earned_at = clock_seconds();
    run->proof.effort = policy->effort;
    run->proof.large_tree_work = policy->large_tree_work;
    run->proof.pace = policy->paces_proof ? keep_to_share : NULL;
    run->proof.memory_limit = policy_proof_memory(policy, run->ledger->search, run->session);
    run->proof.brake = (struct brake){.deadline = INFINITY, .pulled = &run->cancelled};
    run->uses_team = true;
    run->best = INFEASIBLE_BOUND;
    run->over = false;
    run->running = start_thread(&run->thread, prove_on_thread, run);
    return run->running || FAIL(error, ERROR_RUN, "cannot start a thread for the proof");
}

void proof_run_collect(struct proof_run *run) {
    struct ledger *ledger = run->ledger;
    pthread_mutex_lock(&run->lock);
    struct solution found = run->found;
    run->found = (struct solution){0};
    ledger->bound = min_i64(ledger->bound, run->bound);
    run->progress = run->news;
    bool over = run->over;
    pthread_mutex_unlock(&run->lock);
    /* On a tie the proof's own solution must win, or a resumed run could end with other items. */
    keep_better(&found, &ledger->incumbent);
    ledger->incumbent = found;
    if (over && run->running)
        pthread_join(run->thread, NULL);
    run->running &= !over;
    if (over && run->end == PROOF_COMPLETE) {
        ledger->proved = true;
        ledger->bound = run->best;
    }
}

void proof_run_cancel(struct proof_run *run) {
    atomic_store(&run->cancelled, true);
    doorbell_ring(&run->wake_up);
}

void proof_run_close(struct proof_run *run) {
    proof_run_cancel(run);
    if (run->running)
        pthread_join(run->thread, NULL);
    solution_free(&run->found);
    doorbell_close(&run->wake_up);
    pthread_mutex_destroy(&run->lock);
}
