/* libmochila_mpi makes ranks of a user's communicator, and the program of its launcher's job. */
#pragma once

#include "comm/comm.h"

struct mochila_ranks {
    struct comm *comm;
};
