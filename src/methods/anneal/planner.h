/* Makes the plan, on the master. */
#pragma once

#include "methods/anneal/plan.h"
#include "methods/lp/relaxed.h"

/** The rough time of one stage on a processor core. */
#define STAGE_SECONDS 4e-6

struct anneal_planner {
    struct anneal_plan *plan;
    uint32_t members[MAX_CORES][MAX_CORE_ITEMS]; /* each core's items in the matrix, from 1 */
};

/** It starts from a `planner` of all zeros, whose plan the caller frees either way. If the brake
 * acts, the plan is unfinished. */
bool anneal_prepare(struct anneal_planner *planner, const struct relaxed *relaxed, uint64_t seed,
                    uint32_t stages, struct brake brake, struct error *error);
