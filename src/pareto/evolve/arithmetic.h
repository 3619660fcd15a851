/* Arithmetic that gives the same bits on a CPU and a GPU. The libraries' functions do not, so these
 * are built from the operations that IEEE 754 fixes, and both compilers are told not to fuse. */
#pragma once

#include "core/hash.h"

#include <math.h>

/** An integer that rises with x. */
SHARED_INLINE uint32_t ordered(float x) {
    uint32_t bits = bits_of_float(x);
    return bits >> 31 ? ~bits : bits | 1U << 31;
}

SHARED_INLINE float unordered(uint32_t key) {
    return float_of_bits(key >> 31 ? key & ~(1U << 31) : ~key);
}

/** Sorts by a score that is not negative, then by index. */
SHARED_INLINE uint64_t scored(float score, uint32_t index) {
    return (uint64_t)bits_of_float(score) << 32 | index;
}

SHARED_INLINE float score_in(uint64_t pair) {
    return float_of_bits((uint32_t)(pair >> 32));
}

SHARED_INLINE float larger(float a, float b) {
    return a > b ? a : b;
}

SHARED_INLINE float clamp_unit(float x) {
#ifdef __CUDA_ARCH__
    return __saturatef(x);
#else
    x = x > 0 ? x : 0;
    return x < 1 ? x : 1;
#endif
}

/** Strictly between 0 and 1. */
SHARED_INLINE float unit_draw(uint32_t bits) {
    return ((float)(bits >> 9) + 0.5F) * 0x1p-23F;
}

/** For |x| below 2^22. */
SHARED_INLINE float nearest_whole(float x) {
    return x + 0x1.8p23F - 0x1.8p23F;
}

/** sin(pi x) for |x| up to 1/2. */
SHARED_INLINE float sine(float x) {
    float s = x * x;
    float tail = -0.599264529F + s * (0.0821458866F + s * -0.00737043095F);
    return x * (3.14159265F + s * (-5.16771278F + s * (2.55016404F + s * tail)));
}

/** (1 - cos(2 pi turns)) / 2, which in this form keeps its precision near an optimum. */
SHARED_INLINE float haversine(float turns) {
    float half = sine(turns - nearest_whole(turns));
    return half * half;
}

/** Of a normal number above 0. */
SHARED_INLINE float logarithm(float x) {
    const uint32_t root_half = 0x3F3504F3;
    uint32_t shifted = bits_of_float(x) + (0x3F800000 - root_half);
    float mantissa = float_of_bits((shifted & 0x7FFFFF) + root_half);
    float t = (mantissa - 1) / (mantissa + 1), s = t * t;
    float series = 2 + s * (2.0F / 3 + s * (2.0F / 5 + s * (2.0F / 7 + s * (2.0F / 9))));
    return (float)((int32_t)(shifted >> 23) - 127) * 0.693147181F + t * series;
}

/** With a mean of 0 and a deviation of 1 (Box and Muller, 1958). */
SHARED_INLINE float normal_draw(uint32_t bits, uint32_t other_bits) {
    return sqrtf(-2 * logarithm(unit_draw(bits))) * sine(unit_draw(other_bits) - 0.5F);
}

/** For x up to 80. What would underflow is held at e^-80. */
SHARED_INLINE float exponential(float x) {
    x = larger(x, -80);
    float twos = nearest_whole(x * 1.44269504F);
    float r = x - twos * 0.693359375F + twos * 2.12194440e-4F;
    float tail = 1.0F / 24 + r * (1.0F / 120 + r * (1.0F / 720));
    float series = 1 + r * (1 + r * (0.5F + r * (1.0F / 6 + r * tail)));
    return series * float_of_bits((uint32_t)((int32_t)twos + 127) << 23);
}

/** x^exponent for x from 0 to 1. */
SHARED_INLINE float power(float x, float exponent) {
    return x < 0x1p-126F ? 0 : exponential(exponent * logarithm(x));
}

/** Between unit vectors at most a right angle apart, given the square of their distance. */
SHARED_INLINE float angle_between(float chord_squared) {
    float s = chord_squared / 4, term = 1, sum = 1;
    UNROLLED
    for (int n = 1; n < 24; n += 2) {
        term *= s * ((float)(n * n) / (float)((n + 1) * (n + 2)));
        sum += term;
    }
    return sqrtf(chord_squared) * sum;
}
