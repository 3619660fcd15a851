/* Judges every pair of a move of the first side and a move of the second. With the excess E of a
 * row, what the first adds A, and what the second takes away T, all in steps, a pair's overload is
 * the sum over the rows of max(0, E + A - T). */
#pragma once

#include "methods/swap/core.h"

/** A pair's rank is its moves' merits less so much for each step of overload. Its lowest bits hold
 * its first slot. */
enum { STEP_COST = 16, MOST_MERIT_OF_MOVE = 1 << 22 };

/** A lane's part of a vector of second slots, and how many first slots it takes at once. */
enum { OWN_SLOTS = VECTOR_WIDTH / LANES, FIRST_SLOTS = LANES > 1 ? 32 : 4 };

#ifdef __CUDA_ARCH__
/* A word holds two first slots, whose sums never carry. */
SHARED_INLINE void sum_overloads(const struct swap_core *core, uint32_t first, uint32_t second,
                                 uint16_t overloads[FIRST_SLOTS][OWN_SLOTS]) {
    uint32_t sums[FIRST_SLOTS / 2] = {0};
#pragma unroll 2
    for (uint32_t row = 0; row < core->rows; row++) {
        const int16_t *steps = core->scratch.steps + row * STEPS_PER_ROW;
        uint32_t rest = (uint32_t)(core->scratch.excess_steps[row] - steps[second]);
        rest = __byte_perm(rest, 0, 0x1010);
        UNROLLED
        for (uint32_t word = 0; word < FIRST_SLOTS / 2; word += 4) {
            uint4 added = *(const uint4 *)(steps + first + 2 * word);
            sums[word] += __viaddmax_s16x2(added.x, rest, 0);
            sums[word + 1] += __viaddmax_s16x2(added.y, rest, 0);
            sums[word + 2] += __viaddmax_s16x2(added.z, rest, 0);
            sums[word + 3] += __viaddmax_s16x2(added.w, rest, 0);
        }
    }
    UNROLLED
    for (uint32_t slot = 0; slot < FIRST_SLOTS; slot++)
        overloads[slot][0] = (uint16_t)(sums[slot / 2] >> slot % 2 * 16);
}
#else
/* As max(E + A, T) - T, which leaves one instruction less in the inner loop. */
SHARED_INLINE void sum_overloads(const struct swap_core *core, uint32_t first, uint32_t second,
                                 uint16_t overloads[FIRST_SLOTS][OWN_SLOTS]) {
    uint16_t sums[FIRST_SLOTS][OWN_SLOTS] = {{0}}, taken_away[OWN_SLOTS] = {0};
    for (size_t row = 0; row < core->rows; row++) {
        const int16_t *steps = core->scratch.steps + row * STEPS_PER_ROW;
        int16_t loads[FIRST_SLOTS];
        UNROLLED
        for (size_t slot = 0; slot < FIRST_SLOTS; slot++)
            loads[slot] = (int16_t)(core->scratch.excess_steps[row] + steps[first + slot]);
        for (size_t own = 0; own < OWN_SLOTS; own++) {
            int16_t taken = steps[second + own];
            taken_away[own] += (uint16_t)taken;
            UNROLLED
            for (size_t slot = 0; slot < FIRST_SLOTS; slot++)
                sums[slot][own] =
                    (uint16_t)(sums[slot][own] + (loads[slot] > taken ? loads[slot] : taken));
        }
    }
    for (size_t slot = 0; slot < FIRST_SLOTS; slot++)
        for (size_t own = 0; own < OWN_SLOTS; own++)
            overloads[slot][own] = sums[slot][own] - taken_away[own];
}
#endif

/** For each second slot of a vector, the rank of its best partner. */
SHARED_INLINE void find_partners(const struct swap_core *core, uint32_t second,
                                 int32_t partners[OWN_SLOTS]) {
    const uint16_t *__restrict__ decisions = core->scratch.decisions;
    for (size_t own = 0; own < OWN_SLOTS; own++)
        partners[own] = NO_RANK;
    for (uint32_t first = 0; first < core->slots[0]; first += FIRST_SLOTS) {
        uint16_t overloads[FIRST_SLOTS][OWN_SLOTS];
        sum_overloads(core, first, second, overloads);
        UNROLLED
        for (uint32_t slot = 0; slot < FIRST_SLOTS; slot++) {
            int32_t merit = core->scratch.merits[first + slot];
            uint16_t decision = decisions[first + slot];
            for (size_t own = 0; own < OWN_SLOTS; own++) {
                uint16_t overload =
                    decisions[second + own] == decision ? UINT16_MAX : overloads[slot][own];
                partners[own] = max_i32(partners[own], merit - overload * (STEP_COST * SIDE_SLOTS));
            }
        }
    }
}

/** As far as the steps can tell. They are rounded, so it allows one more. */
SHARED_INLINE bool seems_to_fit(const struct swap_core *core, uint32_t first, uint32_t second) {
    for (size_t row = 0; row < core->rows; row++) {
        const int16_t *steps = core->scratch.steps + row * STEPS_PER_ROW;
        if (core->scratch.excess_steps[row] + steps[first] - steps[second] > core->margin + 1)
            return false;
    }
    return true;
}
