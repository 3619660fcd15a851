/* Arrays and hashes. */
#pragma once

#include "core/error.h"
#include "core/grow.h"

#include <stdlib.h>
#include <string.h>

#define SAN_NONE UINT32_MAX

/** Zeroed, and not NULL for an empty array. */
#define NEW_ARRAY(array, count) (((array) = calloc((size_t)(count) + 1, sizeof *(array))) != NULL)

/** GROW for inner loops, and for counts that may be 0. */
#define RESERVE(array, room, count) \
    ((size_t)(count) <= (room) || GROW(array, room, (size_t)(count)))

static inline uint64_t san_mix(uint64_t hash, uint64_t word) {
    uint128 product = (uint128)(hash ^ 0x9e3779b97f4a7c15U) * 0xd6e8feb86659fd93U;
    product = (uint128)((uint64_t)product ^ (uint64_t)(product >> 64) ^ word) * 0xa0761d6478bd642fU;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static inline uint64_t san_bits_of(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static inline int san_compare_u32(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}
