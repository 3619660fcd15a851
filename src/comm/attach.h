/* For callers that have started MPI themselves. */
#pragma once

#include "comm/comm.h"

#include <mpi.h>

/** Whether MPI is running and allows threads, and `ranks` is an ordinary communicator. */
bool mpi_can_attach(MPI_Comm ranks, struct error *error);

/** Collective. Makes `comm` work on a private copy of `ranks`; comm_close leaves MPI running. */
void mpi_attach(struct comm *comm, MPI_Comm ranks);
