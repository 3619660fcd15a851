#include "master/prover_thread.h"

#include "methods/local_proof.h"

static const double SHORTEST_SLEEP = 0.02; /* so that turns are long beside refilling the caches */

/* Of the proof's memory, the most that its saved state may take. An old one lasts until the next is
 * whole. */
enum { STATE_PART = 4 };

/* Whether the prover works on the model, and the search on a knapsack. */
static bool translates(const struct prover_thread *prover) {
    return prover->search->instance && !prover->policy->recipe.prover->wants_knapsack;
}

/* No value of a knapsack is below 0. */
static int64_t in_search_terms(const struct prover_thread *prover, int64_t value) {
    int64_t offset = prover->search->offset;
    if (!translates(prover) || value == INT64_MAX)
        return value;
    return (int64_t)min_u64((uint64_t)max_i64(value, offset) - (uint64_t)offset, INT64_MAX);
}

/* It needs the lock. */
static bool note_best(struct prover_thread *prover, const struct solution *solution) {
    struct proof_news *news = &prover->news;
    struct error ignored;
    if (in_search_terms(prover, solution->value) < news->best)
        return true;
    solution_free(&news->found);
    if (!(translates(prover)
              ? shape_from_model(prover->shape, &solution->selection, &news->found, &ignored)
              : keep_better_copy(&news->found, solution, &ignored)))
        return false;
    news->best = news->found.value;
    return true;
}

static void note_solution(void *context, struct solution solution) {
    struct prover_thread *prover = context;
    struct proof_news *news = &prover->news;
    pthread_mutex_lock(&prover->lock);
    news->out_of_memory |= !note_best(prover, &solution);
    if (prover->policy->wanted > 1 && !prover->policy->recipe.prover->wants_knapsack)
        news->out_of_memory |= !shortlist_offer(&news->solutions, solution, 0);
    else
        solution_free(&solution);
    pthread_mutex_unlock(&prover->lock);
}

static void note_list(void *context, struct shortlist list) {
    struct prover_thread *prover = context;
    pthread_mutex_lock(&prover->lock);
    shortlist_free(&prover->news.solutions);
    prover->news.solutions = list;
    prover->news.has_list = prover->listed = true;
    pthread_mutex_unlock(&prover->lock);
}

static void note_bound(void *context, int64_t bound) {
    struct prover_thread *prover = context;
    struct proof_news *news = &prover->news;
    pthread_mutex_lock(&prover->lock);
    news->bound = min_i64(news->bound, max_i64(in_search_terms(prover, bound), news->best));
    pthread_mutex_unlock(&prover->lock);
}

static void note_progress(void *context, struct proof_progress progress) {
    struct prover_thread *prover = context;
    pthread_mutex_lock(&prover->lock);
    prover->news.progress = progress;
    prover->wants_cards |= progress.uses_cards && policy_starts_cards(prover->policy, progress);
    pthread_mutex_unlock(&prover->lock);
}

static int64_t known(void *context) {
    struct prover_thread *prover = context;
    pthread_mutex_lock(&prover->lock);
    int64_t value = prover->known;
    pthread_mutex_unlock(&prover->lock);
    bool shifts = prover->policy->recipe.prover->wants_knapsack && value != INFEASIBLE_BOUND;
    return shifts ? value - prover->search->offset : value;
}

/* Threads that cannot start cost only speed. */
static struct team *lent_team(void *context) {
    struct prover_thread *prover = context;
    struct error ignored;
    struct team *team = prover->uses_team ? session_team(prover->session, &ignored) : NULL;
    prover->uses_team = team != NULL;
    return team;
}

static int lent_device(void *context) {
    return atomic_load(&((struct prover_thread *)context)->device);
}

static struct proof_hardware hardware(void *context) {
    struct prover_thread *prover = context;
    pthread_mutex_lock(&prover->lock);
    struct proof_hardware now = prover->hardware;
    now.cards_may_come &= prover->wants_cards;
    pthread_mutex_unlock(&prover->lock);
    return now;
}

static uint64_t new_plan_number(void *context) {
    return ++((struct prover_thread *)context)->plans;
}

