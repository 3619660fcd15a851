/* The table of entries, and how a query probes it. Kernels include this too.
 *
 * The rows' lanes are cut into a grid of cells, which are hashed to buckets. An entry that
 * completes a query fits its room and leaves little slack. So it lies in the query's own cell, or
 * in one a few steps down, and the price of each step comes off the query's budget.
 *
 * A bucket has the head of a chain of entries, and a filter that tells how cheap they are. Most
 * probes end there. An entry is a byte for each lane: the chain's link takes the first four, and
 * the rest are its **signature**, which has 7 bits of its place in its cell, and one bit of the
 * cell's hash. */
#pragma once

#include "core/bits.h"
#include "methods/join/plan.h"

enum { BYTE_BITS = 7, BYTE_MOST = (1 << BYTE_BITS) - 1, COST_CLASSES = 8 };
#define HIGH_BITS 0x80808080U

/* The lanes before the value's have one cell, as their `last` is 0. A kernel gains by leaving them
 * out, and a CPU by working on whole vectors. */
#ifdef __CUDA_ARCH__
enum { FIRST_GRID_LANE = VALUE_LANE };
#else
enum { FIRST_GRID_LANE = 0 };
#endif

/** A link is an entry's number plus 1, or 0 at a chain's end. */
struct bucket {
    uint32_t link, filter;
};

struct join_table {
    struct bucket *buckets; /* one for each entry */
    uint32_t *entries;
    uint32_t size;
};

enum { TABLE_ALIGNMENT = 64 };

/** The buckets come first. */
SHARED_INLINE uint64_t bucket_bytes(uint64_t entries) {
    return divide_up(entries * sizeof(struct bucket), TABLE_ALIGNMENT) * TABLE_ALIGNMENT;
}

/** With room for a short header before it. */
SHARED_INLINE uint64_t table_bytes(uint64_t entries, uint32_t width) {
    return TABLE_ALIGNMENT + bucket_bytes(entries) + entries * width;
}

SHARED_INLINE struct join_table table_at(void *memory, const struct join_plan *plan) {
    struct join_table table = {(struct bucket *)memory,
                               (uint32_t *)((char *)memory + bucket_bytes(plan->entries.subsets)),
                               (uint32_t)plan->entries.subsets};
    return table;
}

/** A cell that a query has reached. An entry's own is like that, with its cost as the budget. */
struct cell {
    uint32_t hash;
    int32_t budget;
    uint32_t moved; /* a bit for each lane in which it is below the query's own */
};

SHARED_INLINE int32_t clamp_lane(int32_t number, int32_t most) {
    number = number < 0 ? 0 : number;
    return number < most ? number : most;
}

SHARED_INLINE struct cell own_cell(uint32_t width, const struct join_plan *plan,
                                   const int32_t *sum) {
    struct cell cell = {(uint32_t)sum[HASH_LANE], sum[COST_LANE], 0};
    EACH_LANE
    for (uint32_t lane = FIRST_GRID_LANE; lane < width; lane++)
        cell.hash += (uint32_t)(clamp_lane(sum[lane], plan->last[lane]) >> CELL_BITS) *
                     plan->multipliers[lane];
    return cell;
}

SHARED_INLINE struct bucket *bucket_of(struct join_table table, struct cell cell) {
    return table.buckets + ((uint64_t)cell.hash * table.size >> 32);
}

SHARED_INLINE uint32_t cost_byte(const struct join_plan *plan, struct cell cell) {
    return min_u32((uint32_t)cell.budget >> plan->cost_shift, BYTE_MOST);
}

/** The filter has a byte for each of four kinds of hash, with a bit for each class of cost. An
 * entry sets those from its own class up, and a probe tests one. */
SHARED_INLINE uint32_t filter_bit(const struct join_plan *plan, struct cell cell) {
    return cell.hash % 4 * COST_CLASSES + min_u32(cost_byte(plan, cell) / 8, COST_CLASSES - 1);
}

SHARED_INLINE uint32_t filter_bits(const struct join_plan *plan, struct cell cell) {
    uint32_t bit = filter_bit(plan, cell);
    return (0xffU >> bit % COST_CLASSES) << bit;
}

/** The chain that a probe must follow, or 0. */
SHARED_INLINE uint32_t first_link(const struct join_plan *plan, struct bucket bucket,
                                  struct cell cell) {
    return bucket.filter >> filter_bit(plan, cell) & 1 ? bucket.link : 0;
}

/* These two write all words of a signature but the link's. */

