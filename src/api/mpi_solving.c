#include "api/ranks.h"
#include "api/status.h"
#include "comm/attach.h"
#include "mochila/mochila_mpi.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct attached_ranks {
    mochila_ranks ranks;
    struct comm comm;
};

/* The two libraries share inner structures, which may change with any version. */
static bool versions_agree(struct error *error) {
    return strcmp(mochila_version(), MOCHILA_VERSION) == 0 ||
           FAIL(error, ERROR_RUN, "libmochila_mpi is version %s, but libmochila is %s",
                MOCHILA_VERSION, mochila_version());
}

mochila_status mochila_ranks_create(MPI_Comm communicator, mochila_ranks **ranks,
                                    mochila_error *error) {
    struct error fault;
    struct comm comm;
    if (ranks)
        *ranks = NULL;
    if (!versions_agree(&fault) || !mpi_can_attach(communicator, &fault))
        return api_status(false, &fault, error);
    mpi_attach(&comm, communicator);
    struct attached_ranks *made = malloc(sizeof *made);
    bool ok = comm_agree(&comm, REQUIRE(ranks, &fault) && (made || out_of_memory(&fault)), &fault);
    if (ok) {
        *made = (struct attached_ranks){{&made->comm}, comm};
        *ranks = &made->ranks;
    } else {
        comm_close(&comm);
        free(made);
    }
    return api_status(ok, &fault, error);
}

int mochila_ranks_lost(const mochila_ranks *ranks, size_t rank) {
    return ranks && rank < ranks->comm->size && comm_presence(ranks->comm, (uint32_t)rank) == LOST;
}

/* It follows a call at once, and so has that call's patience. */
static int free_after_call(mochila_ranks *ranks) {
    bool has_lost = ranks && comm_close(ranks->comm) >= ENDED_WITH_LOSSES;
    free(ranks);
    return has_lost;
}

int mochila_ranks_free(mochila_ranks *ranks) {
    if (ranks && !network_has_lost(ranks->comm->network))
        comm_allow_silence(ranks->comm, INFINITY);
    return free_after_call(ranks);
}

mochila_status mochila_solve_mpi(MPI_Comm ranks, const mochila_instance *instance,
                                 const mochila_options *options, mochila_result **result,
                                 mochila_error *error) {
    mochila_ranks *copy;
    if (result)
        *result = NULL;
    mochila_status status = mochila_ranks_create(ranks, &copy, error);
    if (status == MOCHILA_OK)
        status = mochila_solve_on(copy, instance, options, result, error);
    free_after_call(copy);
    return status;
}

mochila_status mochila_pareto_solve_mpi(MPI_Comm ranks, const mochila_pareto *problem,
                                        mochila_front **front, mochila_error *error) {
    mochila_ranks *copy;
    if (front)
        *front = NULL;
    mochila_status status = mochila_ranks_create(ranks, &copy, error);
    if (status == MOCHILA_OK)
        status = mochila_pareto_solve_on(copy, problem, front, error);
    free_after_call(copy);
    return status;
}

mochila_status mochila_grasp_solve_mpi(MPI_Comm ranks, const mochila_grasp *problem,
                                       const mochila_options *options, void *solution,
                                       mochila_grasp_result *result, mochila_error *error) {
    mochila_ranks *copy;
    if (result)
        *result = (mochila_grasp_result){MOCHILA_NO_VALUE, .best_iteration = MOCHILA_NO_ITERATION};
    mochila_status status = mochila_ranks_create(ranks, &copy, error);
    if (status == MOCHILA_OK)
        status = mochila_grasp_solve_on(copy, problem, options, solution, result, error);
    free_after_call(copy);
    return status;
}
