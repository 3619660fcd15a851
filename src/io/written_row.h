/* A rule or an objective whose numbers are still text. */
#pragma once

#include "core/portable.h"

/** The item of a term that stands alone. */
#define CONSTANT_TERM UINT32_MAX

/** A number is any text that decimal_scan reads. Messages give its line if it lies in
 * reading->source. */
struct term {
    const char *number;
    uint32_t item;
    bool negated;
};

/** low <= the sum of the terms <= high. The terms come in any order, and may repeat an item. */
struct written_row {
    const struct term *terms;
    size_t count;
    const char *low, *high; /* NULL for none */
    const char *range;      /* if set, the limit that is NULL lies this far from the other */
    /** What messages cite for a number outside the source: a place in it, or else a label such as
     * "--rule". */
    const char *origin;
};
