#include "master/proof_run.h"

static const double STOPPING_PAUSE = 0.001;

void proof_run_open(struct proof_run *run, struct session *session, const struct policy *policy,
                    const struct shape *shape, struct ledger *ledger) {
    *run = (struct proof_run){.ledger = ledger,
                              .prover = {session, policy, ledger->search, .shape = shape},
                              .rounds = {session->comm, .proof_log = &ledger->proof_log},
                              .end = PROOF_GAVE_UP,
                              .progress.seconds_left = INFINITY};
    prover_open(&run->prover);
}

void proof_run_quickly(struct proof_run *run, struct brake brake) {
    prover_try_quickly(&run->prover, brake);
    proof_run_collect(run);
}

bool proof_run_start(struct proof_run *run, struct rank_summary *ranks,
                     const struct worker_orders *orders, const struct dealer *search_dealer,
                     struct error *error) {
    struct prover_thread *prover = &run->prover;
    run->search_dealer = search_dealer;
    run->first_bound = run->ledger->bound;
    run->rounds.ranks = ranks;
    run->rounds.is_saved = prover->policy->saves;
    if (!rounds_open(&run->rounds, error))
        return false;
    prover->hardware = run->rounds.hardware;
    prover->wants_cards = run->rounds.wants_cards = orders->gpu_timing != GPU_ON_DEMAND;
    return run->running =
               prover_start(prover, cursor_at_start(&run->ledger->proof_log.state), error);
}

static struct proof_news take_news(struct proof_news *mailbox) {
    struct proof_news news = *mailbox;
    mailbox->found = (struct solution){0};
    mailbox->solutions = (struct shortlist){.wanted = news.solutions.wanted};
    mailbox->has_list = false;
    mailbox->state = (struct word_list){0};
    return news;
}

/* A list that memory runs out for is shorter, until a complete proof replaces it. */
static void record_solutions(struct ledger *ledger, struct proof_news *news) {
    /* On a tie the proof's own solution must win, or a resumed run could end with other items. */
    keep_better(&news->found, &ledger->incumbent);
    ledger->incumbent = news->found;
    if (news->has_list) {
        shortlist_free(&ledger->list);
        ledger->list = news->solutions;
        return;
    }
    for (size_t i = 0; i < news->solutions.count; i++)
        shortlist_offer(&ledger->list, news->solutions.entries[i].solution, 0);
    free(news->solutions.entries);
}

static void record_state(struct proof_run *run, struct word_list state) {
    struct proof_log *proof_log = &run->ledger->proof_log;
    if (proof_log->state.words == run->prover.proof.saved.words && !run->resumed_state.words) {
        run->resumed_state = proof_log->state;
        proof_log->state = (struct word_list){0};
    }
    proof_log_set_state(proof_log, state);
    run->has_unsaved_work = true;
}

static void record_end(struct proof_run *run, const struct proof_news *news) {
    struct ledger *ledger = run->ledger;
    if (run->running)
        pthread_join(run->prover.thread, NULL);
    run->running = false;
    run->end =
        news->end == PROOF_STOPPED && run->rounds.out_of_memory ? PROOF_OUT_OF_MEMORY : news->end;
    word_list_free(&run->resumed_state);
    if (run->end == PROOF_COMPLETE) {
        ledger->proved = true;
        proof_log_free(&ledger->proof_log);
    }
}

/* Returns the call that the prover waits in, or NULL. All that it told before has been taken. */
static struct round_call *collect(struct proof_run *run) {
    struct prover_thread *prover = &run->prover;
    pthread_mutex_lock(&prover->lock);
    struct proof_news news = take_news(&prover->news);
    struct round_call *call = prover->call;
    pthread_mutex_unlock(&prover->lock);
    run->ledger->bound = min_i64(run->ledger->bound, news.bound);
    run->progress = news.progress;
    record_solutions(run->ledger, &news);
    if (news.state.count > 0)
        record_state(run, news.state);
    if (news.over)
        record_end(run, &news);
    return call;
}

void proof_run_collect(struct proof_run *run) {
    collect(run);
}

static void answer_call(struct proof_run *run, bool complete) {
    struct prover_thread *prover = &run->prover;
    pthread_mutex_lock(&prover->lock);
    if (prover->call) {
        prover->call->seconds = rounds_finish(&run->rounds, prover->call->findings);
        prover->call->complete = complete && !run->rounds.out_of_memory;
    }
    prover->call = NULL;
    pthread_mutex_unlock(&prover->lock);
    doorbell_ring(&prover->wake_up);
}

