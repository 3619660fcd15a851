/* Finds the flips that made a state, with no bookkeeping in the states themselves. The list is
 * copied every few steps; between two copies, every combination of the flips is tried. */
#pragma once

#include "methods/dp/state_list.h"

struct flip {
    struct state change;
    uint32_t id;
    struct state *before; /* the list before this flip, or NULL if it was not kept */
    size_t count;
};

struct history {
    struct flip *flips;
    uint32_t count, room;
    uint32_t next_copy; /* the flip before which the list is to be copied */
};

/** Notes a flip that is about to extend `list`. False if memory runs out. */
bool history_add(struct dp_context *dp, struct history *history, struct state_list *list,
                 struct state change, uint32_t id);

/** Toggles in `taken` the id of each flip that led to `state`, which was in the list after
 * `flips` of them. False only if the brake acts. */
bool history_trace(const struct history *history, uint32_t flips, struct state state,
                   struct brake brake, bool *taken);

void history_close(struct dp_context *dp, struct history *history);
