#include "api/settings.h"
#include "cli/commands.h"
#include "core/text.h"
#include "mochila/version.h"
#include "pareto/robots/mujoco_version.h"
#include "report/json.h"
#include "session/advice.h"

#include <stdlib.h>

static void print_table(struct rank_summary *ranks, uint32_t count) {
    printf("mochila %s, built %s MPI and %s CUDA%s%s\n", MOCHILA_VERSION,
           WITH_MPI ? "with" : "without", WITH_CUDA ? "with" : "without",
           mujoco_version() ? ", and with MuJoCo " : "", mujoco_version() ? mujoco_version() : "");
    printf("%4s  %-20s %5s %7s  %-12s %s\n", "rank", "host", "cores", "threads", "cpus", "device");
    for (uint32_t i = 0; i < count; i++) {
        struct rank_summary *rank = &ranks[i];
        printf("%4u  %-20s %5u %7u  %-12s ", i, text_make_printable(rank->host), rank->cores,
               rank->threads, rank->cpus);
        if (*rank->gpu.name)
            printf("%s (%s)\n", rank->gpu.name, rank->gpu.pci);
        else
            printf("none%s%s\n", *rank->gpu_trouble ? ": " : "", rank->gpu_trouble);
    }
}

static void print_document(const struct rank_summary *ranks, uint32_t count) {
    struct json json = {.file = stdout};
    json_open_object(&json, NULL);
    json_put_text(&json, "version", MOCHILA_VERSION);
    json_put_flag(&json, "mpi", WITH_MPI);
    json_put_flag(&json, "cuda", WITH_CUDA);
    json_put_text(&json, "mujoco", mujoco_version());
    json_open_list(&json, "ranks");
    for (const struct rank_summary *rank = ranks; rank < ranks + count; rank++) {
        json_open_object(&json, NULL);
        json_put_text(&json, "host", rank->host);
        json_put_count(&json, "cores", rank->cores);
        json_put_count(&json, "threads", rank->threads);
        json_put_text(&json, "cpus", rank->cpus);
        json_put_text(&json, "device", *rank->gpu.name ? rank->gpu.name : NULL);
        json_put_text(&json, "pci", *rank->gpu.name ? rank->gpu.pci : NULL);
        json_close_object(&json);
    }
    json_close_list(&json);
    json_close_object(&json);
}

static bool survey(struct session *session, const struct arguments *arguments,
                   struct error *error) {
    struct comm *comm = session->comm;
    enum backend_kind backend = session->options.hardware.backend;
    session_find_gpu(session, backend == BACKEND_AUTO || backend == BACKEND_CUDA);
    struct rank_summary *ranks = calloc(comm->rank == MASTER ? comm->size : 1, sizeof *ranks);
    bool ok = comm_agree(comm, ranks || out_of_memory(error), error);
    if (ok)
        comm_gather(comm, &session->summary, sizeof *ranks, ranks);
    if (ok && comm->rank == MASTER) {
        struct warnings warnings = warnings_for(arguments);
        advise_on_placement(ranks, comm->size, session->options.hardware, &warnings);
        advise_on_failed_gpus(ranks, comm->size, &warnings);
        if (arguments->options[OPTION_JSON].given)
            print_document(ranks, comm->size);
        else
            print_table(ranks, comm->size);
    }
    free(ranks);
    return ok && comm_agree(comm, finish_output(error), error);
}

static bool run_info(const struct arguments *arguments, struct comm *comm, struct error *error) {
    if (!comm_agree(comm, check_options(arguments->options, error), error))
        return false;
    struct session session;
    session_open(&session, comm, session_options_from(arguments->options));
    bool ok = session_divide_cores(&session, false, error) && survey(&session, arguments, error);
    session_close(&session);
    return ok;
}

const struct command info_command = {
    "info",
    "",
    "Show each rank's host, cores and GPU",
    .shared = SHARED(BACKEND) | SHARED(THREADS) | SHARED(JSON),
    .run_on_all = run_info,
};
