#include "pareto/costly/spread.h"

#include "core/arrays.h"
#include "pareto/costly/own_evaluator.h"

/* The master evaluates in turns this short, as others may be waiting for it to deal. */
static const double MASTER_TURN = 0.01, LONGEST_PAUSE = 0.001;

/** The variables follow. */
struct solutions_head {
    struct lease lease;
    uint32_t round, generation, first;
};

/** The costs of `count` solutions follow. Before their range is done, some are NaN, and the lease
 * is empty. Those keep the progress and the checkpoint up to date. */
struct costs_head {
    struct solutions_head range;
    uint32_t count;
    struct lane_pace pace;
};

static uint32_t lane_of(uint32_t rank) {
    return rank * LANES_PER_RANK;
}

bool spread_open(struct spreading *spread, struct session *session, struct inbox *inbox,
                 struct error *error) {
    *spread = (struct spreading){.session = session, .inbox = inbox};
    return !is_master(session) || dealer_open(&spread->dealer, SCHEDULE_DYNAMIC, NULL,
                                              lane_of(session->comm->size), 0, NULL, error);
}

void spread_close(struct spreading *spread) {
    dealer_close(&spread->dealer);
    span_set_free(&spread->done);
}

static void report(struct spreading *spread, struct solutions_head range, bool is_done) {
    struct costs_head head = {range, (uint32_t)span_size(range.lease.span), spread->pace};
    head.range.lease = is_done ? range.lease : (struct lease){0};
    comm_send_joined(spread->session->comm, MASTER, TAG_COSTS, &head, sizeof head, spread->costs,
                     (size_t)head.count * spread->own->objectives * sizeof *spread->costs);
    spread->last_report = clock_seconds();
}

/* The first pace is a guess, which gets the rank as much as fills it once. */
static bool start_serving(struct spreading *spread, const struct island *island,
                          struct error *error) {
    if (!(spread->own = evaluator_open(island, error)))
        return false;
    spread->pace = (struct lane_pace){spread->own->width, spread->own->width, 0};
    report(spread, (struct solutions_head){0}, false);
    return true;
}

static void stop_serving(struct spreading *spread) {
    evaluator_close(spread->own);
    free(spread->costs);
    spread->own = NULL;
    spread->costs = NULL;
}

static bool begin_range(struct spreading *spread, const struct solutions_head *head,
                        struct error *error) {
    uint32_t count = (uint32_t)span_size(head->lease.span);
    size_t numbers = (size_t)count * spread->own->objectives;
    if (!NEW_ARRAY(spread->costs, numbers))
        return out_of_memory(error);
    mark_unknown(spread->costs, numbers);
    spread->began = clock_seconds();
    return evaluator_begin(spread->own,
                           (struct evaluation_batch){count, (const float *)(head + 1),
                                                     spread->costs, head->generation, head->first},
                           false, error);
}

static void end_range(struct spreading *spread, struct solutions_head range) {
    double seconds = fmax(clock_seconds() - spread->began, 1e-6);
    uint64_t count = span_size(range.lease.span);
    spread->pace.rate = (double)count / seconds;
    spread->pace.latency = seconds / (double)divide_up(count, spread->pace.width);
    spread->session->summary.iterations += count;
    report(spread, range, true);
    free(spread->costs);
    spread->costs = NULL;
    free(inbox_take(spread->inbox, TAG_SOLUTIONS));
}

/* One turn on the range at hand, or a pause if there is none. It is never BATCH_DONE. */
static enum batch_state serve(struct spreading *spread, bool news, double until,
                              struct error *error) {
    const struct message *message = inbox_queue(spread->inbox, TAG_SOLUTIONS)->first;
    if (!message) {
        pump_wait(&spread->session->pump, news, 0, LONGEST_PAUSE);
        return BATCH_UNDER_WAY;
    }
    const struct solutions_head *head = body_of(message);
    if (!spread->costs && !begin_range(spread, head, error))
        return BATCH_FAILED;
    enum batch_state state = spread->own->work(spread->own, until, error);
    if (state == BATCH_DONE)
        end_range(spread, *head);
    else if (clock_seconds() >= spread->last_report + TURN_SECONDS)
        report(spread, *head, false);
    return state == BATCH_DONE ? BATCH_UNDER_WAY : state;
}

static bool begin_round(struct evaluator *evaluator, struct error *error) {
    struct spreading *spread = (struct spreading *)evaluator;
    (void)error;
    span_set_free(&spread->done);
    spread->done = (struct span_set){0};
    spread->round++;
    dealer_restart(&spread->dealer);
    dealer_open_round(&spread->dealer, (struct span){0, evaluator->batch.count}, &spread->done);
    return true;
}

