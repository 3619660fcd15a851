/* Which card each rank of a node drives. */
#pragma once

#include "backends/backend.h"

/** The cards that one rank sees, in its own numbering. */
struct gpu_sight {
    uint32_t count;
    struct gpu gpus[MAX_GPUS];
    bool near[MAX_GPUS];
};

enum { NO_DEVICE = -1 };

struct gpu_choice {
    int device; /* in the rank's own numbering, or NO_DEVICE */
    bool shared;
};

/** The choice for the node's rank `me`. A card serves one rank unless `may_share`. */
bool choose_gpu(const struct gpu_sight *sights, uint32_t ranks, uint32_t me, bool may_share,
                struct gpu_choice *choice, struct error *error);
