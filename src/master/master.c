#include "master/master.h"

#include <math.h>

/* How long the answer waits for the chunks in progress after a stop. */
static const double GRACE_SECONDS = 0.12;

static const double OBSERVATION_SECONDS = 0.1;

static void set_cutoff(struct master *master, uint64_t cutoff) {
    master->dealer.cutoff = min_u64(cutoff, master->dealer.end);
    for (uint32_t rank = 0; rank < master->session->comm->size; rank++)
        comm_send(master->session->comm, rank, TAG_CUTOFF, &cutoff, sizeof cutoff);
}

static void cut_off(struct master *master, uint64_t cutoff) {
    if (cutoff < master->dealer.cutoff && !master->finished)
        set_cutoff(master, cutoff);
}

/* The first reason stands, and the shortest grace. */
static void stop_now(struct master *master, enum stop why, double grace) {
    if (!master->stopping && !master->finished) {
        master->stop = why;
        pump_call_roll(&master->session->pump);
    }
    master->stopping = true;
    master->answer_by = fmin(master->answer_by, clock_seconds() + grace);
    proof_run_cancel(&master->proof);
    cut_off(master, 0);
}

static void give_up(struct master *master, const struct error *error) {
    if (master->error.kind == ERROR_NONE)
        master->error = *error;
    stop_now(master, STOP_SIGNAL, GRACE_SECONDS);
}

static double search_age(const struct master *master) {
    return clock_seconds() - master->start;
}

static bool deal_one(struct master *master, uint32_t lane) {
    uint32_t rank = lane / LANES_PER_RANK;
    struct range_order order = {.lane = lane % LANES_PER_RANK, .epoch = NO_EPOCH};
    order.lease = dealer_deal(&master->dealer, lane, search_age(master));
    if (span_size(order.lease.span) == 0)
        return false;
    const struct open_epoch *epoch = epochs_find(&master->ledger.epochs, order.lease.span.first);
    if (epoch) {
        order.epoch = epoch->plan->number;
        uint64_t *sent =
            &master->epochs_sent[(size_t)rank * OPEN_EPOCHS + order.epoch % OPEN_EPOCHS];
        if (*sent != order.epoch + 1)
            comm_send(master->session->comm, rank, TAG_EPOCH, epoch->plan, epoch->plan->size);
        *sent = order.epoch + 1;
    }
    comm_send(master->session->comm, rank, TAG_RANGE, &order, sizeof order);
    return true;
}

/* GPUs first, as the cores would otherwise take an epoch that suits a card. */
static void supply_all(struct master *master) {
    for (int round = 0; round < RANGES_AHEAD; round++)
        for (uint32_t kind = LANES_PER_RANK; kind-- > 0;)
            for (uint32_t rank = 0; rank < master->session->comm->size; rank++)
                deal_one(master, rank * LANES_PER_RANK + kind);
}

static void fill(struct master *master, uint32_t lane) {
    while (deal_one(master, lane))
        continue;
}

static void supply(struct master *master, uint32_t lane, struct lane_pace pace) {
    dealer_set_pace(&master->dealer, lane, pace);
    fill(master, lane);
    if (pace.width == 0) /* others may have left work to it */
        supply_all(master);
}

static bool reached_target(const struct master *master) {
    return master->ledger.best.score >= master->ledger.target;
}

/* Returns true if it opened any. After a stop no time goes into planning. */
static bool turn_epochs(struct master *master) {
    struct ledger *ledger = &master->ledger;
    struct error error;
    bool any = false;
    for (; !master->stopping && ledger_oldest_is_finished(ledger); any = true) {
        if (ledger_turn_epoch(ledger, &error))
            dealer_open_span(&master->dealer,
                             epochs_at(&ledger->epochs, OPEN_EPOCHS - 1)->plan->span);
        else
            give_up(master, &error);
    }
    return any;
}

static void watch_halt(struct master *master) {
    const struct pump *pump = &master->session->pump;
    if (pump->failure.kind != ERROR_NONE)
        give_up(master, &pump->failure);
    if (pump->halt)
        stop_now(master, STOP_SIGNAL, pump->halt == HALT_BEFORE_KILL ? 0 : GRACE_SECONDS);
}

