/* Random numbers as a pure function of position, never of a rank or a thread. */
#pragma once

#include "core/hash.h"

#include <Random123/philox.h>

enum { PHILOX_ROUNDS = 7 };

/** Block number `block` (128 bits) of one of an iteration's independent streams. */
SHARED_INLINE philox4x32_ctr_t random_block(uint64_t seed, uint64_t iteration, uint32_t stream,
                                            uint32_t block) {
    philox4x32_ctr_t position = {{block, stream, (uint32_t)iteration, (uint32_t)(iteration >> 32)}};
    philox4x32_key_t key = {{(uint32_t)seed, (uint32_t)(seed >> 32)}};
    return philox4x32_R(PHILOX_ROUNDS, position, key);
}

/** Reads `fraction` as a number in [0, 1), returns its first digit in base `count` and leaves
 * the digits that follow. */
SHARED_INLINE uint32_t take_digit(uint32_t *fraction, uint32_t count) {
    uint64_t product = (uint64_t)*fraction * count;
    *fraction = (uint32_t)product;
    return (uint32_t)(product >> 32);
}

/** Random numbers that depend on the seed and the iteration alone. */
struct generator {
    uint64_t key, drawn;
};

SHARED_INLINE struct generator generator_for(uint64_t seed, uint64_t iteration) {
    philox4x32_ctr_t block = random_block(seed, iteration, 0, 0);
    struct generator generator = {(uint64_t)block.v[0] << 32 | block.v[1], 0};
    return generator;
}

/* The counter must pass through both of the hash's rounds, or consecutive words would be alike. */
SHARED_INLINE uint64_t draw_word(struct generator *generator) {
    return hash_mix(generator->key + generator->drawn++, 0);
}

SHARED_INLINE uint32_t draw_below(struct generator *generator, size_t count) {
    return (uint32_t)((draw_word(generator) >> 32) * count >> 32);
}

/** Above 0 and below 1. */
SHARED_INLINE double fraction_of(uint64_t word) {
    return ((double)(int64_t)(word >> 12) + 0.5) * 0x1p-52;
}

SHARED_INLINE double draw_fraction(struct generator *generator) {
    return fraction_of(draw_word(generator));
}
