/* Which of the launched ranks run a setting. The facts come in as numbers, so that any cluster can
 * be tested. */
#pragma once

#include "study/study.h"

/** Where a launched rank is, and what it has there. */
struct rank_location {
    uint32_t node;                  /* named by its lowest rank */
    uint32_t node_cores, node_cpus; /* that its ranks have between them */
    bool is_absent, sees_gpu;
    bool owns_gpu; /* when the node's ranks take one card each */
    char cpu[96];  /* the name of its processor */
};

static inline bool can_take_part(const struct rank_location *location,
                                 const struct setting *setting) {
    return !location->is_absent && (setting->backend != BACKEND_CUDA || location->sees_gpu);
}

/** The hardware that a setting's ranks take up. */
struct hardware_use {
    uint32_t nodes, cores;
    bool oversubscribed; /* some node has more threads than hardware threads, or ranks than cards */
};

/** Sets `members` for the setting's ranks, rank 0 among them. Packing fills a node's cores or cards
 * before it takes another node; spreading takes a rank of each node in turn. */
bool place_ranks(const struct rank_location *locations, uint32_t count,
                 const struct setting *setting, enum placement placement, bool *members,
                 struct hardware_use *use, struct error *error);
