/* How many decimal places the numbers of a row need. */
#pragma once

#include "core/decimal.h"

/** Rounding to fewer places than this would change an instance too much to do unasked. */
enum { FEWEST_AUTOMATIC_PLACES = 6 };

struct precision {
    int places;       /* the most that any cell needs */
    const char *cell; /* one that needs them */
};

struct digits {
    struct precision written, without_noise;
    size_t noisy_count;
    const char *first_noisy;
};

/** `cell` is the number's text. A whole number need not be noted. */
void note_digits(struct digits *digits, const char *cell, const struct decimal *number);

static inline struct precision places_needed(const struct digits *digits, bool drops_noise) {
    return drops_noise ? digits->without_noise : digits->written;
}
