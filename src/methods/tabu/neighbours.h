/* The hot loop on a CPU: for each item that is out, the best one to drop for it. */
#pragma once

#include "methods/tabu/rules.h"

#include <stdlib.h>
#include <string.h>

enum { GROUP_ROWS = 8, MOST_GROUPS = POOL_ROWS / GROUP_ROWS };

/** Bytes of eight rows make a word. Rows past the last hold 0. */
struct neighbourhood {
    _Alignas(32) uint64_t adds[MOST_GROUPS][SIDE];
    _Alignas(32) int32_t keys[SIDE];       /* out: the least of drop_keys + differences, per add */
    _Alignas(32) int32_t remainders[SIDE]; /* out: the add's own part of twice the overload */
    uint64_t drops[SIDE * MOST_GROUPS];    /* each slot's words together */
    int32_t drop_keys[SIDE];
    uint64_t over[MOST_GROUPS], under[MOST_GROUPS]; /* the excess, by its sign */
    int32_t total_over;
};

#ifdef __AVX2__
#include <immintrin.h>

SHARED_INLINE __m256i splat(uint64_t word) {
    return _mm256_set1_epi64x((long long)word);
}

/* Two vectors of four sums become eight 32-bit lanes, in the order 0 4 1 5 2 6 3 7. */
SHARED_INLINE __m256i interleave(__m256i first, __m256i second, int shift) {
    return _mm256_slli_epi64(first, shift) | _mm256_slli_epi64(second, shift + 32);
}

SHARED_INLINE void store_in_order(int32_t *to, __m256i interleaved) {
    __m256i order = _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7);
    _mm256_store_si256((__m256i *)to, _mm256_permutevar8x32_epi32(interleaved, order));
}

SHARED_INLINE void scan_eight(struct neighbourhood *hood, uint32_t groups, uint32_t first,
                              uint32_t drops) {
    __m256i loads[2][MOST_GROUPS], remainders[2], zero = _mm256_setzero_si256();
    UNROLLED
    for (uint32_t half = 0; half < 2; half++) {
        __m256i unclamped = splat((uint64_t)hood->total_over), clamped = zero;
        for (uint32_t group = 0; group < groups; group++) {
            __m256i load = _mm256_load_si256((__m256i *)&hood->adds[group][first + 4 * half]);
            load = _mm256_subs_epu8(load, splat(hood->under[group]));
            unclamped += _mm256_sad_epu8(load, zero);
            loads[half][group] = _mm256_adds_epu8(load, splat(hood->over[group]));
            clamped += _mm256_sad_epu8(loads[half][group], zero);
        }
        remainders[half] = unclamped + unclamped - clamped;
    }
    store_in_order(&hood->remainders[first], interleave(remainders[0], remainders[1], 0));
    __m256i least = _mm256_set1_epi32(NO_KEY);
#pragma GCC unroll 2
    for (size_t drop = 0; drop < drops; drop++) {
        __m256i sums[2] = {zero, zero};
        UNROLLED
        for (uint32_t group = 0; group < groups; group++) {
            __m256i dropped = splat(hood->drops[drop * groups + group]);
            sums[0] += _mm256_sad_epu8(loads[0][group], dropped);
            sums[1] += _mm256_sad_epu8(loads[1][group], dropped);
        }
        __m256i keys = interleave(sums[0], sums[1], __builtin_ctz(DIFFERENCE_KEY));
        least = _mm256_min_epi32(least,
                                 _mm256_add_epi32(keys, _mm256_set1_epi32(hood->drop_keys[drop])));
    }
    store_in_order(&hood->keys[first], least);
}

SHARED_INLINE void scan_neighbours(struct neighbourhood *hood, uint32_t groups, uint32_t adds,
                                   uint32_t drops) {
    for (uint32_t first = 0; first < adds; first += 8)
        scan_eight(hood, groups, first, drops);
}

#else

SHARED_INLINE void scan_neighbours(struct neighbourhood *hood, uint32_t groups, uint32_t adds,
                                   uint32_t drops) {
    const uint8_t *over = (const uint8_t *)hood->over, *under = (const uint8_t *)hood->under;
    size_t rows = (size_t)groups * GROUP_ROWS;
    for (uint32_t add = 0; add < adds; add++) {
        uint8_t loads[POOL_ROWS];
        int32_t remainder = 0, least = NO_KEY;
        for (size_t group = 0; group < groups; group++)
            memcpy(loads + group * GROUP_ROWS, &hood->adds[group][add], GROUP_ROWS);
        for (size_t row = 0; row < rows; row++) {
            int32_t load = (loads[row] > under[row] ? loads[row] - under[row] : 0) + over[row];
            loads[row] = (uint8_t)(load < 255 ? load : 255);
            remainder += 2 * load - loads[row];
        }
        for (size_t drop = 0; drop < drops; drop++) {
            const uint8_t *dropped = (const uint8_t *)&hood->drops[drop * groups];
            int32_t sum = 0;
            for (size_t row = 0; row < rows; row++) /* compilers know this form, and vectorise it */
                sum += abs(loads[row] - dropped[row]);
            int32_t key = sum * DIFFERENCE_KEY + hood->drop_keys[drop];
            least = key < least ? key : least;
        }
        hood->keys[add] = least;
        hood->remainders[add] = remainder;
    }
}

#endif
