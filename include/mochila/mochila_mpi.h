/* mochila on the ranks of a communicator. Link with -lmochila_mpi -lmochila. */
#ifndef MOCHILA_MPI_H
#define MOCHILA_MPI_H

#include "mochila.h"
#include "mochila_grasp.h"
#include "mochila_pareto.h"

#include <mpi.h>

/** mochila_solve as a collective call, with the same answer. MPI must have been started with
 * MPI_THREAD_FUNNELED or more, and is used on a copy of `ranks`. Only the calling thread uses it,
 * except that under MPI_THREAD_MULTIPLE another sends heartbeats. Without those, a loss is not
 * noticed in every phase; the manual has the details.
 *
 * Rank 0 gives the instance, runs the callbacks and gets the result; the other ranks may give NULL,
 * and get NULL. Every rank gives the same options, and gets the same status and message.
 *
 * The others go on without a rank that dies or freezes, and mochila_result_run marks it as `lost`.
 * One that wakes too late, or has lost rank 0, gets MOCHILA_ERROR_RUN. */
MOCHILA_API mochila_status mochila_solve_mpi(MPI_Comm ranks, const mochila_instance *instance,
                                             const mochila_options *options,
                                             mochila_result **result, mochila_error *error);

/** mochila_pareto_solve with an island on each rank. Every rank gives the same problem and options,
 * and its own evaluator is called. Rank 0 hears of progress, and gets the merged front. */
MOCHILA_API mochila_status mochila_pareto_solve_mpi(MPI_Comm ranks, const mochila_pareto *problem,
                                                    mochila_front **front, mochila_error *error);

/** mochila_grasp_solve_on, on a copy of `ranks`. */
MOCHILA_API mochila_status mochila_grasp_solve_mpi(MPI_Comm ranks, const mochila_grasp *problem,
                                                   const mochila_options *options, void *solution,
                                                   mochila_grasp_result *result,
                                                   mochila_error *error);

/** Collective. Ranks for any number of calls of the functions that end in _solve_on, one at a time,
 * on a copy of `communicator`. */
MOCHILA_API mochila_status mochila_ranks_create(MPI_Comm communicator, mochila_ranks **ranks,
                                                mochila_error *error);

/** On rank 0: whether that rank has been lost, by any call so far. */
MOCHILA_API int mochila_ranks_lost(const mochila_ranks *ranks, size_t rank);

/** Collective, and due before MPI_Finalize. Returns 1 if any rank has been lost, and otherwise 0.
 * After a loss this rank must end without MPI_Finalize, or any other collective call, as those
 * would wait for the lost one. */
MOCHILA_API int mochila_ranks_free(mochila_ranks *ranks);

#endif
