#include "session/losses.h"

#include <stdio.h>

void mark_lost_ranks(const struct comm *comm, struct rank_summary *ranks) {
    for (uint32_t rank = 0; rank < comm->size; rank++)
        ranks[rank].is_lost = comm_presence(comm, rank) != PRESENT;
}

static bool is_news(const struct comm *comm, uint32_t rank) {
    return comm_presence(comm, rank) != PRESENT &&
           network_first_mention(comm->network, rank_in_job(comm, rank));
}

void warn_of_lost_ranks(const struct comm *comm, const struct warnings *warnings) {
    for (uint32_t rank = 1; comm->rank == MASTER && rank < comm->size; rank++) {
        if (!is_news(comm, rank))
            continue;
        uint32_t more = 0;
        for (uint32_t other = rank + 1; other < comm->size; other++)
            more += comm_node_of(comm, other) == comm_node_of(comm, rank) && is_news(comm, other);
        char others[32] = "";
        if (more > 0)
            snprintf(others, sizeof others, " and %u more", more);
        warn_user(warnings, "lost rank %u%s on %s, which died or fell silent; the others went on",
                  rank_in_job(comm, rank), others, comm_host_of(comm, rank));
    }
}