void proof_run_cancel(struct proof_run *run) {
    atomic_store(&run->prover.cancelled, true);
    answer_call(run, false);
}

/* Only time that the search could have used counts against the proof's share. */
static bool takes_from_search(const struct proof_run *run, uint32_t lane) {
    return run->search_dealer->leases.live > 0 && run->search_dealer->lanes[lane].pace.width > 0;
}

/* Cards first, as a small round would otherwise never reach them. */
static void supply_all(struct proof_run *run, const bool has_allowance[LANES_PER_RANK]) {
    uint32_t lanes = run->rounds.dealer.lane_count;
    for (int turn = 0; turn < RANGES_AHEAD; turn++)
        for (uint32_t kind = LANES_PER_RANK; kind-- > 0;)
            for (uint32_t lane = kind; lane < lanes; lane += LANES_PER_RANK)
                if (has_allowance[kind] || !takes_from_search(run, lane))
                    rounds_supply(&run->rounds, lane);
}

/* Tells the prover how things stand, and learns what it may have. */
static void confer(struct proof_run *run, bool has_allowance[LANES_PER_RANK]) {
    struct prover_thread *prover = &run->prover;
    pthread_mutex_lock(&prover->lock);
    prover->hardware = run->rounds.hardware;
    if (!prover->policy->counts_work)
        prover->known = ledger_known(run->ledger);
    prover_earn(prover);
    for (int kind = 0; kind < LANES_PER_RANK; kind++)
        has_allowance[kind] = prover->allowances[kind].seconds > 0;
    bool wants_cards = prover->wants_cards;
    pthread_mutex_unlock(&prover->lock);
    if (wants_cards)
        rounds_call_for_cards(&run->rounds);
}

static void serve(struct proof_run *run, const struct round_call *call) {
    struct dealt_rounds *rounds = &run->rounds;
    bool has_allowance[LANES_PER_RANK];
    confer(run, has_allowance);
    if (call && !rounds->record)
        rounds_begin(rounds, call->round);
    if (round_is_done(rounds))
        answer_call(run, true);
    if (rounds->out_of_memory)
        proof_run_cancel(run);
    else if (round_lacks_cards(rounds))
        answer_call(run, false);
    if (!rounds->record)
        return;
    rounds_review(rounds);
    supply_all(run, has_allowance);
}

void proof_run_poll(struct proof_run *run) {
    const struct round_call *call = run->running ? collect(run) : NULL;
    if (run->running && !atomic_load(&run->prover.cancelled))
        serve(run, call);
    else
        rounds_end(&run->rounds);
}

void proof_run_hear(struct proof_run *run, const struct message *message) {
    const struct piece_report *report = (const void *)message->body;
    run->has_unsaved_work |= run->rounds.record != NULL;
    if (!rounds_hear(&run->rounds, message) ||
        !takes_from_search(run, message->from * LANES_PER_RANK + report->lane))
        return;
    pthread_mutex_lock(&run->prover.lock);
    prover_charge(&run->prover, report->lane, report->seconds + report->loading_seconds);
    pthread_mutex_unlock(&run->prover.lock);
}

/* A card that errs may have passed over a better solution, which no check would show. */
bool proof_run_distrust(struct proof_run *run, uint32_t rank, struct error *error) {
    struct ledger *ledger = run->ledger;
    if (!run->rounds.states || !run->rounds.states[rank].card_has_served)
        return true;
    bool goes_on = run->running && !atomic_load(&run->prover.cancelled);
    for (proof_run_cancel(run); run->running; sleep_for(STOPPING_PAUSE))
        collect(run);
    ledger->bound = run->first_bound;
    ledger->proved = false;
    proof_log_free(&ledger->proof_log);
    for (uint32_t other = 0; other < run->rounds.comm->size; other++)
        run->rounds.states[other].card_has_served = false;
    atomic_store(&run->prover.cancelled, !goes_on);
    return !goes_on || (run->running = prover_start(&run->prover, (struct word_cursor){0}, error));
}

void proof_run_close(struct proof_run *run) {
    proof_run_cancel(run);
    if (run->running)
        pthread_join(run->prover.thread, NULL);
    prover_close(&run->prover);
    rounds_close(&run->rounds);
    word_list_free(&run->resumed_state);
}
