/* What one rank brings to one run of any command: its place among the ranks, the messages and halts
 * between them, its cores, threads and card, its memory, and where warnings go. */
#pragma once

#include "backends/team.h"
#include "comm/pump.h"
#include "mochila/mochila.h"
#include "session/gpu_finder.h"

struct hardware_options {
    enum backend_kind backend;
    uint32_t threads; /* 0: one for each hardware thread of the rank's share */
    uint32_t blocks, block_size;
};

struct session_options {
    struct hardware_options hardware;
    size_t memory_limit; /* for the node; 0: a safe share of what it may use */
    const struct mochila_canceller *canceller; /* or NULL */
    struct warnings warnings;
    mochila_progress_callback *on_progress; /* on the master; or NULL */
    void *progress_context;
    const struct session *whole_job; /* if its other ranks sleep and lend their cores; or NULL */
    const struct mochila_grasp *own_problem; /* that the run's model stands for; or NULL */
};

/** What a rank has for the pieces of a proof. */
struct proof_offer {
    uint32_t threads, threads_beside_card, node_threads;
    bool has_card, card_may_come;
    size_t node_memory, card_memory;
};

/** What a rank tells the master about its hardware. */
struct rank_summary {
    char host[HOST_NAME_SIZE], cpus[64];
    enum backend_kind backend;
    uint32_t threads, cores;
    uint32_t node_ranks, node_cpus, idle_cores;
    bool bound_to_one_core, shares_gpu;
    struct gpu gpu;        /* with an empty name if the rank has none */
    char gpu_trouble[160]; /* why it has none, or could not use the one it has */
    bool gpu_failed, driver_failed;
    bool is_lost; /* it had died or fallen silent when the result was made */
    struct proof_offer offer;
    uint64_t iterations;
};

struct session {
    struct comm *comm;
    struct session_options options;
    struct pump pump;
    struct rank_summary summary; /* of one thread, until the cores are divided */
    struct core_share cores;
    struct gpu_finder finder;
    struct team *team;
};

/** It looks at no hardware yet, which takes longer than an easy run does. */
void session_open(struct session *session, struct comm *comm, struct session_options options);

/** Collective. Waits for a search for GPUs that is still going on. */
void session_close(struct session *session);

static inline bool is_master(const struct session *session) {
    return session->comm->rank == MASTER;
}

/** Collective. Divides each node's cores among its ranks that are not `idle`. The rest needs this.
 */
bool session_divide_cores(struct session *session, bool idle, struct error *error);

/** Collective. Finds the rank's card, if it `wants` one, which takes a good part of a second. */
int session_find_gpu(struct session *session, bool wants);

/** Copies the finished finder's choice into the summary. Returns the device, or NO_DEVICE. */
int session_note_gpu(struct session *session);

void note_failed_gpu(struct rank_summary *summary, const char *why);

/** The rank's threads, which the first call starts. NULL on failure. */
struct team *session_team(struct session *session, struct error *error);

/** Runs the progress callback, which may cancel the run and is then not called again. */
void session_show_progress(struct session *session, mochila_progress progress);

/** The bytes that the node's ranks may use together. */
double session_memory(const struct session *session);
