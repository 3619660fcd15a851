/* Arrays that may be empty, and that double as they fill. */
#pragma once

#include "core/portable.h"

#include <stdlib.h>
#include <string.h>

#define NO_INDEX UINT32_MAX

/** Zeroed, and not NULL for an empty array. */
#define NEW_ARRAY(array, count) (((array) = calloc((size_t)(count) + 1, sizeof *(array))) != NULL)

/** Returns the array, moved or not. If memory runs out, *room stays below `wanted`. */
static inline void *grown(void *array, size_t *room, size_t wanted, size_t unit) {
    size_t larger = max_u64(max_u64(wanted, 2 * *room), 64);
    void *moved = reallocarray(array, larger, unit);
    if (moved)
        *room = larger;
    return moved ? moved : array;
}

/** True if `array`, of `room` elements, now has at least `wanted`. */
#define GROW(array, room, wanted)                                                               \
    ((wanted) <= (room) || ((array) = grown((void *)(array), &(room), wanted, sizeof *(array)), \
                            (array) && (wanted) <= (room)))

/** How many of `count` rising numbers are below `number`. There is at least one. O(log count). */
static inline uint32_t count_below(const uint32_t *numbers, size_t count, uint32_t number) {
    size_t low = 0;
    for (; count > 1; count -= count / 2)
        low += numbers[low + count / 2] < number ? count / 2 : 0;
    return (uint32_t)low + (numbers[low] < number);
}

/** The root of an element's tree in a union-find forest, where a root is its own parent. */
static inline uint32_t find_root(uint32_t *parents, uint32_t element) {
    for (; parents[element] != element; element = parents[element])
        parents[element] = parents[parents[element]];
    return element;
}
