/* Numbers that are never negative, with a double's precision and a range without practical end. The
 * two ends of a queue of 5,000 differ by more than a double can hold. */
#pragma once

#include <math.h>
#include <stdint.h>

/** digits * 2^(256 * scale), with digits 0 or between 2^-256 and 2^256. */
struct wide_float {
    double digits;
    int32_t scale;
};

/** The digits are finite. */
static inline struct wide_float wide_of(double digits, int32_t scale) {
    for (; digits > 0x1p256; scale++)
        digits *= 0x1p-256;
    for (; digits < 0x1p-256 && digits > 0; scale--)
        digits *= 0x1p256;
    return (struct wide_float){digits, scale};
}

static inline struct wide_float wide_sum(struct wide_float a, struct wide_float b) {
    static const double steps[] = {1, 0x1p-256, 0x1p-512};
    if (a.digits == 0 || b.digits == 0)
        return a.digits == 0 ? b : a;
    struct wide_float high = a.scale >= b.scale ? a : b, low = a.scale >= b.scale ? b : a;
    int64_t gap = (int64_t)high.scale - low.scale;
    return gap > 2 ? high : wide_of(high.digits + low.digits * steps[gap], high.scale);
}

static inline struct wide_float wide_product(struct wide_float a, struct wide_float b) {
    return a.digits == 0 || b.digits == 0 ? (struct wide_float){0, 0}
                                          : wide_of(a.digits * b.digits, a.scale + b.scale);
}

static inline struct wide_float wide_quotient(struct wide_float a, struct wide_float b) {
    return a.digits == 0 ? (struct wide_float){0, 0}
                         : wide_of(a.digits / b.digits, a.scale - b.scale);
}

static inline double wide_value(struct wide_float a) {
    return ldexp(a.digits, 256 * (a.scale < -8 ? -8 : a.scale > 8 ? 8 : a.scale));
}
