/* The numbers of a caller's mochila_array. */
#pragma once

#include "core/decimal.h"
#include "core/error.h"

/** Checks its type, and that it has `size` entries. `what` names it. */
bool array_check(mochila_array array, size_t size, const char *what, struct error *error);

/** An entry as a file would have it, perhaps in `spare`: "NaN", "inf", "-inf", or its digits. */
const char *array_text(mochila_array array, size_t index, char spare[DECIMAL_TEXT_SIZE]);

/** 1 or -1 for an entry that stands for no high or no low limit, and otherwise 0. */
int array_infinity(mochila_array array, size_t index);

static inline mochila_array array_part(mochila_array array, size_t first, size_t size) {
    size_t unit = array.type == MOCHILA_FLOAT ? sizeof(float) : sizeof(int64_t);
    return (mochila_array){array.type, size, size ? (const char *)array.at + first * unit : NULL};
}

/* Most floats are whole or have a few places, like prices. These two scale those with no text. */

/** Raises `places` to what the entries need. False if one is no such number. */
bool array_needs_places(mochila_array array, int *places);

/** The entries times 10^places: the array's own numbers, or those that it writes to `spare`. NULL
 * if one has too many digits for that. */
const int64_t *array_scaled(mochila_array array, int places, int64_t *spare);
