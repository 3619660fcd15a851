/* Exact decimal numbers: text to scaled 64-bit integers and back, with no floating point. */
#pragma once

#include "core/portable.h"

enum { DECIMAL_MAX_PLACES = 60, DECIMAL_TEXT_SIZE = DECIMAL_MAX_PLACES + 24 };

/** digits x 10^exponent, with no trailing zero among the decimal places. */
struct decimal {
    uint128 digits;
    int exponent;
    bool negative;
    bool cut; /* the text had more significant digits than `digits` holds */
};

enum rounding { ROUND_NEAREST, ROUND_UP, ROUND_DOWN };

/** Reads [sign] digits [. digits] [e [sign] digits] from the start of `text`. Returns where the
 * number ends, or NULL if there is none. */
const char *decimal_scan(const char *text, struct decimal *number);

/** True if all of `text` is one number. */
bool decimal_parse(const char *text, struct decimal *number);

/** As decimal_scan, to the nearest double, whose size must be under 1e100. */
const char *scan_real(const char *text, double *number);

/** Decimal places needed to hold the number exactly; INT_MAX if it was cut. */
int decimal_places(const struct decimal *number);

/** number x 10^places as an integer. False if that passes 63 bits. A half rounds away from 0. */
bool decimal_scale(const struct decimal *number, int places, enum rounding rounding,
                   int64_t *scaled);

/** Writes scaled / 10^places in its shortest plain form and returns `text`. */
char *decimal_format(int64_t scaled, int places, char text[DECIMAL_TEXT_SIZE]);
