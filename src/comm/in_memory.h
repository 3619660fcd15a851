/* Ranks that are threads of one process, on one node. Tests run a whole job on them with no MPI. */
#pragma once

#include "comm/comm.h"

/** Fills in a comm for each of `count` threads, which each closes. They cannot be split, and have
 * no library to name. False if memory runs out. */
bool comm_open_in_memory(struct comm *comms, uint32_t count);
