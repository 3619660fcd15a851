/* Bit counting and selection, with the best instruction of each target. */
#pragma once

#include "core/portable.h"

#ifdef USE_PDEP
#include <immintrin.h>
#endif

SHARED_INLINE uint32_t count_bits(uint64_t word) {
#ifdef __CUDA_ARCH__
    return (uint32_t)__popcll(word);
#else
    return (uint32_t)__builtin_popcountll(word);
#endif
}

/** Position of the lowest set bit; `word` is not 0. */
SHARED_INLINE uint32_t lowest_bit(uint64_t word) {
#ifdef __CUDA_ARCH__
    return (uint32_t)__ffsll((long long)word) - 1;
#else
    return (uint32_t)__builtin_ctzll(word);
#endif
}

/** Position of the highest set bit; `word` is not 0. */
SHARED_INLINE uint32_t highest_bit(uint64_t word) {
#ifdef __CUDA_ARCH__
    return 63 - (uint32_t)__clzll((long long)word);
#else
    return 63 - (uint32_t)__builtin_clzll(word);
#endif
}

/** Position of the set bit that has `rank` set bits below it; it must exist. */
SHARED_INLINE uint32_t nth_bit(uint64_t word, uint32_t rank) {
#ifdef USE_PDEP
    return lowest_bit(_pdep_u64((uint64_t)1 << rank, word));
#else
    uint32_t below = count_bits((uint32_t)word);
    uint32_t position = rank >= below ? 32 : 0;
    uint32_t part = (uint32_t)(word >> position);
    rank -= rank >= below ? below : 0;
    UNROLLED
    for (uint32_t half = 16; half > 0; half /= 2) {
        below = count_bits(part & ((1U << half) - 1));
        uint32_t upper = 0U - (rank >= below);
        rank -= below & upper;
        part >>= half & upper;
        position += half & upper;
    }
    return position;
#endif
}

SHARED_INLINE uint64_t multiply_high(uint64_t a, uint64_t b) {
#ifdef __CUDA_ARCH__
    return __umul64hi(a, b);
#else
    return (uint64_t)((uint128)a * b >> 64);
#endif
}

/** condition ? a : b, where a CPU must not branch because the condition is a coin toss. */
SHARED_INLINE uint64_t select_word(bool condition, uint64_t a, uint64_t b) {
#ifdef __CUDA_ARCH__
    return condition ? a : b;
#else
    return b ^ ((a ^ b) & (0 - (uint64_t)condition));
#endif
}
