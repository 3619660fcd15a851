/* The cores that this rank really has, and its threads' places on them. */
#pragma once

#include "core/error.h"

#include <hwloc.h>

/** Hardware threads by their number in the system, in a form that ranks can exchange. */
struct cpu_mask {
    unsigned long words[64];
};

struct core_share {
    hwloc_topology_t topology;
    hwloc_bitmap_t cpus; /* this rank's alone, unless ranks outnumber the hardware threads */
    uint32_t cores;      /* that `cpus` touches */
    uint32_t threads;    /* that it can keep busy */
    uint32_t node_cpus;  /* hardware threads that some rank of the node may use */
    uint32_t node_cores; /* that those touch */
    bool bound_to_one_core;
    uint32_t idle_cores;          /* of the node, outside every rank's binding */
    struct cpu_mask node_binding; /* those of all its ranks together */
    double cpu_limit;
    bool borrowed; /* the topology is another share's */
};

/** Loads this machine's topology and the binding left by taskset, a cgroup or the launcher. */
bool core_share_open(struct core_share *share, struct cpu_mask *binding, struct error *error);

/** In place of core_share_open, for a run on some of the ranks that divided `whole`: the binding is
 * all that the node's ranks have. It borrows the topology, which takes milliseconds to load. */
bool core_share_borrow(struct core_share *share, const struct core_share *whole,
                       struct cpu_mask *binding, struct error *error);

/** The processor's name, or an empty string. */
const char *core_share_model(const struct core_share *share);

/** Fills in the share of the node's rank `me`, given every local rank's binding and the cgroup's
 * limit on processor time. */
bool core_share_divide(struct core_share *share, const struct cpu_mask *bindings, uint32_t ranks,
                       uint32_t me, double cpu_limit, struct error *error);

/** Where thread `index` of `count` belongs: on cores of its own while there are enough, and only
 * then beside another. With few threads each gets several cores, so that separate runs on one
 * machine do not all crowd the first. */
void core_share_place(const struct core_share *share, uint32_t index, uint32_t count,
                      hwloc_bitmap_t place);

/** Pins the calling thread to its place. A refusal costs only speed, and is ignored. */
void core_share_pin(const struct core_share *share, uint32_t index, uint32_t count);

/** Whether the share has a core on the device's side of the machine; true if that is not known. */
bool core_share_is_near(const struct core_share *share, const char *pci);

void core_share_close(struct core_share *share);