/** The bytes that say where a sum lies in its own cell. */
SHARED_INLINE void find_places(uint32_t width, const struct join_plan *plan, const int32_t *sum,
                               uint32_t *__restrict__ places) {
    uint8_t bytes[WIDE] = {0};
    EACH_LANE
    for (uint32_t lane = FIRST_GRID_LANE; lane < width; lane++)
        bytes[lane] = (uint8_t)(clamp_lane(sum[lane], plan->last[lane]) >> (CELL_BITS - BYTE_BITS) &
                                BYTE_MOST);
    EACH_LANE
    for (size_t word = 1; word < width / 4; word++)
        places[word] = bytes[4 * word] | (uint32_t)bytes[4 * word + 1] << 8 |
                       (uint32_t)bytes[4 * word + 2] << 16 | (uint32_t)bytes[4 * word + 3] << 24;
}

/** In a lane where a query has moved down, it is above all of the cell. */
SHARED_INLINE void sign(uint32_t width, const struct join_plan *plan, const uint32_t *places,
                        struct cell cell, uint32_t *words) {
    EACH_LANE
    for (uint32_t word = 1; word < width / 4; word++) {
        uint32_t moved = (cell.moved >> 4 * word & 15) * 0x204081 & 0x1010101; /* a bit a byte */
        words[word] = places[word] | moved * BYTE_MOST | (cell.hash << word & HIGH_BITS);
    }
    words[COST_LANE / 4] |= cost_byte(plan, cell) << COST_LANE % 4 * 8;
}

/** Whether the entry has the probe's bits of hash, and no byte above the probe's. */
SHARED_INLINE bool may_match(uint32_t width, const uint32_t *probe, const uint32_t *entry) {
    uint32_t agreeing = HIGH_BITS;
    EACH_LANE
    for (uint32_t word = 1; word < width / 4; word++)
        agreeing &=
            ((probe[word] | HIGH_BITS) - (entry[word] & ~HIGH_BITS)) & ~(probe[word] ^ entry[word]);
    return agreeing == HIGH_BITS;
}

/* A query's steps in one lane are a word: the price of the first in 16 bits, how many there are
 * room for in 8, and how many it has taken in 8. The words of its lanes lie `stride` apart. */

/** Returns a bit for each lane in which the query can afford a step. */
SHARED_INLINE uint32_t plan_steps(uint32_t width, const struct join_plan *plan, const int32_t *sum,
                                  uint32_t *__restrict__ steps, uint32_t stride) {
    uint32_t movable = 0;
    EACH_LANE
    for (uint32_t lane = FIRST_GRID_LANE; lane < width; lane++) {
        int32_t cell = clamp_lane(sum[lane], plan->last[lane]) >> CELL_BITS;
        /* One unit of the gap is left unpriced, as each flip's rounding may have widened it. */
        int32_t gap =
            clamp_lane((sum[lane] >> GAP_BITS) - (cell << (CELL_BITS - GAP_BITS)) - 1, 4095);
        int32_t price = gap * plan->cell_prices[lane] >> (CELL_BITS - GAP_BITS);
        movable |= (uint32_t)((cell > 0) & (price <= sum[COST_LANE])) << lane;
        steps[lane * stride] = (uint32_t)price << 16 | min_u32((uint32_t)cell, MOST_STEPS) << 8;
    }
    return movable;
}

/** Counts through the steps that the budget allows, like an odometer. False after the last. It
 * steps only in `allowed` lanes, and so skips what is left of those below them. */
SHARED_INLINE bool next_cell(const struct join_plan *plan, uint32_t movable, uint32_t allowed,
                             uint32_t *steps, uint32_t stride, struct cell *cell) {
    for (; movable; movable &= movable - 1) {
        uint32_t lane = lowest_bit(movable), word = steps[lane * stride], taken = word & 0xff;
        int32_t first_price = (int32_t)(word >> 16);
        int32_t price = taken ? plan->cell_prices[lane] : first_price;
        if (allowed >> lane & 1 && price <= cell->budget && taken < (word >> 8 & 0xff)) {
            steps[lane * stride] = word + 1;
            cell->hash -= plan->multipliers[lane];
            cell->budget -= price;
            cell->moved |= 1U << lane;
            return true;
        }
        if (taken) {
            steps[lane * stride] = word - taken;
            cell->hash += taken * plan->multipliers[lane];
            cell->budget += first_price + (int32_t)(taken - 1) * price;
            cell->moved &= ~(1U << lane);
        }
    }
    return false;
}
