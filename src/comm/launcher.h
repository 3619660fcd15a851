/* What started this process, as far as its environment tells before MPI is touched. */
#pragma once

#include "core/portable.h"

/** How a launcher lets ranks find each other. */
enum wiring { WIRING_NONE, WIRING_OPEN_MPI, WIRING_PMI, WIRING_PMIX };

enum { UNKNOWN_SIZE = 0 };

struct launcher {
    enum wiring wiring;
    uint32_t rank, size;
};

struct launcher launcher_detect(void);

/** Whether it was told to keep the job alive when a rank dies. */
bool launcher_survives_deaths(void);

/** The bytes of output that it is sure to forward once it has been told to stop, or SIZE_MAX. */
size_t launcher_last_output_size(void);
