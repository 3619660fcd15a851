#include "worker/station.h"

#include "backends/cgroup.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct rank_summary idle_rank_summary(void) {
    struct rank_summary summary = {.backend = BACKEND_SERIAL, .threads = 1};
    gethostname(summary.host, sizeof summary.host - 1);
    return summary;
}

static void summarise(struct station *station) {
    const struct core_share *cores = &station->cores;
    struct hardware_options options = station->options;
    struct rank_summary *summary = &station->summary;
    *summary = idle_rank_summary();
    hwloc_bitmap_list_snprintf(summary->cpus, sizeof summary->cpus, cores->cpus);
    bool serial = options.backend == BACKEND_SERIAL;
    summary->backend = serial ? BACKEND_SERIAL : BACKEND_THREADS;
    summary->threads = serial ? 1 : options.threads ? options.threads : cores->threads;
    summary->cores = cores->cores;
    summary->node_ranks = station->comm->node_size;
    summary->node_cpus = cores->node_cpus;
    summary->idle_cores = cores->idle_cores;
    summary->bound_to_one_core = cores->bound_to_one_core && station->comm->transport;
}

bool station_open(struct station *station, struct comm *comm, struct hardware_options options,
                  bool idle, struct error *error) {
    return station_open_within(station, comm, NULL, options, idle, error);
}

bool station_open_within(struct station *station, struct comm *comm, const struct core_share *whole,
                         struct hardware_options options, bool idle, struct error *error) {
    *station = (struct station){.comm = comm, .options = options};
    doorbell_open(&station->bell);
    struct gpu_finder *finder = &station->finder;
    finder->comm = comm;
    finder->cores = &station->cores;
    finder->bell = &station->bell;
    finder->may_share = options.backend == BACKEND_CUDA;
    finder->sights = calloc(comm->node_size, sizeof *finder->sights);
    finder->state = FINDER_DONE; /* until every rank is known to have one */
    struct cpu_mask mine = {{0}}, *bindings = calloc(comm->node_size, sizeof *bindings);
    bool ok = ((bindings && finder->sights) || out_of_memory(error)) &&
              (whole ? core_share_borrow(&station->cores, whole, &mine, error)
                     : core_share_open(&station->cores, &mine, error));
    if ((ok = comm_agree(comm, ok, error))) {
        finder->state = FINDER_IDLE;
        if (idle)
            mine = (struct cpu_mask){{0}};
        comm_node_share(comm, &mine, sizeof mine, bindings);
        double cpu_limit = whole ? whole->cpu_limit : usable_cpus(SYSTEM_ROOT, comm->node_size);
        comm_node_shared(comm, true);
        ok = comm_agree(comm,
                        core_share_divide(&station->cores, bindings, comm->node_size,
                                          comm->node_rank, cpu_limit, error),
                        error);
    }
    free(bindings);
    if (ok)
        summarise(station);
    return ok;
}

bool station_note_gpu(struct station *station) {
    const struct gpu_finder *finder = &station->finder;
    struct rank_summary *summary = &station->summary;
    if (finder->choice.device == NO_DEVICE) {
        snprintf(summary->gpu_trouble, sizeof summary->gpu_trouble, "%.150s",
                 finder->why_none.kind ? finder->why_none.message : "other ranks have the cards");
        summary->driver_failed = finder->why_none.kind == ERROR_RUN;
        return false;
    }
    summary->gpu = finder->sight.gpus[finder->choice.device];
    summary->shares_gpu = finder->choice.shared;
    return true;
}

void station_close(struct station *station) {
    finder_finish(&station->finder);
    free(station->finder.sights);
    core_share_close(&station->cores);
    doorbell_close(&station->bell);
}
