/* The random numbers of a batch: with AVX2, those of several iterations at once. */
#pragma once

#include "methods/classic/window.h"

/** Word w of iteration i's block is the low half of words[w][i]. */
struct batch_blocks {
    uint64_t words[4][BATCH];
};

#ifdef __AVX2__
#include <immintrin.h>

/* A 32-bit word sits in the low half of a 64-bit lane, where the widening multiply wants it and
 * ignores what is above. Two vectors go side by side to hide that multiply's latency. */
enum { VECTOR_LANES = 4, VECTORS = 2, GROUP = VECTOR_LANES * VECTORS };

SHARED_INLINE __m256i splat(uint64_t word) {
    return _mm256_set1_epi64x((long long)word);
}

/* random_block for iterations first to first + GROUP - 1. */
SHARED_INLINE void group_blocks(uint64_t seed, uint64_t first, uint32_t stream, uint32_t block,
                                __m256i words[VECTORS][4]) {
    UNROLLED
    for (uint64_t v = 0; v < VECTORS; v++) {
        words[v][0] = splat(block);
        words[v][1] = splat(stream);
        words[v][2] =
            _mm256_add_epi64(splat(first + v * VECTOR_LANES), _mm256_setr_epi64x(0, 1, 2, 3));
        words[v][3] = _mm256_srli_epi64(words[v][2], 32);
    }
    UNROLLED
    for (uint32_t round = 0; round < PHILOX_ROUNDS; round++) {
        __m256i key0 = splat((uint32_t)seed + round * PHILOX_W32_0);
        __m256i key1 = splat((uint32_t)(seed >> 32) + round * PHILOX_W32_1);
        UNROLLED
        for (int v = 0; v < VECTORS; v++) {
            __m256i product0 = _mm256_mul_epu32(words[v][0], splat(PHILOX_M4x32_0));
            __m256i product1 = _mm256_mul_epu32(words[v][2], splat(PHILOX_M4x32_1));
            words[v][0] = _mm256_shuffle_epi32(product1, 0xb1) ^ words[v][1] ^ key0;
            words[v][1] = product1;
            words[v][2] = _mm256_shuffle_epi32(product0, 0xb1) ^ words[v][3] ^ key1;
            words[v][3] = product0;
        }
    }
}

SHARED_INLINE void batch_blocks(uint64_t seed, uint64_t first, uint32_t stream, uint32_t block,
                                struct batch_blocks *blocks) {
    for (size_t group = 0; group < BATCH; group += GROUP) {
        __m256i words[VECTORS][4];
        group_blocks(seed, first + group, stream, block, words);
        UNROLLED
        for (size_t i = 0; i < (size_t)VECTORS * 4; i++)
            _mm256_storeu_si256((__m256i *)&blocks->words[i % 4][group + i / 4 * VECTOR_LANES],
                                words[i / 4][i % 4]);
    }
}

/* walk_block for one vector. */
SHARED_INLINE __m256i walk_vector(__m256i *unseen, __m256i words[4], uint32_t slots,
                                  uint32_t steps) {
    __m256i repeats = _mm256_setzero_si256();
    UNROLLED
    for (uint32_t step = 0; step < SHORT_PICKS_PER_BLOCK; step++) {
        if (step < steps) {
            __m256i *fraction = &words[step / SHORT_PICKS_PER_WORD];
            *fraction = _mm256_mul_epu32(*fraction, splat(slots));
            __m256i slot = _mm256_sllv_epi64(splat(1), _mm256_srli_epi64(*fraction, 32));
            __m256i rest = _mm256_andnot_si256(slot, *unseen);
            repeats = repeats + repeats - _mm256_cmpeq_epi64(rest, *unseen);
            *unseen = rest;
        }
    }
    return repeats ^ splat((1U << steps) - 1);
}

/* A vector shift by a negative count, like one by 64 or more, gives 0. */
SHARED_INLINE __m256i shift_by(__m256i bits, int64_t left) {
    return _mm256_sllv_epi64(bits, splat((uint64_t)left)) |
           _mm256_srlv_epi64(bits, splat((uint64_t)-left));
}

/** walk_slots for iterations first to first + GROUP - 1. */
SHARED_INLINE void walk_group(const struct classic_plan *plan, uint64_t first,
                              struct slot_walk walks[GROUP]) {
    __m256i low[VECTORS] = {0}, high[VECTORS] = {0};
    __m256i unseen[VECTORS] = {splat(all_slots(plan)), splat(all_slots(plan))};
    uint32_t draws = plan->window.slot_draws, slots = plan->settings.rcl;
    for (uint32_t back = 0; back < draws;) {
        __m256i words[VECTORS][4];
        group_blocks(plan->settings.seed, first, STREAM_SLOTS, back / SHORT_PICKS_PER_BLOCK, words);
        uint32_t steps = min_u32(draws - back, SHORT_PICKS_PER_BLOCK);
        back += steps;
        UNROLLED
        for (int v = 0; v < VECTORS; v++) {
            __m256i found = steps == SHORT_PICKS_PER_BLOCK
                                ? walk_vector(&unseen[v], words[v], slots, SHORT_PICKS_PER_BLOCK)
                                : walk_vector(&unseen[v], words[v], slots, steps);
            low[v] |= shift_by(found, (int64_t)plan->window.depth - back);
            high[v] |= shift_by(found, (int64_t)plan->window.depth - back - 64);
        }
        if (_mm256_testz_si256(unseen[0] | unseen[1], unseen[0] | unseen[1]))
            break;
    }
    UNROLLED
    for (int i = 0; i < GROUP; i++) {
        int v = i / VECTOR_LANES, lane = i % VECTOR_LANES;
        walks[i] = (struct slot_walk){{(uint64_t)low[v][lane], (uint64_t)high[v][lane]},
                                      (uint32_t)unseen[v][lane]};
    }
}

#else

enum { GROUP = 1 };

SHARED_INLINE void batch_blocks(uint64_t seed, uint64_t first, uint32_t stream, uint32_t block,
                                struct batch_blocks *blocks) {
    for (size_t i = 0; i < BATCH; i++) {
        philox4x32_ctr_t words = random_block(seed, first + i, stream, block);
        for (size_t word = 0; word < 4; word++)
            blocks->words[word][i] = words.v[word];
    }
}

SHARED_INLINE void walk_group(const struct classic_plan *plan, uint64_t first,
                              struct slot_walk walks[GROUP]) {
    walks[0] = walk_slots(plan, first);
}

#endif
