#include "io/float_noise.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SHORT_DIGITS = 12,
    SHORTEST_PRINT = 16, /* digits that a double with noise takes at least, */
    LONGEST_PRINT = 17,  /* and at most, */
    NUMPY_PRINT = 19,    /* unless it is padded, as by numpy.savetxt */
    TOLERANCE_BITS = 50, /* four to eight of a double's last places */
};

/* Whether the nearest double has these very digits, as a true long number hardly ever does. */
static bool is_printed_double(uint64_t digits, int count, int exponent) {
    char written[48], printed[48];
    snprintf(written, sizeof written, "%" PRIu64 "e%d", digits, exponent);
    snprintf(printed, sizeof printed, "%.*e", count - 1, strtod(written, NULL));
    const char *fraction = printed + 1 + strcspn(printed + 1, "0123456789"); /* in any locale */
    return *printed == *written && strncmp(fraction, written + 1, (size_t)count - 1) == 0;
}

bool drop_noise_of_fraction(struct decimal *number) {
    if (number->cut || number->digits > UINT64_MAX)
        return false;
    uint64_t digits = (uint64_t)number->digits, unit = 1;
    int count = SHORT_DIGITS;
    for (uint64_t rest = digits / 1000000000000U; rest > 0; rest /= 10, count++)
        unit *= 10;
    if (count < SHORTEST_PRINT || count > NUMPY_PRINT)
        return false;
    uint64_t nearest = (digits + unit / 2) / unit * unit;
    if (max_u64(nearest, digits) - min_u64(nearest, digits) > digits >> TOLERANCE_BITS ||
        (count > LONGEST_PRINT && !is_printed_double(digits, count, number->exponent)))
        return false;
    for (; number->exponent < 0 && nearest % 10 == 0; number->exponent++)
        nearest /= 10;
    number->digits = nearest;
    return true;
}

/* The denominators that are tried divide 5040, which is 63 x 80. */
bool is_cut_fraction(const struct decimal *number) {
    enum { FEWEST_PLACES = 11, MOST_PLACES = 20, DENOMINATOR = 5040, ENDLESS_FACTOR = 63 };
    int places = decimal_places(number);
    if (places < FEWEST_PLACES || places > MOST_PLACES || number->digits > UINT64_MAX)
        return false;
    uint128 one = 1;
    for (int place = 0; place < places; place++)
        one *= 10;
    uint128 product = number->digits * DENOMINATOR;
    uint128 tolerance = DENOMINATOR + (product >> TOLERANCE_BITS);
    uint128 numerator = (product + tolerance) / one;
    return numerator % ENDLESS_FACTOR != 0 && (product + tolerance) % one <= 2 * tolerance &&
           tolerance < one >> 20; /* or else it may be chance */
}
