/* One rank's part of a search: take ranges, run them on its lanes, report. */
#pragma once

#include "worker/lane.h"
#include "worker/station.h"

/** CUDA takes about half a second to start, and a short run should never wait for it. */
enum gpu_timing { GPU_NEVER, GPU_BEFORE_SEARCH, GPU_DURING_SEARCH };

struct worker_orders {
    enum gpu_timing gpu_timing;
    double gpu_delay;   /* seconds of search before a GPU is started during it */
    bool one_lane_only; /* the static schedule gives each rank one share */
};

struct worker {
    struct station *station;
    const struct job *job;
    struct worker_orders orders;
    struct lane *lanes[LANES_PER_RANK];
    bool gpu_settled; /* it has joined, or never will */
    double search_start;
    uint32_t ranges_held;
    uint64_t cutoff;
    struct best best;
    bool halted, finished;
    struct error error; /* of kind ERROR_NONE unless a lane failed */
};

/** Opens the lanes that the search starts with, and gives their paces. Collective where the GPU
 * comes before the search. Call worker_close either way. */
bool worker_open(struct worker *worker, struct station *station, const struct job *job,
                 struct worker_orders orders, struct lane_pace paces[LANES_PER_RANK],
                 struct error *error);

void worker_handle(struct worker *worker, const struct message *message);

/** Reports finished ranges and attends to the GPU's start. True if anything happened. */
bool worker_poll(struct worker *worker);

/** Asks the master, once, to stop the run. */
void worker_halt(struct worker *worker);

void worker_close(struct worker *worker);