double prover_earn(struct prover_thread *prover) {
    double now = clock_seconds();
    double share = policy_proof_share(prover->policy, prover->news.progress, prover->used,
                                      now - prover->start);
    for (int kind = 0; kind < LANES_PER_RANK; kind++)
        allowance_update(&prover->allowances[kind], share, now);
    return share;
}

void prover_charge(struct prover_thread *prover, enum lane_kind kind, double seconds) {
    double units = kind == CPU_LANE ? prover->hardware.threads : prover->hardware.cards;
    prover->allowances[kind].seconds -= seconds / fmax(units, 1);
    prover->used += kind == CPU_LANE ? seconds : 0;
}

static void charge_own_time(struct prover_thread *prover) {
    double used = thread_seconds();
    prover_charge(prover, CPU_LANE, used - prover->charged);
    prover->charged = used;
}

/* The prover sleeps while it is ahead of its share. */
static void keep_to_share(void *context) {
    struct prover_thread *prover = context;
    pthread_mutex_lock(&prover->lock);
    charge_own_time(prover);
    double share = prover_earn(prover), ahead = -prover->allowances[CPU_LANE].seconds / share;
    pthread_mutex_unlock(&prover->lock);
    if (ahead > SHORTEST_SLEEP && !atomic_load(&prover->cancelled))
        doorbell_wait(&prover->wake_up, ahead);
}

static bool run_round(void *context, const struct round *round, struct word_list *findings,
                      double *seconds) {
    struct prover_thread *prover = context;
    struct round_call call = {round, .findings = findings};
    pthread_mutex_lock(&prover->lock);
    charge_own_time(prover);
    prover->wants_cards |=
        round->card_seconds > 0 && policy_starts_cards(prover->policy, prover->news.progress);
    if (!atomic_load(&prover->cancelled))
        prover->call = &call;
    while (prover->call) {
        pthread_mutex_unlock(&prover->lock);
        doorbell_ring(&prover->session->pump.bell);
        doorbell_wait(&prover->wake_up, 1);
        pthread_mutex_lock(&prover->lock);
    }
    pthread_mutex_unlock(&prover->lock);
    *seconds = call.seconds;
    return call.complete;
}

static void may_save(void *context, state_writer *write, const void *state) {
    struct prover_thread *prover = context;
    double start = clock_seconds();
    bool is_restored = prover->offers++ == 0 && prover->proof.saved.left > 0;
    bool is_due = (start >= prover->next_save && !is_restored) || atomic_load(&prover->cancelled);
    if (!prover->policy->saves || !is_due)
        return;
    struct word_list words = {.most =
                                  prover->proof.memory_limit / STATE_PART / sizeof(uint64_t) + 1};
    write(state, &words);
    double end = clock_seconds();
    prover->next_save = end + policy_state_interval(end - start);
    pthread_mutex_lock(&prover->lock);
    word_list_free(words.out_of_memory ? &words : &prover->news.state);
    if (words.count > 0)
        prover->news.state = words;
    pthread_mutex_unlock(&prover->lock);
}

/* It starts from the search's own first iterations, so that it never waits for another rank. */
static enum proof_end prove(const struct prover_thread *prover, const struct proof *proof) {
    const struct search *search = prover->search;
    struct solution start = {0};
    struct error ignored;
    bool ok = (proof->effort == EFFORT_QUICK || !search->method->warm_start ||
               search->method->warm_start(search, proof->effort, proof->brake, &start, &ignored)) &&
              keep_better_copy(&start, search->incumbent, &ignored);
    if (ok && start.found && translates(prover)) {
        struct solution shaped = start;
        ok = shape_to_model(prover->shape, &shaped, true, &start, &ignored);
        solution_free(&shaped);
    }
    /* A proof from half a warm start need not end with the usual items. */
    if (ok && !must_stop(proof->brake))
        return prover->policy->recipe.prover->prove(search, start, proof);
    solution_free(&start);
    return ok ? PROOF_STOPPED : PROOF_OUT_OF_MEMORY;
}

