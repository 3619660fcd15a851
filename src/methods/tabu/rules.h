/* The arithmetic of a trajectory, which every back end must share to the bit.
 *
 * With the excess E of a row and the weights A and D of the items added and dropped, all as bytes,
 * a swap's overload is the sum over rows of max(0, E + A - D). Its cost is
 *     OVERLOAD_COST x overload + merit dropped - merit added.
 * Since 2 max(0, x) = |x| + x, the overload comes from a sum of absolute differences, which CPUs
 * and GPUs compute for four or more bytes in one instruction; the rest depends on one item alone.
 */
#pragma once

#include "core/random.h"
#include "methods/tabu/plan.h"

enum {
    OVERLOAD_COST = 16,
    MOST_MERIT = 1 << 22,
    MULTIPLIER_BITS = 22,
    SLOT_BITS = 6, /* a key is a cost and then a slot, so the least key settles ties too */
    DIFFERENCE_KEY = OVERLOAD_COST / 2 << SLOT_BITS,
    NO_KEY = 1 << 30,
    MOVES_PER_MEMORY = 1024, /* then the table of visited solutions is cleared */
    MOVES_PER_STEERING = 32,
    INVERSE_PENALTY_BITS = 26,
    KICK_REACH = 16,
};

enum tabu_stream { STREAM_TAGS, STREAM_KICKS, STREAM_PLANNING };

/** Rounds down, and so never hides a swap that fits. Clamping changes no swap's rank. */
SHARED_INLINE int32_t to_byte_scale(int64_t amount, uint32_t shift, uint32_t multiplier) {
    int64_t narrowed = max_i64(min_i64(amount >> shift, 1 << 30), -(1 << 30));
    int64_t scaled = (int64_t)(int32_t)narrowed * (int32_t)multiplier >> MULTIPLIER_BITS;
    return (int32_t)max_i64(min_i64(scaled, 255), -255);
}

SHARED_INLINE int32_t merit_of(uint32_t worth, uint32_t inverse_penalty) {
    return (int32_t)((uint64_t)worth * inverse_penalty >> INVERSE_PENALTY_BITS);
}

/** The penalty decides everything: too low and the search drifts off, too high and it crawls. So it
 * is steered, a sixteenth at a time, by the overload of the last moves. */
struct steering {
    uint32_t inverse_penalty, overload;
    int32_t level;
};

SHARED_INLINE void steer(struct steering *steering, uint32_t wanted) {
    uint32_t inverse_penalty = steering->inverse_penalty;
    bool drifting = steering->overload > wanted * MOVES_PER_STEERING;
    steering->inverse_penalty =
        drifting ? inverse_penalty - inverse_penalty / 17
                 : min_u32(inverse_penalty + inverse_penalty / 16 + 1, 1 << INVERSE_PENALTY_BITS);
    steering->level += drifting ? -1 : 1;
    steering->overload = 0;
}

/** A solution's hash is the exclusive or of the tags of the positions that have changed sides. */
SHARED_INLINE philox4x32_ctr_t position_tags(uint64_t seed, uint64_t iteration, uint32_t quarter) {
    return random_block(seed, iteration, STREAM_TAGS, quarter);
}

struct swap {
    uint32_t drop, add; /* slots of each side */
};

/** The randomised start: swaps among the most doubtful items. */
SHARED_INLINE struct swap kick(uint64_t seed, uint64_t iteration, const struct arm *arm,
                               uint32_t number) {
    uint32_t fraction = random_block(seed, iteration, STREAM_KICKS, number).v[0];
    struct swap swap;
    swap.drop = take_digit(&fraction, min_u32(arm->inside, KICK_REACH));
    swap.add = take_digit(&fraction, min_u32(arm->outside, KICK_REACH));
    return swap;
}
