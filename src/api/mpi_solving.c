#include "api/handles.h"
#include "api/pareto_solving.h"
#include "comm/attach.h"
#include "mochila/mochila_mpi.h"

#include <string.h>

/* The two libraries share inner structures, which may change with any version. */
static bool versions_agree(struct error *error) {
    return strcmp(mochila_version(), MOCHILA_VERSION) == 0 ||
           FAIL(error, ERROR_RUN, "libmochila_mpi is version %s, but libmochila is %s",
                MOCHILA_VERSION, mochila_version());
}

mochila_status mochila_solve_mpi(MPI_Comm ranks, const mochila_instance *instance,
                                 const mochila_options *options, mochila_result **result,
                                 mochila_error *error) {
    struct error fault;
    if (result)
        *result = NULL;
    if (!versions_agree(&fault) || !mpi_can_attach(ranks, &fault))
        return api_status(false, &fault, error);
    struct comm comm;
    mpi_attach(&comm, ranks);
    bool ok = mochila_private_solve(&comm, instance, options, NULL, result, &fault);
    comm_close(&comm);
    return api_status(ok, &fault, error);
}

mochila_status mochila_pareto_solve_mpi(MPI_Comm ranks, const mochila_pareto *problem,
                                        mochila_front **front, mochila_error *error) {
    struct error fault;
    if (front)
        *front = NULL;
    if (!versions_agree(&fault) || !mpi_can_attach(ranks, &fault))
        return api_status(false, &fault, error);
    struct comm comm;
    mpi_attach(&comm, ranks);
    bool ok = mochila_private_pareto_solve(&comm, problem, front, &fault);
    comm_close(&comm);
    return api_status(ok, &fault, error);
}
