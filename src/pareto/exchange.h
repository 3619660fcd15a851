/* All that islands say to each other: that the run must stop, and at its end their fronts. */
#pragma once

#include "pareto/pareto.h"

/** Of a halt. It only rises. */
enum haste { NO_HALT, HALT_FOR_FAILURE, HALT_FOR_SIGNAL, HALT_BEFORE_KILL };

struct exchange {
    struct comm *comm;
    const struct interruption *interruption;
    bool may_abandon;
    enum haste halt;
    atomic_bool stopping; /* for the team's threads: there is a halt, or a signal */
    double last_attended;
    bool released;
    double give_up_at; /* once the job is being killed, and ranks may be dead */
    /* On the master. */
    struct message *first_piece, *last_piece;
    struct rank_summary *ranks;
    uint32_t finished;
};

/** Reads what has arrived, and passes on this rank's signals. Never blocks. */
void exchange_attend(struct exchange *exchange);

/** Stops every island, after a failure of this one. */
void exchange_halt(struct exchange *exchange);

/** Collective. Appends the other ranks' fronts to the master's, in the order of the ranks, and
 * fills in its `ranks`. With `may_abandon`, those that do not answer soon after a signal are left
 * out. */
bool exchange_finish(struct exchange *exchange, struct front *front,
                     const struct rank_summary *summary, struct error *error);
