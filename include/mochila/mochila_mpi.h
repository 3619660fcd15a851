/* mochila on the ranks of a communicator. Link with -lmochila_mpi -lmochila. */
#ifndef MOCHILA_MPI_H
#define MOCHILA_MPI_H

#include "mochila.h"
#include "mochila_pareto.h"

#include <mpi.h>

/** mochila_solve as a collective call, with the same answer. MPI must have been started with
 * MPI_THREAD_FUNNELED or more, and only the calling thread uses it, on a copy of `ranks`.
 *
 * Rank 0 gives the instance, runs the callbacks and gets the result; the other ranks may give NULL,
 * and get NULL. Every rank gives the same options, and gets the same status and message. */
MOCHILA_API mochila_status mochila_solve_mpi(MPI_Comm ranks, const mochila_instance *instance,
                                             const mochila_options *options,
                                             mochila_result **result, mochila_error *error);

/** mochila_pareto_solve with an island on each rank. Every rank gives the same problem and options,
 * and its own evaluator is called. Rank 0 hears of progress, and gets the merged front. */
MOCHILA_API mochila_status mochila_pareto_solve_mpi(MPI_Comm ranks, const mochila_pareto *problem,
                                                    mochila_front **front, mochila_error *error);

#endif
