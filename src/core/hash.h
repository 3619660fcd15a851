#pragma once

#include "core/portable.h"

#include <string.h>

/** Adds a word to a hash. A study's cluster.san stores one, so the function must not change. */
SHARED_INLINE uint64_t hash_mix(uint64_t hash, uint64_t word) {
    uint128 product = (uint128)(hash ^ 0x9e3779b97f4a7c15U) * 0xd6e8feb86659fd93U;
    product = (uint128)((uint64_t)product ^ (uint64_t)(product >> 64) ^ word) * 0xa0761d6478bd642fU;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

SHARED_INLINE float float_of_bits(uint32_t bits) {
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

SHARED_INLINE uint32_t bits_of_float(float number) {
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static inline double double_of_bits(uint64_t bits) {
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static inline uint64_t bits_of_double(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}
