#include "worker/worker.h"

#include "core/clock.h"

#include <stdlib.h>

/* Of what a node or a card has free, the part that a plan may fill. The prover itself needs memory
 * too, and CUDA loads kernels when they are first launched. */
static const double NODE_MEMORY_SHARE = 0.5, CARD_MEMORY_SHARE = 0.85;

/* After its last pieces, a rank expects the next round for so long. */
static const double ROUND_GAP_SECONDS = 0.01;

static bool has_lanes(const struct worker *worker) {
    return worker->orders.searches || worker->orders.runs_pieces;
}

static bool asks_for_card_alone(const struct session *session) {
    return session->options.hardware.backend == BACKEND_CUDA &&
           session->options.hardware.threads == 0;
}

static bool start_lane(struct worker *worker, enum lane_kind kind, struct error *error) {
    struct session *session = worker->session;
    bool gpu = kind == GPU_LANE;
    struct lane_setup setup = {
        .kind = kind,
        .method = worker->method,
        .job = worker->job,
        .searches = gpu ? worker->orders.card_searches : worker->cores_search,
        .memory = &worker->memory,
        .launch = {session->finder.choice.device, session->options.hardware.blocks,
                   session->options.hardware.block_size},
        .threads = gpu ? 1 : worker->threads,
        .niceness = is_master(session) && !gpu ? worker->orders.master_niceness : 0,
        .cores = &session->cores,
        .comm = session->comm,
        .bell = &session->pump.bell,
    };
    worker->lanes[kind] = lane_start(&setup, error);
    return worker->lanes[kind] != NULL;
}

static bool open_lane(struct worker *worker, enum lane_kind kind, struct error *error) {
    if (!start_lane(worker, kind, error))
        return false;
    enum lane_state state;
    while ((state = lane_state(worker->lanes[kind], error)) == LANE_OPENING)
        doorbell_wait(&worker->session->pump.bell, 1);
    return state == LANE_READY;
}

static void give_up_gpu(struct worker *worker, const struct error *error) {
    note_failed_gpu(&worker->session->summary, error->message);
    worker->gpu_settled = true;
    lane_stop(worker->lanes[GPU_LANE]);
    worker->lanes[GPU_LANE] = NULL;
}

static void find_paces(const struct worker *worker, struct lane_pace paces[LANES_PER_RANK]) {
    for (int kind = 0; kind < LANES_PER_RANK; kind++)
        paces[kind] = worker->lanes[kind] ? lane_pace(worker->lanes[kind]) : (struct lane_pace){0};
}

static void send_gpu_news(struct worker *worker) {
    worker->session->summary.offer.card_may_come = false;
    struct gpu_news news = {.summary = worker->session->summary};
    find_paces(worker, news.paces);
    comm_send(worker->session->comm, MASTER, TAG_GPU_NEWS, &news, sizeof news);
}

/* Its lane stays, to answer the orders that are still on their way. */
static void drop_gpu(struct worker *worker, const struct error *error) {
    if (worker->session->summary.gpu_failed)
        return;
    note_failed_gpu(&worker->session->summary, error->message);
    lane_fail(worker->lanes[GPU_LANE], error);
    if (worker->cores_search) {
        lane_set_searchers(worker->lanes[CPU_LANE], worker->threads);
        worker->session->summary.threads = worker->threads;
    }
    send_gpu_news(worker);
}

/* The halt goes first, so that the master never takes a failed range for the run's end. */
static void note_failure(struct worker *worker, enum lane_kind kind, const struct error *error) {
    if (kind == GPU_LANE)
        drop_gpu(worker, error);
    else
        pump_fail(&worker->session->pump, error);
}

/* The thread that feeds the GPU must run the moment that a launch ends, so it gets a core. */
static void welcome_gpu(struct worker *worker) {
    struct session *session = worker->session;
    struct rank_summary *summary = &session->summary;
    bool needs_a_core = summary->threads >= session->cores.threads;
    worker->gpu_settled = true;
    summary->offer.has_card = true;
    summary->offer.card_memory =
        (size_t)(CARD_MEMORY_SHARE * (double)lane_card_memory(worker->lanes[GPU_LANE]) /
                 (session->finder.choice.other_ranks + 1));
    summary->offer.threads_beside_card =
        asks_for_card_alone(session) ? 0 : summary->threads - needs_a_core;
    if (!worker->orders.card_searches)
        return;
    summary->backend = BACKEND_CUDA;
    bool is_alone = !worker->cores_search || worker->orders.one_lane_only;
    summary->threads = is_alone ? 0 : summary->threads - needs_a_core;
    if (worker->cores_search)
        lane_set_searchers(worker->lanes[CPU_LANE], summary->threads);
}

