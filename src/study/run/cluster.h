/* The launched ranks. The master gives each run to a group of them, while the rest sleep. */
#pragma once

#include "master/solve.h"
#include "study/run/placement.h"

/** The ranks that run all settings with these numbers of ranks and threads. */
struct rank_group {
    struct comm comm;
    /* On the master. */
    uint32_t ranks, threads;
    struct hardware_use use;
};

struct cluster {
    struct comm *world;
    struct session session;
    const struct mochila_canceller *canceller; /* on the other ranks */
    struct rank_group groups[MAX_SETTINGS_PER_INSTANCE];
    uint32_t group_count, groups_formed; /* the second counts those that were replaced too */
    bool serving;                        /* the other ranks await orders */
    /* On the master, for each rank. */
    struct rank_summary *summaries;
    struct rank_location *locations;
};

/** Collective. Surveys the hardware; listing GPUs takes a good part of a second. Call cluster_close
 * either way. */
bool cluster_open(struct cluster *cluster, struct comm *world, bool list_gpus, struct error *error);

/** On the other ranks: does what the master asks, until it closes the cluster. */
void cluster_serve(struct cluster *cluster, const struct mochila_canceller *canceller);

/** Collective. */
void cluster_close(struct cluster *cluster);

/* The rest is for the master. */

/** The fewest cores that any rank has to itself, and at least 1. */
uint32_t cluster_rank_cores(const struct cluster *cluster);

/** Fills in the launch's nodes and MPI library. */
bool cluster_describe(const struct cluster *cluster, struct study_launch *launch,
                      struct error *error);

/** Whether enough ranks are present for the setting. It comes before each cluster_group. */
bool cluster_can_run(struct cluster *cluster, const struct setting *setting);

/** The setting's group, which is formed when it is first needed, and again when it has an absent
 * member. NULL on failure. */
struct rank_group *cluster_group(struct cluster *cluster, const struct setting *setting,
                                 enum placement placement, struct error *error);

/** Wakes the group, sets the request's start once all are there, and solves. */
bool cluster_solve(struct cluster *cluster, struct rank_group *group,
                   struct session_options options, const struct model *model,
                   struct request *request, deliver_function *deliver, struct error *error);
