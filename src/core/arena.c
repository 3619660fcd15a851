#include "core/arena.h"

/* Where the arena keeps `block`, or a new place if that is NULL. NULL without memory. */
static void **place_of(struct arena *arena, const void *block) {
    for (size_t at = arena->count; block && at-- > 0;)
        if (arena->blocks[at] == block)
            return &arena->blocks[at];
    return GROW(arena->blocks, arena->room, arena->count + 1) ? &arena->blocks[arena->count++]
                                                              : NULL;
}

void *arena_new(struct arena *arena, size_t count, size_t unit) {
    void **place = place_of(arena, NULL);
    return place ? *place = calloc(count + 1, unit) : NULL;
}

void *arena_grown(struct arena *arena, void *array, size_t *room, size_t wanted, size_t unit) {
    void **place = place_of(arena, array);
    return place ? *place = grown(array, room, wanted, unit) : array;
}

void arena_free(struct arena *arena) {
    while (arena->count > 0)
        free(arena->blocks[--arena->count]);
    free(arena->blocks);
    *arena = (struct arena){0};
}
