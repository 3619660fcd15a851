#include "backends/cores.h"

#include "backends/sharing.h"

#include <hwloc/linux.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

bool core_share_open(struct core_share *share, struct cpu_mask *binding, struct error *error) {
    *share = (struct core_share){.cpus = hwloc_bitmap_alloc()};
    if (!share->cpus || hwloc_topology_init(&share->topology) != 0)
        return out_of_memory(error);
    /* Caches are of no use here, and looking for them takes most of the time. */
    hwloc_topology_set_cache_types_filter(share->topology, HWLOC_TYPE_FILTER_KEEP_NONE);
    /* That component would move this thread to every core in turn. */
    hwloc_topology_set_components(share->topology, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
    if (hwloc_topology_load(share->topology) != 0)
        return FAIL(error, ERROR_RUN, "hwloc cannot read this machine's topology");
    hwloc_const_bitmap_t allowed = hwloc_topology_get_allowed_cpuset(share->topology);
    if (hwloc_get_cpubind(share->topology, share->cpus, HWLOC_CPUBIND_THREAD) != 0 ||
        !hwloc_bitmap_intersects(share->cpus, allowed))
        hwloc_bitmap_fill(share->cpus);
    hwloc_bitmap_and(share->cpus, share->cpus, allowed);
    hwloc_bitmap_to_ulongs(share->cpus, COUNT_OF(binding->words), binding->words);
    return true;
}

static int core_depth(const struct core_share *share) {
    return hwloc_get_type_or_below_depth(share->topology, HWLOC_OBJ_CORE);
}

static hwloc_obj_t next_touched(const struct core_share *share, hwloc_const_bitmap_t cpus,
                                int depth, hwloc_obj_t after) {
    return hwloc_get_next_obj_covering_cpuset_by_depth(share->topology, cpus, depth, after);
}

static uint32_t count_touched(const struct core_share *share, hwloc_const_bitmap_t cpus,
                              int depth) {
    uint32_t count = 0;
    for (hwloc_obj_t at = NULL; (at = next_touched(share, cpus, depth, at)) != NULL;)
        count++;
    return count;
}

static void load_mask(hwloc_bitmap_t cpus, const struct cpu_mask *mask) {
    hwloc_bitmap_from_ulongs(cpus, COUNT_OF(mask->words), mask->words);
}

bool core_share_borrow(struct core_share *share, const struct core_share *whole,
                       struct cpu_mask *binding, struct error *error) {
    *share = (struct core_share){whole->topology, hwloc_bitmap_alloc(), .borrowed = true};
    if (!share->cpus)
        return out_of_memory(error);
    /* A cgroup for each rank keeps it from the cores of the others. */
    load_mask(share->cpus, &whole->node_binding);
    hwloc_bitmap_and(share->cpus, share->cpus, hwloc_topology_get_allowed_cpuset(share->topology));
    hwloc_bitmap_to_ulongs(share->cpus, COUNT_OF(binding->words), binding->words);
    return true;
}

const char *core_share_model(const struct core_share *share) {
    hwloc_obj_t package = hwloc_get_obj_by_type(share->topology, HWLOC_OBJ_PACKAGE, 0);
    const char *model = hwloc_obj_get_info_by_name(
        package ? package : hwloc_get_root_obj(share->topology), "CPUModel");
    return model ? model : "";
}

/* Sets share->cpus to the objects of one depth that fall to `me`. `served` tells whether every rank
 * got some of its own; one that did not doubles up. */
static bool divide_at(struct core_share *share, int depth, const struct cpu_mask *bindings,
                      uint32_t ranks, uint32_t me, bool *served, struct error *error) {
    uint32_t units = hwloc_get_nbobjs_by_depth(share->topology, depth);
    uint8_t *reach = calloc((size_t)ranks * units + 1, 1);
    uint32_t *owners = calloc((size_t)units + ranks, sizeof *owners);
    bool ok = (reach && owners) || out_of_memory(error);
    for (uint32_t rank = 0; ok && rank < ranks; rank++) {
        load_mask(share->cpus, &bindings[rank]);
        for (hwloc_obj_t at = NULL; (at = next_touched(share, share->cpus, depth, at)) != NULL;)
            reach[(size_t)rank * units + at->logical_index] = REACH_NEAR;
    }
    struct reach_table table = {ranks, units, reach};
    ok = ok && share_one_each(table, false, owners + units, error);
    *served = true;
    for (uint32_t rank = 0; ok && rank < ranks; rank++)
        *served &= owners[units + rank] != NO_UNIT;
    ok = ok && share_evenly(table, owners, error);
    load_mask(share->cpus, &bindings[me]);
    bool owns_any = false;
    for (uint32_t unit = 0; ok && unit < units; unit++)
        owns_any |= owners[unit] == me;
    for (uint32_t unit = 0; owns_any && unit < units; unit++)
        if (owners[unit] != me)
            hwloc_bitmap_andnot(share->cpus, share->cpus,
                                hwloc_get_obj_by_depth(share->topology, depth, unit)->cpuset);
    /* A rank with nothing of its own floats over its binding with one thread. */
    share->threads = owns_any ? (uint32_t)hwloc_bitmap_weight(share->cpus) : 1;
    free(reach);
    free(owners);
    return ok;
}

bool core_share_divide(struct core_share *share, const struct cpu_mask *bindings, uint32_t ranks,
                       uint32_t me, double cpu_limit, struct error *error) {
    int cores = core_depth(share), cpus = hwloc_get_type_depth(share->topology, HWLOC_OBJ_PU);
    uint32_t node_cores = hwloc_get_nbobjs_by_depth(share->topology, cores);
    struct cpu_mask used = {{0}};
    for (uint32_t rank = 0; rank < ranks; rank++)
        for (size_t word = 0; word < COUNT_OF(used.words); word++)
            used.words[word] |= bindings[rank].words[word];
    share->node_binding = used;
    share->cpu_limit = cpu_limit;
    load_mask(share->cpus, &used);
    share->node_cores = count_touched(share, share->cpus, cores);
    share->idle_cores = node_cores - share->node_cores;
    share->node_cpus = (uint32_t)fmin(hwloc_bitmap_weight(share->cpus), ceil(cpu_limit));
    load_mask(share->cpus, &bindings[me]);
    share->bound_to_one_core = node_cores > 1 && count_touched(share, share->cpus, cores) == 1;
    bool served;
    if (!divide_at(share, cores, bindings, ranks, me, &served, error) ||
        (!served && !divide_at(share, cpus, bindings, ranks, me, &served, error)))
        return false;
    share->cores = count_touched(share, share->cpus, cores);
    double paid_for = floor((ceil(cpu_limit) + ranks - 1 - me) / ranks);
    share->threads = (uint32_t)fmax(1, fmin(share->threads, paid_for));
    return true;
}

/* The share's hardware threads in order: the first of every core, then the second, and so on. */
static void place_on_cpu(const struct core_share *share, uint32_t index, hwloc_bitmap_t place) {
    for (uint32_t sibling = 0;; sibling++) {
        for (hwloc_obj_t core = NULL;
             (core = next_touched(share, share->cpus, core_depth(share), core)) != NULL;) {
            hwloc_bitmap_and(place, core->cpuset, share->cpus);
            int cpu = hwloc_bitmap_first(place);
            for (uint32_t i = 0; i < sibling && cpu >= 0; i++)
                cpu = hwloc_bitmap_next(place, cpu);
            if (cpu >= 0 && index-- == 0) {
                hwloc_bitmap_only(place, (unsigned)cpu);
                return;
            }
        }
    }
}

void core_share_place(const struct core_share *share, uint32_t index, uint32_t count,
                      hwloc_bitmap_t place) {
    if (count > (uint32_t)hwloc_bitmap_weight(share->cpus)) {
        hwloc_bitmap_copy(place, share->cpus);
    } else if (count > share->cores) {
        place_on_cpu(share, index, place);
    } else {
        hwloc_bitmap_zero(place);
        hwloc_obj_t core = NULL;
        for (uint32_t i = 0; (core = next_touched(share, share->cpus, core_depth(share), core));
             i++)
            if (i * count / share->cores == index)
                hwloc_bitmap_or(place, place, core->cpuset);
        hwloc_bitmap_and(place, place, share->cpus);
    }
}

void core_share_pin(const struct core_share *share, uint32_t index, uint32_t count) {
    hwloc_bitmap_t place = hwloc_bitmap_alloc();
    if (!place)
        return;
    core_share_place(share, index, count, place);
    hwloc_set_cpubind(share->topology, place, HWLOC_CPUBIND_THREAD);
    hwloc_bitmap_free(place);
}

/* A topology from XML carries its devices. For the live one, hwloc's scan of the whole bus is slow,
 * so it reads the one file that it would have read for this device. */
bool core_share_is_near(const struct core_share *share, const char *pci) {
    hwloc_obj_t device = hwloc_get_pcidev_by_busidstring(share->topology, pci);
    if (device)
        return hwloc_bitmap_intersects(
            share->cpus, hwloc_get_non_io_ancestor_obj(share->topology, device)->cpuset);
    char path[96];
    snprintf(path, sizeof path, "/sys/bus/pci/devices/%s/local_cpus", pci);
    hwloc_bitmap_t local = hwloc_bitmap_alloc();
    bool near = !local || hwloc_linux_read_path_as_cpumask(path, local) != 0 ||
                hwloc_bitmap_iszero(local) || hwloc_bitmap_intersects(local, share->cpus);
    hwloc_bitmap_free(local);
    return near;
}

void core_share_close(struct core_share *share) {
    if (share->topology && !share->borrowed)
        hwloc_topology_destroy(share->topology);
    hwloc_bitmap_free(share->cpus);
    *share = (struct core_share){0};
}
