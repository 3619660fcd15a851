/* Arrays that double as they fill. */
#pragma once

#include "core/portable.h"

#include <stdlib.h>

/** Returns the array, moved or not. If memory runs out, *room stays below `wanted`. */
static inline void *grown(void *array, size_t *room, size_t wanted, size_t unit) {
    size_t larger = max_u64(max_u64(wanted, 2 * *room), 64);
    void *moved = wanted <= *room ? NULL : reallocarray(array, larger, unit);
    if (moved)
        *room = larger;
    return moved ? moved : array;
}

/** True if `array`, of `room` elements, now has at least `wanted`. */
#define GROW(array, room, wanted)                                          \
    ((array) = grown((void *)(array), &(room), (wanted), sizeof *(array)), \
     (array) && (room) >= (wanted))
