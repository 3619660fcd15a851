/* Telling the user which ranks have died or fallen silent. Only the master knows. */
#pragma once

#include "session/session.h"

/** `ranks` has an entry for each. */
void mark_lost_ranks(const struct comm *comm, struct rank_summary *ranks);

/** A warning for each host, of the ranks that no earlier one has named. */
void warn_of_lost_ranks(const struct comm *comm, const struct warnings *warnings);
