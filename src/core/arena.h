/* Arrays that are freed together. Each is a block of its own, so sanitisers see its bounds. */
#pragma once

#include "core/arrays.h"

/** All zeros is an empty one. One thread at a time may use it. */
struct arena {
    void **blocks;
    size_t count, room;
};

void *arena_new(struct arena *arena, size_t count, size_t unit);
void *arena_grown(struct arena *arena, void *array, size_t *room, size_t wanted, size_t unit);
void arena_free(struct arena *arena);

/** As NEW_ARRAY and GROW, for an array that the arena owns. */
#define NEW_IN(arena, array, count) (((array) = arena_new(arena, count, sizeof *(array))) != NULL)
#define GROW_IN(arena, array, room, wanted)                                                        \
    ((wanted) <= (room) || ((array) = arena_grown(arena, array, &(room), wanted, sizeof *(array)), \
                            (array) && (wanted) <= (room)))
