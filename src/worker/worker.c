#include "worker/worker.h"

#include "core/clock.h"

#include <stdio.h>

static bool start_lane(struct worker *worker, enum lane_kind kind, struct error *error) {
    struct station *station = worker->station;
    bool gpu = kind == GPU_LANE;
    struct lane_setup setup = {
        .kind = kind,
        .backend = gpu ? gpu_backend(worker->job->kind) : cpu_backend(worker->job->kind),
        .job = worker->job,
        .launch = {station->finder.choice.device, station->options.blocks,
                   station->options.block_size},
        .threads = gpu ? 1 : station->summary.threads,
        .cores = &station->cores,
        .bell = &station->bell,
    };
    worker->lanes[kind] = lane_start(&setup, error);
    return worker->lanes[kind] != NULL;
}

static bool open_lane(struct worker *worker, enum lane_kind kind, struct error *error) {
    if (!start_lane(worker, kind, error))
        return false;
    enum lane_state state;
    while ((state = lane_state(worker->lanes[kind], error)) == LANE_OPENING)
        doorbell_wait(&worker->station->bell, 1);
    return state == LANE_READY;
}

static void give_up_gpu(struct worker *worker, const struct error *error) {
    struct rank_summary *summary = &worker->station->summary;
    snprintf(summary->gpu_trouble, sizeof summary->gpu_trouble, "%.150s", error->message);
    summary->gpu_failed = true;
    lane_stop(worker->lanes[GPU_LANE]);
    worker->lanes[GPU_LANE] = NULL;
    worker->gpu_settled = true;
}

/* The thread that feeds the GPU must run the moment that a launch ends, so it gets a core. */
static void welcome_gpu(struct worker *worker) {
    struct station *station = worker->station;
    station->summary.backend = BACKEND_CUDA;
    worker->gpu_settled = true;
    if (!worker->lanes[CPU_LANE]) {
        station->summary.threads = 0;
    } else if (station->summary.threads >= station->cores.threads) {
        lane_spare_a_core(worker->lanes[CPU_LANE]);
        station->summary.threads--;
    }
}

static bool open_gpu_first(struct worker *worker, struct error *error) {
    struct station *station = worker->station;
    finder_begin(&station->finder);
    finder_advance(&station->finder, true);
    if (station_note_gpu(station) && !open_lane(worker, GPU_LANE, error))
        give_up_gpu(worker, error);
    if (worker->lanes[GPU_LANE] || station->options.backend != BACKEND_CUDA)
        return true;
    return FAIL(error, station->summary.gpu_failed ? ERROR_RUN : ERROR_INPUT,
                "--backend cuda: no usable GPU: %s", station->summary.gpu_trouble);
}

bool worker_open(struct worker *worker, struct station *station, const struct job *job,
                 struct worker_orders orders, struct lane_pace paces[LANES_PER_RANK],
                 struct error *error) {
    *worker = (struct worker){.station = station,
                              .job = job,
                              .orders = orders,
                              .gpu_settled = orders.gpu_timing != GPU_DURING_SEARCH,
                              .cutoff = NO_ITERATION,
                              .best = no_best()};
    if (orders.gpu_timing == GPU_BEFORE_SEARCH && !open_gpu_first(worker, error))
        return false;
    bool gpu_alone = orders.one_lane_only ||
                     (station->options.backend == BACKEND_CUDA && station->options.threads == 0);
    if (!(worker->lanes[GPU_LANE] && gpu_alone) && !open_lane(worker, CPU_LANE, error))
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

void worker_handle(struct worker *worker, const struct message *message) {
    const void *body = message->body;
    if (message->tag == TAG_RANGE) {
        const struct range_order *order = body;
        lane_add(worker->lanes[order->lane], &order->task);
        worker->ranges_held++;
    } else if (message->tag == TAG_CUTOFF) {
        cut_lanes(worker, *(const uint64_t *)body);
    } else {
        comm_send(worker->station->comm, MASTER, TAG_BYE, NULL, 0);
        worker->finished = true;
    }
}

void worker_halt(struct worker *worker) {
    if (worker->halted || worker->finished)
        return;
    worker->halted = true;
    comm_send(worker->station->comm, MASTER, TAG_HALT, NULL, 0);
    cut_lanes(worker, 0);
}

static void advance_gpu_start(struct worker *worker) {
    struct station *station = worker->station;
    struct error error;
    if (station->finder.state == FINDER_IDLE) {
        if (clock_seconds() - worker->search_start >= worker->orders.gpu_delay)
            finder_begin(&station->finder);
    } else if (!worker->lanes[GPU_LANE]) {
        if (!finder_advance(&station->finder, false))
            return;
        if (!station_note_gpu(station))
            worker->gpu_settled = true;
        else if (!start_lane(worker, GPU_LANE, &error))
            give_up_gpu(worker, &error);
    } else {
        enum lane_state state = lane_state(worker->lanes[GPU_LANE], &error);
        if (state == LANE_FAILED)
            give_up_gpu(worker, &error);
        if (state != LANE_READY)
            return;
        welcome_gpu(worker);
        struct lane_pace pace = lane_pace(worker->lanes[GPU_LANE]);
        comm_send(station->comm, MASTER, TAG_JOIN, &pace, sizeof pace);
    }
}

static bool report_ranges(struct worker *worker, struct lane *lane) {
    struct range_report report;
    bool any = false;
    for (; lane_collect(lane, &report); any = true) {
        /* The halt goes first, so that the master never takes a failed range for a finished one. */
        if (lane_state(lane, &worker->error) == LANE_FAILED)
            worker_halt(worker);
        worker->ranges_held--;
        worker->station->summary.iterations += report.finished;
        worker->best = better_of(worker->best, report.outcome.best);
        comm_send(worker->station->comm, MASTER, TAG_REPORT, &report, sizeof report);
    }
    return any;
}

bool worker_poll(struct worker *worker) {
    if (worker->finished)
        return false;
    if (!worker->gpu_settled && worker->cutoff == NO_ITERATION)
        advance_gpu_start(worker);
    bool any = false;
    for (int kind = 0; kind < LANES_PER_RANK; kind++)
        any |= worker->lanes[kind] && report_ranges(worker, worker->lanes[kind]);
    return any;
}

void worker_close(struct worker *worker) {
    for (int kind = 0; kind < LANES_PER_RANK; kind++)
        lane_stop(worker->lanes[kind]);
}
