/* Joining and leaving a launcher's job. It stands apart so that comm.c links without MPI. */
#include "comm/comm.h"

#include <stdlib.h>

#define OR_ALONE "; to run each process by itself, add --no-mpi"

bool comm_open(struct comm *comm, struct error *error) {
    struct launcher launcher = launcher_detect();
    *comm = comm_alone();
    comm->rank = launcher.rank;
    bool alone = launcher.size == 1 && launcher.rank == MASTER;
#ifdef MOCHILA_MPI
    const char *advice =
        getenv("MOCHILA_TRUST_LAUNCHER") ? NULL : mpi_launch_advice(launcher.wiring);
    if (advice)
        return alone ||
               FAIL(error, ERROR_INPUT,
                    "the processes were launched in a way that this mochila's MPI library cannot "
                    "use; launch with %s (or set MOCHILA_TRUST_LAUNCHER=1 if the library was built "
                    "for this)" OR_ALONE,
                    advice);
    if (!mpi_join(comm, error))
        return false;
    if (comm->size > 1 || (launcher.size <= 1 && launcher.rank == MASTER))
        return true;
    /* Where the launcher gives no count, its rank 0 cannot tell, and this one must speak. */
    comm->rank = launcher.size > 1 ? launcher.rank : MASTER;
    return FAIL(
        error, ERROR_INPUT,
        "several processes were launched but each is alone: the launcher belongs to another "
        "MPI library; use the mpirun of the one that mochila was built with" OR_ALONE);
#else
    return alone ||
           FAIL(error, ERROR_INPUT,
                "this mochila was built without MPI, so the launched processes cannot work "
                "together" OR_ALONE);
#endif
}

void comm_leave_job(const struct comm *comm, enum ending ending, int status) {
#ifdef MOCHILA_MPI
    mpi_leave(ending, comm->rank == MASTER, status);
#else
    (void)comm, (void)ending, (void)status;
#endif
}
