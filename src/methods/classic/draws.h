/* Which random bits each choice of an iteration uses. Changing this changes every seed's result,
 * and so the method's revision. */
#pragma once

#include "core/bits.h"
#include "core/random.h"
#include "methods/classic/plan.h"

enum classic_stream {
    STREAM_SLOTS,   /* the steps that choose a slot, numbered from the last one back */
    STREAM_PICKS,   /* the later steps, in order */
    STREAM_ROULETTE /* 64 bits for each drop */
};

enum { SHORT_PICKS_PER_WORD = 4, SHORT_PICKS_PER_BLOCK = 16 };

/** Reads one stream from its start. */
struct draws {
    philox4x32_ctr_t block; /* v[0] is the word in use */
    uint64_t iteration;
    uint32_t stream, drawn;
};

SHARED_INLINE struct draws open_draws(uint64_t iteration, enum classic_stream stream) {
    struct draws draws = {{{0, 0, 0, 0}}, iteration, (uint32_t)stream, 0};
    return draws;
}

/* Shifting, where an index would do, keeps the block in a GPU's registers. */
SHARED_INLINE void advance_word(struct draws *draws, uint64_t seed, uint32_t word) {
    if (word % 4 == 0) {
        draws->block = random_block(seed, draws->iteration, draws->stream, word / 4);
    } else {
        draws->block.v[0] = draws->block.v[1];
        draws->block.v[1] = draws->block.v[2];
        draws->block.v[2] = draws->block.v[3];
    }
}

/** Uniform on 0..count-1. */
SHARED_INLINE uint32_t draw_pick(struct draws *draws, const struct classic_settings *settings,
                                 uint32_t count) {
    uint32_t drawn = draws->drawn++;
    if (settings->rcl == 0 || settings->rcl > LONGEST_SHORT_LIST)
        advance_word(draws, settings->seed, drawn);
    else if (drawn % SHORT_PICKS_PER_WORD == 0)
        advance_word(draws, settings->seed, drawn / SHORT_PICKS_PER_WORD);
    return take_digit(&draws->block.v[0], count);
}

/** The ball of the next drop, uniform on 0..slices-1. */
SHARED_INLINE uint64_t draw_ball(struct draws *draws, uint64_t seed, uint64_t slices) {
    uint32_t drawn = draws->drawn++;
    if (drawn % 2 == 0)
        draws->block = random_block(seed, draws->iteration, draws->stream, drawn / 2);
    uint64_t low = drawn % 2 ? draws->block.v[2] : draws->block.v[0];
    uint64_t high = drawn % 2 ? draws->block.v[3] : draws->block.v[1];
    return multiply_high(high << 32 | low, slices);
}