static bool open_gpu_first(struct worker *worker, struct error *error) {
    struct session *session = worker->session;
    bool found = session_find_gpu(session, true) != NO_DEVICE;
    if (found && worker->lends_gpu) {
        session->summary.backend = BACKEND_CUDA;
        worker->gpu_settled = !worker->orders.searches || worker->orders.one_lane_only;
        return true;
    }
    if (found && !open_lane(worker, GPU_LANE, error))
        give_up_gpu(worker, error);
    if (worker->lanes[GPU_LANE] || session->options.hardware.backend != BACKEND_CUDA ||
        runs_on_cores_alone(worker->method))
        return true;
    return FAIL(error, session->summary.gpu_failed ? ERROR_RUN : ERROR_INPUT,
                "--backend cuda: no usable GPU: %s", session->summary.gpu_trouble);
}

static bool offer_cores(struct worker *worker, struct error *error) {
    struct session *session = worker->session;
    struct node_memory *memory = &worker->memory;
    double spare = fmax(session_memory(session) - worker->orders.held_bytes, 0);
    if (!node_memory_open(memory, session->comm, (size_t)fmin(NODE_MEMORY_SHARE * spare, 0x1p60),
                          session->summary.threads, error))
        return false;
    session->summary.offer = (struct proof_offer){.threads = session->summary.threads,
                                                  .node_threads = memory->threads,
                                                  .node_memory = memory->size};
    return true;
}

bool worker_open(struct worker *worker, struct session *session, const struct method *method,
                 const struct job *job, struct worker_orders orders,
                 struct lane_pace paces[LANES_PER_RANK], struct error *error) {
    *worker = (struct worker){.session = session,
                              .method = method,
                              .job = job,
                              .orders = orders,
                              .threads = session->summary.threads,
                              .gpu_wanted = orders.gpu_timing != GPU_ON_DEMAND,
                              .gpu_settled = orders.gpu_timing < GPU_DURING_SEARCH,
                              .lends_gpu = orders.master_proves && is_master(session),
                              .cutoff = NO_ITERATION,
                              .best = no_best()};
    if (orders.runs_pieces && !offer_cores(worker, error))
        return false;
    if (!has_lanes(worker) && !is_master(session)) {
        finder_decline(&session->finder);
        worker->gpu_settled = true;
    } else if (orders.gpu_timing == GPU_BEFORE_SEARCH && !open_gpu_first(worker, error)) {
        return false;
    }
    bool gpu_alone =
        worker->lanes[GPU_LANE] && orders.card_searches && asks_for_card_alone(session);
    worker->cores_search = orders.searches && !gpu_alone;
    if ((worker->cores_search || orders.runs_pieces) && !open_lane(worker, CPU_LANE, error))
        return false;
    if (worker->lanes[GPU_LANE])
        welcome_gpu(worker);
    find_paces(worker, paces);
    session->summary.offer.card_may_come = !worker->gpu_settled && !worker->lends_gpu;
    worker->search_start = clock_seconds();
    return true;
}

static void cut_lanes(struct worker *worker, uint64_t cutoff) {
    worker->cutoff = worker->session->pump.halt ? 0 : cutoff;
    for (int kind = 0; kind < LANES_PER_RANK; kind++)
        if (worker->lanes[kind])
            lane_cut(worker->lanes[kind], worker->cutoff);
}

static void take_range(struct worker *worker, const struct range_order *order) {
    const struct epoch *epoch = NULL;
    if (order->epoch != NO_EPOCH)
        epoch = (const void *)worker->epochs[order->epoch % OPEN_EPOCHS]->body;
    lane_add(worker->lanes[order->lane], order->lease, epoch);
    worker->ranges_held++;
}

static void take_pieces(struct worker *worker, struct piece_order order) {
    order.round.plan.start = worker->plan->body;
    order.round.orders.start = worker->round_orders->body;
    lane_add_pieces(worker->lanes[order.lane], &order);
    worker->piece_ranges_held++;
}

static void call_off_proof(struct worker *worker) {
    for (int kind = 0; kind < LANES_PER_RANK; kind++)
        if (worker->lanes[kind])
            lane_call_off(worker->lanes[kind]);
}

static void renew_memory(struct worker *worker) {
    struct node_memory old = worker->memory;
    if (!old.is_segment)
        return;
    worker->memory = node_memory_after(&old);
    lane_move(worker->lanes[CPU_LANE], &worker->memory);
    node_memory_close(&old);
}

/* The work that needed the message before it is finished. */
static void keep(struct message **place, struct message *message) {
    free(*place);
    *place = message;
}

static void obey(struct worker *worker, int tag, const void *body) {
    if (tag == TAG_RANGE)
        take_range(worker, body);
    else if (tag == TAG_CUTOFF)
        cut_lanes(worker, *(const uint64_t *)body);
    else if (tag == TAG_PIECES)
        take_pieces(worker, *(const struct piece_order *)body);
    else if (tag == TAG_START_CARD)
        worker->gpu_wanted = true;
    else if (tag == TAG_DROP_CARD)
        drop_gpu(worker, &(struct error){.kind = ERROR_RUN, .message = WRONG_ANSWER});
    else if (tag == TAG_RENEW_MEMORY)
        renew_memory(worker);
    else
        call_off_proof(worker);
}