static void note_end(struct prover_thread *prover, enum proof_end end) {
    pthread_mutex_lock(&prover->lock);
    struct proof_news *news = &prover->news;
    if (news->out_of_memory)
        end = PROOF_OUT_OF_MEMORY;
    if (end == PROOF_COMPLETE) {
        news->bound = news->best;
        news->progress.done = 1;
        news->progress.seconds_left = 0;
    }
    /* The optimum alone does not settle a list. */
    bool lacks_list =
        prover->policy->wanted > 1 && !prover->listed && news->best > INFEASIBLE_BOUND;
    news->end = end == PROOF_COMPLETE && lacks_list ? PROOF_GAVE_UP : end;
    news->over = true;
    pthread_mutex_unlock(&prover->lock);
}

static void *prove_on_thread(void *argument) {
    struct prover_thread *prover = argument;
    core_share_pin(&prover->session->cores, 0, 1);
    note_end(prover, prove(prover, &prover->proof));
    doorbell_ring(&prover->session->pump.bell);
    return NULL;
}

void prover_open(struct prover_thread *prover) {
    prover->device = NO_DEVICE;
    prover->known = INFEASIBLE_BOUND;
    pthread_mutex_init(&prover->lock, NULL);
    doorbell_open(&prover->wake_up);
}

void prover_close(struct prover_thread *prover) {
    solution_free(&prover->news.found);
    shortlist_free(&prover->news.solutions);
    word_list_free(&prover->news.state);
    doorbell_close(&prover->wake_up);
    pthread_mutex_destroy(&prover->lock);
}

static struct proof_news no_news(const struct policy *policy) {
    return (struct proof_news){.best = INFEASIBLE_BOUND,
                               .bound = INT64_MAX,
                               .solutions.wanted = policy->wanted,
                               .progress.seconds_left = INFINITY};
}

void prover_try_quickly(struct prover_thread *prover, struct brake brake) {
    /* Finding out what memory the system grants would take a good part of its time. */
    size_t memory = prover->session->options.memory_limit
                        ? policy_proof_memory(prover->policy, prover->search, prover->session)
                        : SIZE_MAX;
    struct local_proof local;
    local_proof_open(&local, EFFORT_QUICK, brake, memory);
    local.proof.wanted = prover->policy->wanted;
    local.proof.is_expected = prover->policy->expects_proof;
    enum proof_end end = prove(prover, &local.proof);
    prover->news = no_news(prover->policy);
    if (local.best.found)
        note_solution(prover, local.best);
    if (local.list.count > 0)
        note_list(prover, local.list);
    note_bound(prover, local.bound);
    if (local.progress.method)
        prover->news.progress = local.progress;
    note_end(prover, end);
    local.best = (struct solution){0};
    local.list = (struct shortlist){0};
    local_proof_close(&local);
}

bool prover_start(struct prover_thread *prover, struct word_cursor saved, struct error *error) {
    const struct policy *policy = prover->policy;
    prover->proof = (struct proof){
        .effort = policy->effort,
        .brake = {.deadline = INFINITY, .pulled = &prover->cancelled},
        .memory_limit = policy_proof_memory(policy, prover->search, prover->session),
        .context = prover,
        .found = note_solution,
        .bounded = note_bound,
        .team = lent_team,
        .device = lent_device,
        .pace = policy->paces_proof ? keep_to_share : NULL,
        .large_tree_work = policy->large_tree_work,
        .wanted = policy->wanted,
        .listed = note_list,
        .known = known,
        .hardware = hardware,
        .new_plan_number = new_plan_number,
        .run = run_round,
        .progressed = note_progress,
        .may_save = may_save,
        .saved = saved,
    };
    prover->news = no_news(policy);
    prover->uses_team = true;
    prover->listed = false;
    prover->charged = 0;
    prover->start = clock_seconds();
    for (int kind = 0; kind < LANES_PER_RANK; kind++)
        prover->allowances[kind] = first_allowance();
    return start_thread(&prover->thread, prove_on_thread, prover) ||
           FAIL(error, ERROR_RUN, "cannot start a thread for the proof");
}
