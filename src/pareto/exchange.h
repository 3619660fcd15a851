/* The islands' fronts, on their way to the master at the end of a run. */
#pragma once

#include "pareto/search.h"
#include "session/session.h"

/** Only the master's has anything in it. */
struct exchange {
    double deadline; /* by which all islands stop */
    double patience; /* with an island that is past it, or has no thread for heartbeats */
    struct message_queue pieces;
    struct rank_summary *ranks;
    struct front_progress *endings; /* of each island */
};

/** The session's pump handles its messages with this. */
void exchange_handle(void *context, struct message *message);

/** Collective. Appends the other ranks' fronts to the master's, in the order of the ranks, and
 * fills in its `ranks` and `endings`. Those that the session has abandoned are left out. */
bool exchange_finish(struct exchange *exchange, struct session *session, struct front *front,
                     const struct front_progress *ending, struct error *error);

/** On the master, afterwards. The front is complete if the islands' proofs join up. */
enum pareto_stop exchange_stop(const struct exchange *exchange, uint32_t ranks);