void worker_handle(struct worker *worker, struct message *message) {
    const void *body = message->body;
    if (message->tag == TAG_EPOCH) {
        keep(&worker->epochs[((const struct epoch *)body)->number % OPEN_EPOCHS], message);
    } else if (message->tag == TAG_PLAN) {
        keep(&worker->plan, message);
    } else if (message->tag == TAG_ORDERS) {
        keep(&worker->round_orders, message);
    } else {
        obey(worker, message->tag, body);
        free(message);
    }
}

bool worker_is_supplied(const struct worker *worker) {
    return worker->piece_ranges_held > 0 ||
           (worker->ranges_held > 0 && clock_seconds() > worker->last_findings + ROUND_GAP_SECONDS);
}

int worker_lent_device(const struct worker *worker) {
    bool lent = worker->lends_gpu && worker->session->summary.backend == BACKEND_CUDA;
    return lent ? worker->session->finder.choice.device : NO_DEVICE;
}

/* Returns true if the rank's summary has changed. */
static bool advance_gpu_start(struct worker *worker) {
    struct session *session = worker->session;
    struct error error;
    if (session->finder.state == FINDER_IDLE) {
        if (worker->gpu_wanted &&
            clock_seconds() - worker->search_start >= worker->orders.gpu_delay)
            finder_begin(&session->finder);
        return false;
    }
    if (worker->lanes[GPU_LANE]) {
        enum lane_state state = lane_state(worker->lanes[GPU_LANE], &error);
        if (state == LANE_FAILED)
            give_up_gpu(worker, &error);
        else if (state == LANE_READY)
            welcome_gpu(worker);
        return state != LANE_OPENING;
    }
    if (!finder_advance(&session->finder, false) || worker_lent_device(worker) != NO_DEVICE)
        return false;
    if (session_note_gpu(session) == NO_DEVICE || !(worker->lends_gpu || has_lanes(worker)))
        worker->gpu_settled = true;
    else if (worker->lends_gpu)
        session->summary.backend = BACKEND_CUDA;
    else if (!start_lane(worker, GPU_LANE, &error))
        give_up_gpu(worker, &error);
    return worker->lends_gpu || worker->gpu_settled;
}

static bool report_ranges(struct worker *worker, struct lane *lane) {
    struct error error;
    bool any = false;
    for (struct bytes bytes; (bytes = lane_collect(lane)).start; any = true) {
        const struct range_report *report = bytes.start;
        if (lane_state(lane, &error) == LANE_FAILED)
            note_failure(worker, report->lane, &error);
        worker->ranges_held--;
        if (span_size(report->finished.span) > 0)
            worker->best = better_of(worker->best, report->outcome.best);
        comm_send(worker->session->comm, MASTER, TAG_REPORT, report, bytes.size);
    }
    return any;
}

static bool report_pieces(struct worker *worker, struct lane *lane) {
    struct piece_report report;
    struct word_list findings;
    struct error error;
    bool any = false;
    for (; lane_collect_pieces(lane, &report, &findings, &error); any = true) {
        report.out_of_memory = report.lane == CPU_LANE && is_out_of_memory(&error);
        if (error.kind != ERROR_NONE && !report.out_of_memory)
            note_failure(worker, report.lane, &error);
        worker->piece_ranges_held--;
        worker->last_findings = clock_seconds();
        comm_send_joined(worker->session->comm, MASTER, TAG_FINDINGS, &report, sizeof report,
                         findings.words, findings.count * sizeof *findings.words);
        word_list_free(&findings);
    }
    return any;
}

bool worker_poll(struct worker *worker) {
    if (worker->session->pump.halt && worker->cutoff > 0) {
        cut_lanes(worker, 0);
        call_off_proof(worker);
    }
    bool any = !worker->gpu_settled && worker->cutoff == NO_ITERATION && advance_gpu_start(worker);
    if (any)
        send_gpu_news(worker);
    for (int kind = 0; kind < LANES_PER_RANK; kind++) {
        any |= worker->lanes[kind] && report_pieces(worker, worker->lanes[kind]);
        any |= worker->lanes[kind] && report_ranges(worker, worker->lanes[kind]);
    }
    return any;
}

void worker_close(struct worker *worker) {
    for (int kind = 0; kind < LANES_PER_RANK; kind++)
        if (worker->lanes[kind])
            lane_stop(worker->lanes[kind]);
    for (int slot = 0; slot < OPEN_EPOCHS; slot++)
        free(worker->epochs[slot]);
    free(worker->plan);
    free(worker->round_orders);
    node_memory_close(&worker->memory);
}
