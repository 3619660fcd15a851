/* Random numbers as a pure function of position, never of a rank or a thread. */
#pragma once

#include "core/portable.h"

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
