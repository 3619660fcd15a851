#include "worker/worker.h"

#include "core/clock.h"

#include <stdio.h>
#include <stdlib.h>

static bool start_lane(struct worker *worker, enum lane_kind kind, struct error *error) {
    struct session *session = worker->session;
    bool gpu = kind == GPU_LANE;
    struct lane_setup setup = {
        .kind = kind,
        .method = worker->method,
        .job = worker->job,
        .launch = {session->finder.choice.device, session->options.hardware.blocks,
                   session->options.hardware.block_size},
        .threads = gpu ? 1 : session->summary.threads,
        .niceness = is_master(session) && !gpu ? worker->orders.master_niceness : 0,
        .cores = &session->cores,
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
    struct rank_summary *summary = &worker->session->summary;
    snprintf(summary->gpu_trouble, sizeof summary->gpu_trouble, "%.150s", error->message);
    summary->gpu_failed = true;
    summary->backend = BACKEND_THREADS;
    lane_stop(worker->lanes[GPU_LANE]);
    worker->lanes[GPU_LANE] = NULL;
    worker->gpu_settled = true;
}

/* The thread that feeds the GPU must run the moment that a launch ends, so it gets a core. */
static void welcome_gpu(struct worker *worker) {
    struct session *session = worker->session;
    session->summary.backend = BACKEND_CUDA;
    worker->gpu_settled = true;
    if (!worker->lanes[CPU_LANE]) {
        session->summary.threads = 0;
    } else if (session->summary.threads >= session->cores.threads) {
        lane_spare_a_core(worker->lanes[CPU_LANE]);
        session->summary.threads--;
    }
}

static bool open_gpu_first(struct worker *worker, struct error *error) {
    struct session *session = worker->session;
    bool found = session_find_gpu(session, true) != NO_DEVICE;
    if (found && (worker->lends_gpu || !worker->orders.searches)) {
        session->summary.backend = BACKEND_CUDA;
        worker->gpu_settled = !worker->orders.searches || worker->orders.one_lane_only;
        return true;
    }
    if (found && !open_lane(worker, GPU_LANE, error))
        give_up_gpu(worker, error);
    if (worker->lanes[GPU_LANE] || session->options.hardware.backend != BACKEND_CUDA)
        return true;
    return FAIL(error, session->summary.gpu_failed ? ERROR_RUN : ERROR_INPUT,
                "--backend cuda: no usable GPU: %s", session->summary.gpu_trouble);
}

bool worker_open(struct worker *worker, struct session *session, const struct method *method,
                 const struct job *job, struct worker_orders orders,
                 struct lane_pace paces[LANES_PER_RANK], struct error *error) {
    *worker = (struct worker){.session = session,
                              .method = method,
                              .job = job,
                              .orders = orders,
                              .gpu_settled = orders.gpu_timing != GPU_DURING_SEARCH,
                              .lends_gpu = orders.master_proves && is_master(session),
                              .cutoff = NO_ITERATION,
                              .best = no_best()};
    if (!orders.searches && !is_master(session)) {
        finder_decline(&session->finder);
        worker->gpu_settled = true;
    } else if (orders.gpu_timing == GPU_BEFORE_SEARCH && !open_gpu_first(worker, error)) {
        return false;
    }
    bool gpu_alone = orders.one_lane_only || (session->options.hardware.backend == BACKEND_CUDA &&
                                              session->options.hardware.threads == 0);
    if (orders.searches && !(worker->lanes[GPU_LANE] && gpu_alone) &&
        !open_lane(worker, CPU_LANE, error))
        return false;
    if (worker->lanes[GPU_LANE])
        welcome_gpu(worker);
    for (int kind = 0; kind < LANES_PER_RANK; kind++)
        paces[kind] = worker->lanes[kind] ? lane_pace(worker->lanes[kind]) : (struct lane_pace){0};
    worker->search_start = clock_seconds();
    return true;
}

static void cut_lanes(struct worker *worker, uint64_t cutoff) {
    worker->cutoff = min_u64(worker->cutoff, cutoff);
    for (int kind = 0; kind < LANES_PER_RANK; kind++)
        if (worker->lanes[kind])
            lane_cut(worker->lanes[kind], cutoff);
}

static void take_range(struct worker *worker, const struct range_order *order) {
    struct task task = {order->span, NULL};
    if (order->epoch != NO_EPOCH)
        task.epoch = (const void *)worker->epochs[order->epoch % OPEN_EPOCHS]->body;
    lane_add(worker->lanes[order->lane], &task);
    worker->ranges_held++;
}

void worker_handle(struct worker *worker, struct message *message) {
    const void *body = message->body;
    if (message->tag == TAG_EPOCH) {
        /* The epoch that it replaces is finished, or this one could not have been planned. */
        struct message **slot = &worker->epochs[((const struct epoch *)body)->number % OPEN_EPOCHS];
        free(*slot);
        *slot = message;
        return;
    }
    if (message->tag == TAG_RANGE)
        take_range(worker, body);
    else
        cut_lanes(worker, *(const uint64_t *)body);
    free(message);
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
        if (clock_seconds() - worker->search_start >= worker->orders.gpu_delay)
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
    if (session_note_gpu(session) == NO_DEVICE || !(worker->lends_gpu || worker->orders.searches))
        worker->gpu_settled = true;
    else if (worker->lends_gpu)
        session->summary.backend = BACKEND_CUDA;
    else if (!start_lane(worker, GPU_LANE, &error))
        give_up_gpu(worker, &error);
    return worker->lends_gpu || worker->gpu_settled;
}

static bool report_ranges(struct worker *worker, struct lane *lane) {
    struct error error;
    size_t size;
    bool any = false;
    for (const struct range_report *report; (report = lane_collect(lane, &size)) != NULL;
         any = true) {
        /* The halt goes first, so that the master never takes a failed range for the run's end. */
        if (lane_state(lane, &error) == LANE_FAILED)
            pump_fail(&worker->session->pump, &error);
        worker->ranges_held--;
        if (span_size(report->finished) > 0)
            worker->best = better_of(worker->best, report->outcome.best);
        comm_send(worker->session->comm, MASTER, TAG_REPORT, report, size);
    }
    return any;
}

bool worker_poll(struct worker *worker) {
    if (worker->session->pump.halt && worker->cutoff > 0)
        cut_lanes(worker, 0);
    bool any = !worker->gpu_settled && worker->cutoff == NO_ITERATION && advance_gpu_start(worker);
    if (any) {
        struct gpu_news news = {.summary = worker->session->summary};
        if (worker->lanes[GPU_LANE])
            news.pace = lane_pace(worker->lanes[GPU_LANE]);
        comm_send(worker->session->comm, MASTER, TAG_GPU_NEWS, &news, sizeof news);
    }
    for (int kind = 0; kind < LANES_PER_RANK; kind++)
        any |= worker->lanes[kind] && report_ranges(worker, worker->lanes[kind]);
    return any;
}

void worker_close(struct worker *worker) {
    for (int kind = 0; kind < LANES_PER_RANK; kind++)
        lane_stop(worker->lanes[kind]);
    for (int slot = 0; slot < OPEN_EPOCHS; slot++)
        free(worker->epochs[slot]);
}
