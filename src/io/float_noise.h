/* What binary floating point leaves on a script's numbers, as in 110.00000000000001.
 * docs/formats.md gives the rule. Stored hashes depend on it. */
#pragma once

#include "core/decimal.h"

/** Fewer places may well be money, however large the amount. */
enum { FEWEST_NOISY_PLACES = 5 };

bool drop_noise_of_fraction(struct decimal *number);

/** Whether the number looks like a simple fraction, such as 1/3, whose digits were cut off. */
bool is_cut_fraction(const struct decimal *number);

/** Replaces a noisy number by the short decimal that it stands for, and says whether it did. */
static inline bool drop_float_noise(struct decimal *number) {
    return number->exponent <= -FEWEST_NOISY_PLACES && drop_noise_of_fraction(number);
}