static void watch_limits(struct master *master) {
    struct ledger *ledger = &master->ledger;
    proof_run_poll(&master->proof);
    bool on_target = reaches(&ledger->incumbent, ledger->target);
    if (ledger->proved && !(on_target && clock_seconds() < master->policy.proof_defers_until))
        stop_now(master, STOP_PROOF, 0);
    else if (!master->policy.searches && on_target)
        stop_now(master, STOP_TARGET, 0);
    else if (reached_gap(master) && !reached_target(master))
        stop_now(master, STOP_GAP, GRACE_SECONDS);
    else if (clock_seconds() >= master->policy.deadline)
        stop_now(master, STOP_TIME, GRACE_SECONDS);
    if (reached_target(master)) {
        proof_run_cancel(&master->proof);
        cut_off(master, ledger->best.iteration + 1);
    }
}

static void open_spans(struct master *master) {
    const struct epochs *epochs = &master->ledger.epochs;
    if (epochs->count == 0)
        dealer_open_span(&master->dealer, (struct span){0, master->policy.iterations});
    for (uint32_t place = 0; place < epochs->count; place++)
        dealer_open_span(&master->dealer, epochs_at(epochs, place)->plan->span);
}

/* Under --backend cuda the cores do not search, so the last card takes the run with it. */
static void survey_hardware(struct master *master) {
    if (master->proof.running)
        rounds_survey(&master->proof.rounds);
    if (master->policy.searches && master->dealer.working_lanes == 0 &&
        !dealer_is_done(&master->dealer))
        stop_now(master, STOP_GPU, 0);
    supply_all(master);
}

static void watch_ranks(struct master *master) {
    const struct comm *comm = master->session->comm;
    struct error error;
    if (comm_presence_changed(comm, &master->presence_seen)) {
        for (uint32_t rank = 1; rank < comm->size; rank++)
            dealer_set_absent(&master->dealer, rank, comm_presence(comm, rank) != PRESENT);
        survey_hardware(master);
    }
    if (dealer_review(&master->dealer, search_age(master)))
        supply_all(master);
    if (master->dealer.leases.out_of_memory && !out_of_memory(&error))
        give_up(master, &error);
}

bool master_begin(struct master *master, const struct lane_pace *paces, struct error *error) {
    struct ledger *ledger = &master->ledger;
    if (!dealer_open(&master->dealer, master->request->schedule, paces,
                     master->session->comm->size * LANES_PER_RANK, master->policy.iterations,
                     &ledger->done, error))
        return false;
    if (ledger->proved)
        master->policy.proof_defers_until = 0;
    master->dealer.fixed_size = master->request->range_size;
    master->dealer.seeks_target = ledger->target != NO_TARGET;
    master->start = master->last_observation = clock_seconds();
    if (master->request->search_limit > 0)
        master->policy.deadline =
            fmin(master->policy.deadline, master->start + master->request->search_limit);
    master->last_checkpoint = master->start;
    open_spans(master);
    watch_halt(master);
    watch_limits(master);
    turn_epochs(master);
    supply_all(master);
    return true;
}

/* Outcomes cannot be taken apart, and later epochs were planned from them. */
static bool restart_search(struct master *master, struct error *error) {
    struct ledger *ledger = &master->ledger;
    if (!ledger_replay_best(ledger, error))
        return false;
    keep_better(&master->rescued, &ledger->searched);
    ledger_restart(ledger);
    master->resumed_iterations = 0;
    memset(master->epochs_sent, 0,
           (size_t)master->session->comm->size * OPEN_EPOCHS * sizeof *master->epochs_sent);
    epochs_close(&ledger->epochs);
    dealer_restart(&master->dealer);
    set_cutoff(master, NO_ITERATION);
    if (!epochs_open(&ledger->epochs, &master->search, OPEN_EPOCHS, error))
        return false;
    open_spans(master);
    return true;
}

