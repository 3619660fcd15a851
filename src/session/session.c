#include "session/session.h"

#include "backends/cgroup.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The rest of what the node grants is left to the system, MPI and CUDA. */
static const double SAFE_MEMORY_SHARE = 0.75;

void session_open(struct session *session, struct comm *comm, struct session_options options) {
    *session = (struct session){
        .comm = comm, .options = options, .summary = {.backend = BACKEND_SERIAL, .threads = 1}};
    gethostname(session->summary.host, sizeof session->summary.host - 1);
    pump_open(&session->pump, comm, options.canceller);
    session->finder =
        (struct gpu_finder){.comm = comm,
                            .cores = &session->cores,
                            .bell = &session->pump.bell,
                            .may_share = options.hardware.backend == BACKEND_CUDA,
                            .state = FINDER_DONE}; /* until every rank can take part */
}

static uint32_t thread_count(const struct session *session) {
    struct hardware_options options = session->options.hardware;
    return options.backend == BACKEND_SERIAL ? 1
           : options.threads                 ? options.threads
                                             : session->cores.threads;
}

static void summarise(struct session *session) {
    const struct core_share *cores = &session->cores;
    struct rank_summary *summary = &session->summary;
    hwloc_bitmap_list_snprintf(summary->cpus, sizeof summary->cpus, cores->cpus);
    bool serial = session->options.hardware.backend == BACKEND_SERIAL;
    summary->backend = serial ? BACKEND_SERIAL : BACKEND_THREADS;
    summary->threads = thread_count(session);
    summary->cores = cores->cores;
    summary->node_ranks = session->comm->node_size;
    summary->node_cpus = cores->node_cpus;
    summary->idle_cores = cores->idle_cores;
    summary->bound_to_one_core = cores->bound_to_one_core && session->comm->network;
}

bool session_divide_cores(struct session *session, bool idle, struct error *error) {
    struct comm *comm = session->comm;
    const struct session *whole_job = session->options.whole_job;
    const struct core_share *whole = whole_job ? &whole_job->cores : NULL;
    struct gpu_finder *finder = &session->finder;
    finder->visible_by_rank = calloc(comm->node_size, sizeof *finder->visible_by_rank);
    struct cpu_mask mine = {{0}}, *bindings = calloc(comm->node_size, sizeof *bindings);
    bool ok = ((bindings && finder->visible_by_rank) || out_of_memory(error)) &&
              (whole ? core_share_borrow(&session->cores, whole, &mine, error)
                     : core_share_open(&session->cores, &mine, error));
    if ((ok = comm_agree(comm, ok, error))) {
        finder->state = FINDER_IDLE;
        if (idle)
            mine = (struct cpu_mask){{0}};
        comm_node_share(comm, &mine, sizeof mine, bindings);
        double cpu_limit = whole ? whole->cpu_limit : usable_cpus(SYSTEM_ROOT, comm->node_size);
        comm_node_shared(comm, true);
        ok = comm_agree(comm,
                        core_share_divide(&session->cores, bindings, comm->node_size,
                                          comm->node_rank, cpu_limit, error),
                        error);
    }
    free(bindings);
    if (ok && !idle)
        summarise(session);
    return ok;
}

int session_find_gpu(struct session *session, bool wants) {
    if (wants)
        finder_begin(&session->finder);
    finder_finish(&session->finder);
    return wants ? session_note_gpu(session) : NO_DEVICE;
}

int session_note_gpu(struct session *session) {
    const struct gpu_finder *finder = &session->finder;
    struct rank_summary *summary = &session->summary;
    if (finder->choice.device == NO_DEVICE) {
        snprintf(summary->gpu_trouble, sizeof summary->gpu_trouble, "%.150s",
                 finder->why_none.kind ? finder->why_none.message : "other ranks have the cards");
        summary->driver_failed = finder->why_none.kind == ERROR_RUN;
        return NO_DEVICE;
    }
    summary->gpu = finder->visible.gpus[finder->choice.device];
    summary->shares_gpu = finder->choice.other_ranks > 0;
    return finder->choice.device;
}

void note_failed_gpu(struct rank_summary *summary, const char *why) {
    snprintf(summary->gpu_trouble, sizeof summary->gpu_trouble, "%.150s", why);
    summary->gpu_failed = true;
    summary->backend = BACKEND_THREADS;
    summary->offer.has_card = false;
}

struct team *session_team(struct session *session, struct error *error) {
    if (!session->team)
        session->team = team_open(thread_count(session), &session->cores, error);
    return session->team;
}

void session_show_progress(struct session *session, mochila_progress progress) {
    struct session_options *options = &session->options;
    if (options->on_progress && options->on_progress(&progress, options->progress_context)) {
        options->on_progress = NULL;
        pump_cancel(&session->pump);
    }
}

double session_memory(const struct session *session) {
    size_t limit = session->options.memory_limit;
    return limit ? (double)limit : SAFE_MEMORY_SHARE * usable_memory(SYSTEM_ROOT);
}

void session_close(struct session *session) {
    finder_finish(&session->finder);
    free(session->finder.visible_by_rank);
    team_close(session->team);
    core_share_close(&session->cores);
    pump_close(&session->pump);
}
