/* The numbers of code that serves every simulator. A `real` is one of these:
 *
 *   a double             with REAL_IS_DOUBLE, beside MuJoCo
 *   a vector of floats   in a hot loop of the CPU, with an episode in each element
 *   a float              otherwise, as in a thread of a GPU
 *
 * The last two give the same bits, as they use only operations that IEEE 754 fixes. A comparison
 * gives a `truth`, which takes &, | and == 0 in every form. */
#pragma once

#include "core/portable.h"

#include <math.h>

#ifdef REAL_IS_DOUBLE
typedef double scalar;
#else
typedef float scalar;
#endif

#define R(constant) ((scalar)(constant))

#ifdef VARIANT
#ifdef __AVX2__
enum { ELEMENTS = 8 };
#else
enum { ELEMENTS = 4 };
#endif

typedef float real __attribute__((vector_size(4 * ELEMENTS)));
typedef int32_t truth __attribute__((vector_size(4 * ELEMENTS)));

#define ELEMENT(vector, i) (vector)[i]

SHARED_INLINE real choose(truth condition, real yes, real no) {
    return (real)((condition & (truth)yes) | (~condition & (truth)no));
}

SHARED_INLINE truth bits_if(truth condition, int32_t bits) {
    return condition & bits;
}

/** Whether any element has a bit set. */
SHARED_INLINE bool in_any(truth bits) {
    typedef int64_t pairs __attribute__((vector_size(4 * ELEMENTS)));
    int64_t all = 0;
    UNROLLED
    for (int i = 0; i < ELEMENTS / 2; i++)
        all |= ((pairs)bits)[i];
    return all != 0;
}

SHARED_INLINE real size_of(real x) {
    return (real)((truth)x & INT32_MAX);
}

SHARED_INLINE real square_root(real x) {
    for (int i = 0; i < ELEMENTS; i++)
        x[i] = sqrtf(x[i]);
    return x;
}

#else
enum { ELEMENTS = 1 };

typedef scalar real;
typedef int32_t truth;

#define ELEMENT(vector, i) (vector)

SHARED_INLINE real choose(truth condition, real yes, real no) {
    return condition ? yes : no;
}

SHARED_INLINE truth bits_if(truth condition, int32_t bits) {
    return condition ? bits : 0;
}

SHARED_INLINE bool in_any(truth bits) {
    return bits != 0;
}

SHARED_INLINE real size_of(real x) {
    return sizeof x == sizeof(float) ? fabsf((float)x) : (real)fabs((double)x);
}

SHARED_INLINE real square_root(real x) {
    return sizeof x == sizeof(float) ? sqrtf((float)x) : (real)sqrt((double)x);
}
#endif

/** In every element. */
SHARED_INLINE real as_real(scalar x) {
    real zero = {0};
    return x - zero;
}

SHARED_INLINE truth has_bits(truth bits, int32_t wanted) {
    return (bits & wanted) != 0;
}

SHARED_INLINE real clip(real x, scalar limit) {
    x = choose(x < -limit, as_real(-limit), x);
    return choose(x > limit, as_real(limit), x);
}

struct turn {
    real cos, sin;
};

#ifdef REAL_IS_DOUBLE
typedef float network_weight;

SHARED_INLINE struct turn turn_by(real angle) {
    return (struct turn){cos(angle), sin(angle)};
}

SHARED_INLINE real hyperbolic_tangent(real x) {
    return tanh(x);
}

#else
typedef real network_weight;

/* Pi is split so that the first product is exact. The polynomials are fitted to a half turn. */
SHARED_INLINE struct turn turn_by(real angle) {
    const float rounder = 0x1.8p23F;
    real halves = angle * 0.318309886F + rounder - rounder;
    real odd = halves - 2 * (halves * 0.5F + rounder - rounder), sign = 1 - 2 * size_of(odd);
    real x = angle - halves * 3.140625F - halves * 9.67653590e-4F, s = x * x, ss = s * s;
    real sine = (-0.166666567F + s * 8.33300836e-3F) + ss * (-1.98060608e-4F + s * 2.59896643e-6F);
    real cosine = (0.04166664F - s * 1.38883954e-3F) + ss * (2.47614951e-5F - s * 2.60705254e-7F);
    struct turn turn = {sign * ((1 - 0.5F * s) + ss * cosine), sign * (x + x * s * sine)};
    return turn;
}

/* A minimax quotient. Past 8.5 the function is 1 to within a float's last bit. */
SHARED_INLINE real hyperbolic_tangent(real x) {
    x = clip(x, 8.5F);
    real s = x * x;
    real above = 0.134158597F + s * (3.53707884e-3F + s * (2.1299389e-5F + s * 1.43330307e-8F));
    real below = 0.46749186F + s * (0.0260344922F + s * (3.35377285e-4F + s * 8.17189087e-7F));
    return x * (1 + s * above) / (1 + s * below);
}
#endif
