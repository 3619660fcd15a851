/* Which card each rank of a node drives. */
#pragma once

#include "backends/gpu.h"

/** The cards that one rank sees, in its own numbering. */
struct visible_gpus {
    uint32_t count;
    struct gpu gpus[MAX_GPUS];
    bool near[MAX_GPUS];
};

struct gpu_choice {
    int device;           /* in the rank's own numbering, or NO_DEVICE */
    uint32_t other_ranks; /* that drive the same card */
};

/** The choice for the node's rank `me`. A card serves one rank unless `may_share`. */
bool choose_gpu(const struct visible_gpus *visible_by_rank, uint32_t ranks, uint32_t me,
                bool may_share, struct gpu_choice *choice, struct error *error);

/** Fails unless a driver can run the code of a toolkit. Versions are CUDA's, such as 12040
 * for 12.4, and 0 for no driver. The kind of error is as for gpu_list. */
bool check_driver(int driver, int toolkit, struct error *error);
