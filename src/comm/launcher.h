/* What started this process, as far as its environment tells before MPI is touched. */
#pragma once

#include "core/portable.h"

struct launcher {
    bool speaks_mpi; /* MPI_Init will find the other ranks */
    uint32_t rank, size;
};

struct launcher launcher_detect(void);
