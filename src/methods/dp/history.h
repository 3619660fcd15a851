/* Finds the flips that made a state, with no bookkeeping in the states themselves. The list is
 * copied every few steps; between two copies, every combination of the flips is tried. */
#pragma once

#include "methods/dp/state_list.h"

struct flip {
    struct state change;
    uint32_t id;
    bool is_copied;      /* the list before this flip */
    size_t first, count; /* of that copy, in the archive */
};

struct history {
    struct state_list archive;
    struct flip *flips;
    uint32_t count, room;
    uint32_t next_copy; /* the flip before which the list is to be copied */
};

/** Call history_close either way. */
bool history_open(struct dp_context *dp, struct history *history);

/** Notes a flip that is about to extend `list`. False if memory runs out. */
bool history_add(struct dp_context *dp, struct history *history, struct state_list *list,
                 struct state change, uint32_t id);

/** Toggles in `taken` the id of each flip that led to `state`, which was in the list after
 * `flips` of them. False if the brake acts, or a checkpoint had false states. */
bool history_trace(struct dp_context *dp, const struct history *history, uint32_t flips,
                   struct state state, bool *taken);

void history_close(struct dp_context *dp, struct history *history);
