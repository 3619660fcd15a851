/* For callers that have started MPI themselves. */
#pragma once

#include "comm/comm.h"

#include <mpi.h>

/** Collective. Makes `comm` work on a private copy of `ranks`; comm_close leaves MPI running. */
void mpi_attach(struct comm *comm, MPI_Comm ranks);