/* Any of the card's earlier work may be wrong too. */
static void distrust_card(struct master *master, uint32_t rank) {
    struct error error;
    master->has_dropped_work = true;
    comm_send(master->session->comm, rank, TAG_DROP_CARD, NULL, 0);
    note_failed_gpu(&master->ranks[rank], WRONG_ANSWER);
    dealer_set_pace(&master->dealer, rank * LANES_PER_RANK + GPU_LANE, (struct lane_pace){0});
    leases_revoke(&master->dealer.leases, rank * LANES_PER_RANK + GPU_LANE);
    if (master->proof.running)
        rounds_survey(&master->proof.rounds);
    if (!(master->stopping || restart_search(master, &error)) ||
        !proof_run_distrust(&master->proof, rank, &error))
        give_up(master, &error);
    if (master->stopping && master->stop == STOP_PROOF && !master->ledger.proved)
        master->stop = STOP_GPU;
    supply_all(master);
}

/* A card's new best is replayed before anything rests on it. */
static bool can_trust(struct master *master, uint32_t rank, const struct range_report *report) {
    struct best claim = report->outcome.best;
    struct span span = report->finished.span;
    struct error error = {0};
    if (report->lane != GPU_LANE || !beats(claim, master->ledger.best) ||
        (claim.iteration >= span.first && claim.iteration < span.end &&
         ledger_confirm(&master->ledger, claim, &error)))
        return true;
    if (is_out_of_memory(&error))
        give_up(master, &error);
    else
        distrust_card(master, rank);
    return false;
}

static bool record(struct master *master, uint32_t rank, const struct range_report *report) {
    struct span finished = report->finished.span;
    struct error error;
    if (span_size(finished) > 0 && !can_trust(master, rank, report))
        return false;
    if (report->pace.rate > 0)
        master->range_seconds += (double)span_size(finished) / report->pace.rate;
    master->ranks[rank].iterations += span_size(finished);
    if (!ledger_record(&master->ledger, finished, &report->outcome, &error))
        give_up(master, &error);
    if (reached_target(master))
        cut_off(master, master->ledger.best.iteration + 1);
    return true;
}

static void hear_report(struct master *master, uint32_t rank, const struct range_report *report) {
    uint32_t lane = rank * LANES_PER_RANK + report->lane;
    enum verdict verdict = dealer_hear(&master->dealer, lane, report->finished, search_age(master));
    master->reports++;
    master->has_dropped_work |= verdict != ACCEPTED;
    if (verdict == UNKNOWN_LEASE || (verdict == ACCEPTED && !record(master, rank, report)))
        return;
    if (verdict != VOID_LEASE)
        supply(master, lane, report->pace);
    for (uint32_t kind = 0; verdict != ACCEPTED && kind < LANES_PER_RANK; kind++)
        fill(master, rank * LANES_PER_RANK + kind); /* that range may have held up both */
    if (ledger_value(&master->ledger) > master->observed_value)
        master_observe(master, true);
    if (turn_epochs(master))
        supply_all(master);
}

static void hear_news(struct master *master, uint32_t rank, const struct gpu_news *news) {
    uint64_t iterations = master->ranks[rank].iterations;
    master->ranks[rank] = news->summary;
    master->ranks[rank].iterations = iterations;
    for (uint32_t kind = 0; kind < LANES_PER_RANK; kind++)
        dealer_set_pace(&master->dealer, rank * LANES_PER_RANK + kind, news->paces[kind]);
    if (news->summary.gpu_failed) {
        survey_hardware(master);
        return;
    }
    fill(master, rank * LANES_PER_RANK + GPU_LANE);
    if (master->proof.running)
        rounds_survey(&master->proof.rounds);
}

/* Pieces go ahead of a lane's iterations, which are not late on that account. */
static void hear_findings(struct master *master, const struct message *message) {
    const struct piece_report *report = (const void *)message->body;
    master->dealer.leases.lanes[message->from * LANES_PER_RANK + report->lane].last_progress =
        search_age(master);
    proof_run_hear(&master->proof, message);
}

void master_handle(struct master *master, const struct message *message) {
    const void *body = message->body;
    master->has_dropped_work |= master->finished && message->tag == TAG_REPORT;
    if (master->finished)
        return;
    if (message->tag == TAG_REPORT)
        hear_report(master, message->from, body);
    else if (message->tag == TAG_FINDINGS)
        hear_findings(master, message);
    else
        hear_news(master, message->from, body);
}

