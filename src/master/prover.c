#include "master/prover.h"

#include <math.h>

static const double SHORTEST_SLEEP = 0.02; /* so that turns are long beside refilling the caches */

static void note_solution(void *context, struct solution solution) {
    struct prover *prover = context;
    pthread_mutex_lock(&prover->lock);
    selection_free(&prover->found.selection);
    prover->found = solution;
    prover->best = solution.value;
    pthread_mutex_unlock(&prover->lock);
}

static void note_bound(void *context, int64_t bound) {
    struct prover *prover = context;
    pthread_mutex_lock(&prover->lock);
    prover->bound = min_i64(prover->bound, max_i64(bound, prover->best));
    pthread_mutex_unlock(&prover->lock);
}

static struct proof_hardware current_hardware(void *context) {
    struct prover *prover = context;
    int device = atomic_load(&prover->device);
    return (struct proof_hardware){prover->threads, device == NO_DEVICE ? NULL : gpu_lists(),
                                   device};
}

/* The proof sleeps while it is ahead of its share. */
static void keep_to_share(void *context, double settled) {
    struct prover *prover = context;
    double used = thread_seconds(), now = clock_seconds();
    double share = policy_proof_share(settled, used, prover->policy->deadline - now);
    prover->earned_at += (used - prover->used) / (share * prover->job_threads);
    prover->used = used;
    if (prover->earned_at > now + SHORTEST_SLEEP)
        doorbell_wait(&prover->wake_up, prover->earned_at - now);
}

void prover_open(struct prover *prover, struct ledger *ledger) {
    *prover = (struct prover){.ledger = ledger,
                              .threads = 1,
                              .device = NO_DEVICE,
                              .end = PROOF_GAVE_UP,
                              .found.value = -1,
                              .best = -1,
                              .bound = INT64_MAX};
    prover->proof = (struct proof){.context = prover,
                                   .found = note_solution,
                                   .bounded = note_bound,
                                   .hardware = current_hardware};
    pthread_mutex_init(&prover->lock, NULL);
    doorbell_open(&prover->wake_up);
}

static void *prove(void *argument) {
    struct prover *prover = argument;
    if (prover->cores) /* the threads that the proof starts inherit this */
        core_share_pin(prover->cores, 0, 1);
    enum proof_end end = prover->ledger->strategy->prove(prover->ledger->method, &prover->proof);
    pthread_mutex_lock(&prover->lock);
    prover->end = end;
    prover->over = true;
    pthread_mutex_unlock(&prover->lock);
    if (prover->bell)
        doorbell_ring(prover->bell);
    return NULL;
}

void prover_try(struct prover *prover, struct brake brake, size_t memory_limit) {
    prover->proof.memory_limit = memory_limit;
    prover->proof.effort = EFFORT_QUICK;
    prover->proof.brake = brake;
    prove(prover);
    prover_collect(prover);
}

bool prover_start(struct prover *prover, const struct policy *policy, double job_threads,
                  size_t memory_limit, struct station *station, struct error *error) {
    prover->policy = policy;
    prover->job_threads = job_threads;
    prover->earned_at = clock_seconds();
    prover->proof.effort = policy->effort;
    prover->proof.large_tree_work = policy->large_tree_work;
    prover->proof.pace = policy->paces_proof ? keep_to_share : NULL;
    prover->proof.memory_limit = memory_limit;
    prover->proof.brake = (struct brake){.deadline = INFINITY, .pulled = &prover->cancelled};
    prover->bell = &station->bell;
    prover->cores = &station->cores;
    prover->threads = station->summary.threads;
    prover->best = -1;
    prover->over = false;
    prover->running = start_thread(&prover->thread, prove, prover);
    return prover->running || FAIL(error, ERROR_RUN, "cannot start a thread for the proof");
}

void prover_collect(struct prover *prover) {
    struct ledger *ledger = prover->ledger;
    pthread_mutex_lock(&prover->lock);
    struct solution found = prover->found;
    prover->found = (struct solution){.value = -1};
    ledger->bound = min_i64(ledger->bound, prover->bound);
    bool over = prover->over;
    pthread_mutex_unlock(&prover->lock);
    /* On a tie the proof's own solution must win, or a resumed run could end with other items. */
    if (found.value >= 0 && found.value == ledger->other.value)
        ledger->other.value = -1;
    ledger_offer(ledger, found);
    if (over && prover->running)
        pthread_join(prover->thread, NULL);
    prover->running &= !over;
    if (over && prover->end == PROOF_COMPLETE) {
        ledger->proved = true;
        ledger->bound = prover->best;
    }
}

void prover_cancel(struct prover *prover) {
    atomic_store(&prover->cancelled, true);
    doorbell_ring(&prover->wake_up);
}

void prover_stop(struct prover *prover) {
    prover_cancel(prover);
    if (prover->running)
        pthread_join(prover->thread, NULL);
    prover->running = false;
}

void prover_close(struct prover *prover) {
    prover_stop(prover);
    selection_free(&prover->found.selection);
    doorbell_close(&prover->wake_up);
    pthread_mutex_destroy(&prover->lock);
}
