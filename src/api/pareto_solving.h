#pragma once

#include "comm/comm.h"
#include "mochila/mochila_pareto.h"

/** The collective solve behind mochila_pareto_solve and mochila_pareto_solve_mpi. Exported for the
 * MPI library alone, and no part of the public interface. */
MOCHILA_API bool mochila_private_pareto_solve(struct comm *comm, const mochila_pareto *problem,
                                              mochila_front **front, struct error *error);
