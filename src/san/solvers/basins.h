/* A chain may have regions that it leaves very rarely: behind slow events, or behind a long climb
 * against the drift. Iterating moves almost no weight between them, and the residual does not show
 * it. So the regions are found, and the small chain between them is solved by itself. */
#pragma once

#include "san/solvers/iteration.h"

struct san_basins {
    uint32_t count;
    uint32_t *basin_of; /* each state */
    double *weights;    /* their probabilities under the current x */
    /* The chain between several basins. It omits moves out of states below the floor. */
    struct san_chain chain;
};

/** A peak is a state with a local maximum of flow, which is probability times exit rate. A basin is
 * a peak with the states that it feeds through frequent moves. False without memory. */
bool san_find_basins(const struct san_iteration *iteration, struct san_basins *basins,
                     struct arena *arena);
