/* The checkpoint of a search for a front: one file, on the master, with every island's state.
 * docs/formats.md gives the layout, which later versions must go on reading.
 *
 * The master asks for the states, and writes once all have come. Its messages keep their order, so
 * all states lie between the same two migrations. */
#pragma once

#include "pareto/island_run.h"

struct front_checkpoint {
    double next_note; /* when the island is to take down its state again */

    /* The master's. */
    struct word_list *states, *pieces; /* of each island: the last whole one, and the next */
    bool *awaited, is_gathering, has_news, has_failed;
    uint32_t migrations; /* before those states */
    double last_time, cost;
};

/** On the master: reads the file, if there is one, and never changes it. */
bool checkpoint_open(struct front_checkpoint *checkpoint, struct island_run *run,
                     struct error *error);
void checkpoint_close(struct front_checkpoint *checkpoint, const struct island_run *run);

/** Collective. Gives each island what was saved of it. */
bool checkpoint_hand_out(struct front_checkpoint *checkpoint, struct island_run *run,
                         struct error *error);

/** Asks for, sends or writes what is due. A failure costs only that save, with a warning. */
void checkpoint_attend(struct front_checkpoint *checkpoint, struct island_run *run);

/** At the end of the island's search. */
void checkpoint_send_state(struct front_checkpoint *checkpoint, struct island_run *run);

/** On the master, once the others have said goodbye. */
void checkpoint_finish(struct front_checkpoint *checkpoint, struct island_run *run);