void master_observe(struct master *master, bool now) {
    const struct ledger *ledger = &master->ledger;
    int64_t value = ledger_value(ledger);
    double time = clock_seconds(), searched = time - master->start;
    bool improved = value > master->observed_value;
    if (!(now || improved || time >= master->last_observation + OBSERVATION_SECONDS))
        return;
    master->last_observation = time;
    master->observed_value = value;
    double rate = (double)(ledger->done.total - master->resumed_iterations) / fmax(searched, 1e-9);
    double left = master->policy.deadline - time;
    if (master->policy.iterations != UNLIMITED_ITERATIONS && !master->proof.running && rate > 0)
        left = fmin(left, ((double)master->policy.iterations - (double)ledger->done.total) / rate);
    bool by_search = !reaches(&ledger->incumbent, value) || value == ledger->best.score;
    const struct objective *objective = &master->search.model->objectives[0];
    bool found = ledger_has_solution(ledger);
    const struct proof_progress *proof = &master->proof.progress;
    bool proves = master->proof.running && proof->method;
    session_show_progress(
        master->session,
        (mochila_progress){
            found ? in_own_sign(objective, in_model_terms(ledger, value)) : -1,
            in_own_sign(objective, in_model_terms(ledger, max_i64(ledger->bound, value))),
            ledger->done.total, time - master->request->start, found, improved,
            by_search ? ledger->best.iteration : NO_ITERATION, rate, .seconds_left = fmax(left, 0),
            .proof_done = proves ? proof->done : (double)NAN,
            .proof_seconds_left = proves ? proof->seconds_left : (double)NAN});
}

/* A plan that a stop cut short has no epochs, and must not replace a checkpoint that has. */
bool master_save(struct master *master, struct error *error) {
    const char *path = master->request->checkpoint;
    master->proof.has_unsaved_work = false;
    return !path || (master->search.method->learning && master->ledger.epochs.count == 0) ||
           (ledger_replay_best(&master->ledger, error) &&
            checkpoint_save(path, &master->ledger, master->identity, error));
}

/* A resumed proof's first new work is saved soon, so that short runs get somewhere. */
static double next_checkpoint(const struct master *master) {
    bool for_proof = master->proof.has_unsaved_work,
         is_first = master->last_checkpoint == master->start;
    return master->last_checkpoint +
           policy_checkpoint_interval(master->request->checkpoint_interval,
                                      for_proof && is_first ? 0 : master->checkpoint_cost,
                                      for_proof);
}

/* A disk that is full now may have room later, and the search is worth more than its checkpoint. */
static void save_in_time(struct master *master) {
    double start = clock_seconds();
    if (start < next_checkpoint(master) || master->stopping)
        return;
    struct error error;
    double used = thread_seconds();
    bool failed = !master_save(master, &error);
    master->busy_seconds += thread_seconds() - used;
    if (failed && !master->checkpoint_failed)
        warn_user(&master->session->options.warnings, "%s; going on, and trying again",
                  error.message);
    master->checkpoint_failed = failed;
    master->last_checkpoint = clock_seconds();
    master->checkpoint_cost = master->last_checkpoint - start;
}

static enum stop natural_stop(const struct master *master) {
    if (reached_target(master))
        return STOP_TARGET;
    return !master->policy.searches && master->proof.end == PROOF_OUT_OF_MEMORY ? STOP_MEMORY
                                                                                : STOP_ITERATIONS;
}

/* After a stop, what the lanes have begun is still worth hearing. */
static bool is_searching(const struct master *master) {
    return master->stopping ? master->dealer.leases.live > 0 && clock_seconds() < master->answer_by
                            : master->policy.searches && !dealer_is_done(&master->dealer);
}

void master_poll(struct master *master) {
    watch_halt(master);
    if (master->finished)
        return;
    watch_limits(master);
    watch_ranks(master);
    master_observe(master, false);
    if (is_searching(master) || master->proof.running) {
        save_in_time(master);
        return;
    }
    if (!master->stopping)
        master->stop = natural_stop(master);
    master->finished = true;
    pump_say_goodbye(&master->session->pump);
}
