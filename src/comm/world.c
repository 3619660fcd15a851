/* Joining a launcher's job. It stands apart so that comm.c links without MPI. */
#include "comm/transport.h"

#include <stdlib.h>

bool comm_open(struct comm *comm, struct error *error) {
    struct launcher launcher = launcher_detect();
    *comm = comm_alone();
    comm->rank = launcher.rank;
#ifdef MOCHILA_MPI
    const char *advice =
        getenv("MOCHILA_TRUST_LAUNCHER") ? NULL : mpi_launch_advice(launcher.wiring);
    if (advice)
        return launcher.size <= 1 ||
               FAIL(
                   error, ERROR_INPUT,
                   "the %u processes were launched in a way that this mochila's MPI library cannot "
                   "use; launch with %s (or set MOCHILA_TRUST_LAUNCHER=1 if the library was built "
                   "for this)",
                   launcher.size, advice);
    if (!mpi_join(comm, error))
        return false;
    if (comm->size > 1 || launcher.size <= 1)
        return true;
    comm->rank = launcher.rank;
    return FAIL(error, ERROR_INPUT,
                "%u processes were launched but each is alone: the launcher belongs to another MPI "
                "library; use the mpirun of the one that mochila was built with",
                launcher.size);
#else
    return launcher.size <= 1 ||
           FAIL(error, ERROR_INPUT,
                "this mochila was built without MPI, so each of the %u processes would run alone",
                launcher.size);
#endif
}
