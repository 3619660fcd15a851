/* The islands' fronts, on their way to the master at the end of a run. */
#pragma once

#include "pareto/island_run.h"

/** Only the master's has arrays. */
struct exchange {
    struct rank_summary *ranks;
    struct front_progress *endings; /* of each rank */
};

/** Collective. Appends the other ranks' fronts to the master's, in the order of the ranks, and
 * fills in its `ranks` and `endings`. Those that the session has abandoned are left out. */
bool exchange_finish(struct exchange *exchange, struct island_run *run, struct front *front,
                     const struct front_progress *ending, struct error *error);

/** On the master, afterwards. The front is complete if the islands' proofs join up. */
enum pareto_stop exchange_stop(const struct exchange *exchange, uint32_t ranks);