/* Costs of this round hold whichever lease they had. */
static void take_costs(const struct spreading *spread, const struct costs_head *head) {
    const float *costs = (const float *)(head + 1);
    uint32_t objectives = spread->evaluator.objectives;
    for (size_t i = 0; head->range.round == spread->round && i < head->count; i++)
        if (is_known(costs + i * objectives, objectives))
            memcpy(spread->evaluator.batch.costs + (head->range.first + i) * objectives,
                   costs + i * objectives, objectives * sizeof *costs);
}

static bool hear_costs(struct spreading *spread, const struct message *message,
                       struct error *error) {
    const struct costs_head *head = body_of(message);
    struct lease lease = head->range.lease;
    take_costs(spread, head);
    dealer_set_pace(&spread->dealer, lane_of(message->from), head->pace);
    return dealer_hear(&spread->dealer, lane_of(message->from), lease, clock_seconds()) !=
               ACCEPTED ||
           span_set_add(&spread->done, lease.span) || out_of_memory(error);
}

static void send_range(const struct spreading *spread, uint32_t rank, struct lease lease) {
    const struct evaluation_batch *batch = &spread->evaluator.batch;
    size_t variables = spread->evaluator.variables;
    struct solutions_head head = {lease, spread->round, batch->generation,
                                  (uint32_t)lease.span.first};
    comm_send_joined(spread->session->comm, rank, TAG_SOLUTIONS, &head, sizeof head,
                     batch->variables + lease.span.first * variables,
                     span_size(lease.span) * variables * sizeof(float));
}

/* The lowest ranks have the cards. They come last, so that each gets its share in one launch. */
static void deal(struct spreading *spread) {
    struct comm *comm = spread->session->comm;
    double now = clock_seconds();
    if (comm_presence_changed(comm, &spread->presence_changes))
        for (uint32_t rank = 1; rank < comm->size; rank++)
            dealer_set_absent(&spread->dealer, rank, comm_presence(comm, rank) != PRESENT);
    dealer_review(&spread->dealer, now);
    for (int range = 0; range < RANGES_AHEAD; range++) {
        for (uint32_t rank = comm->size; rank-- > 0;) {
            struct lease lease = dealer_deal(&spread->dealer, lane_of(rank), now);
            if (span_size(lease.span) > 0)
                send_range(spread, rank, lease);
        }
    }
}

static enum batch_state run_round(struct evaluator *evaluator, double until, struct error *error) {
    struct spreading *spread = (struct spreading *)evaluator;
    struct pump *pump = &spread->session->pump;
    enum batch_state state;
    do {
        bool news = pump_poll(pump),
             ok = !spread->dealer.leases.out_of_memory || out_of_memory(error);
        for (struct message *costs; ok && (costs = inbox_take(spread->inbox, TAG_COSTS));
             free(costs))
            ok = hear_costs(spread, costs, error);
        if (!ok || dealer_is_done(&spread->dealer))
            return ok ? BATCH_DONE : BATCH_FAILED;
        deal(spread);
        state = serve(spread, news, fmin(until, clock_seconds() + MASTER_TURN), error);
    } while (state == BATCH_UNDER_WAY && clock_seconds() < until);
    return state;
}

static void close_rounds(struct evaluator *evaluator) {
    stop_serving((struct spreading *)evaluator);
}

struct evaluator *open_island_evaluator(const struct island *island, struct error *error) {
    struct spreading *spread = island->spread;
    if (!spread)
        return evaluator_open(island, error);
    spread->evaluator =
        (struct evaluator){begin_round, run_round, close_rounds, island->problem->variables,
                           .objectives = island->problem->objectives};
    return start_serving(spread, island, error) ? &spread->evaluator : NULL;
}

static bool open_serving(void *state, const struct island *island, struct error *error) {
    *(struct spreading **)state = island->spread;
    return start_serving(island->spread, island, error);
}

static bool advance_serving(void *state, struct front_progress *progress, struct error *error) {
    struct spreading *spread = *(struct spreading **)state;
    bool news = pump_poll(&spread->session->pump);
    if (inbox_has(spread->inbox, TAG_OVER)) {
        progress->stop = PARETO_GENERATIONS;
        return true;
    }
    return goes_on(serve(spread, news, clock_seconds() + TURN_SECONDS, error), progress);
}

static bool collect_nothing(void *state, struct front *front, struct error *error) {
    (void)state, (void)front, (void)error;
    return true;
}

static void close_serving(void *state) {
    stop_serving(*(struct spreading **)state);
}

const struct front_search serving_search = {sizeof(struct spreading *), open_serving,
                                            advance_serving, collect_nothing,
                                            .close = close_serving};
