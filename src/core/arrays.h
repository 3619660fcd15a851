/* Arrays that may be empty. */
#pragma once

#include "core/grow.h"

#include <string.h>

#define NO_INDEX UINT32_MAX

/** Zeroed, and not NULL for an empty array. */
#define NEW_ARRAY(array, count) (((array) = calloc((size_t)(count) + 1, sizeof *(array))) != NULL)

/** GROW for inner loops, and for counts that may be 0. */
#define RESERVE(array, room, count) \
    ((size_t)(count) <= (room) || GROW(array, room, (size_t)(count)))
