/* One rank's part of a run: take ranges, run them on its lanes, report. */
#pragma once

#include "session/session.h"
#include "worker/lane.h"

/** CUDA takes about half a second to start, and a short run should never wait for it. */
enum gpu_timing {
    GPU_NEVER,
    GPU_BEFORE_SEARCH,
    GPU_DURING_SEARCH,
    GPU_ON_DEMAND /* of the proof */
};

struct worker_orders {
    enum gpu_timing gpu_timing;
    double gpu_delay;    /* seconds of search before a GPU is started during it */
    bool one_lane_only;  /* the static schedule gives each rank one share */
    bool searches;       /* if not, there is only a proof */
    bool card_searches;  /* if not, a card serves only the proof */
    bool runs_pieces;    /* of the proof's rounds */
    double held_bytes;   /* by a node, beside what the proof needs */
    bool master_proves;  /* with its cores and its GPU */
    int master_niceness; /* of the master's search, beside its proof */
};

struct worker {
    struct session *session;
    const struct method *method;
    const struct job *job;
    struct worker_orders orders;
    struct lane *lanes[LANES_PER_RANK];
    struct message *epochs[OPEN_EPOCHS];
    struct message *plan, *round_orders;
    struct node_memory memory;
    uint32_t threads;  /* of the CPU lane */
    bool cores_search; /* or stand by, in case the card fails */
    bool gpu_wanted;
    bool gpu_settled; /* it has joined, or never will */
    bool lends_gpu;   /* to the proof */
    double search_start, last_findings;
    uint32_t ranges_held, piece_ranges_held;
    uint64_t cutoff;
    struct best best;
};

/** Opens the lanes that the search starts with, and gives their paces. Collective where the GPU
 * comes before the search, or pieces are to run. Call worker_close either way. */
bool worker_open(struct worker *worker, struct session *session, const struct method *method,
                 const struct job *job, struct worker_orders orders,
                 struct lane_pace paces[LANES_PER_RANK], struct error *error);

/** Takes over the message. */
void worker_handle(struct worker *worker, struct message *message);

/** Reports finished ranges and attends to the GPU's start. True if anything happened. */
bool worker_poll(struct worker *worker);

/** Whether its lanes have work for a while, so that messages can wait. */
bool worker_is_supplied(const struct worker *worker);

/** The card that the proof may use, or NO_DEVICE. */
int worker_lent_device(const struct worker *worker);

/** The proof is over, and the card may join the search. */
static inline void worker_reclaim_device(struct worker *worker) {
    worker->lends_gpu = false;
}

void worker_close(struct worker *worker);
