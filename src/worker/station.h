/* The hardware that falls to one rank, and what it tells the master about it. */
#pragma once

#include "worker/gpu_finder.h"

struct hardware_options {
    enum backend_kind backend;
    uint32_t threads; /* 0: one for each hardware thread of the rank's share */
    uint32_t blocks, block_size;
};

struct rank_summary {
    char host[72], cpus[64];
    enum backend_kind backend;
    uint32_t threads, cores;
    uint32_t node_ranks, node_cpus, idle_cores;
    bool bound_to_one_core, shares_gpu;
    struct gpu gpu;        /* with an empty name if the rank has none */
    char gpu_trouble[160]; /* why it has none, or could not use the one it has */
    bool gpu_failed, driver_failed;
    uint64_t iterations;
};

/** Of a rank that had no work. */
struct rank_summary idle_rank_summary(void);

struct station {
    struct comm *comm;
    struct hardware_options options;
    struct core_share cores;
    struct doorbell bell;
    struct gpu_finder finder;
    struct rank_summary summary;
};

/** Collective. Divides each node's cores among the ranks that are not `idle`; looks for no GPU yet.
 * Call station_close either way. */
bool station_open(struct station *station, struct comm *comm, struct hardware_options options,
                  bool idle, struct error *error);

/** The same on some of the ranks of a larger job. They divide the cores of all its ranks, whose
 * share is `whole`; with NULL there is no larger job. */
bool station_open_within(struct station *station, struct comm *comm, const struct core_share *whole,
                         struct hardware_options options, bool idle, struct error *error);

/** Copies the finder's choice into the summary; true if the rank has a card. */
bool station_note_gpu(struct station *station);

/** Collective. Waits for a search for GPUs that is still going on. */
void station_close(struct station *station);
