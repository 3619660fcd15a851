/* A knapsack's children: uniform crossover, bit flips, and a greedy repair that is written back.
 * Each solution inherits the order of items that repairs it, and so tends to one part of the front.
 */
#pragma once

#include "core/bits.h"
#include "pareto/evolve/variation.h"

/** One child in this many takes a new order at random. */
enum { ORDER_CHANGE = 16 };

SHARED_INLINE uint32_t *words_of(const struct population *p, uint32_t row) {
    return (uint32_t *)p->genes + (size_t)row * p->row_words;
}

SHARED_INLINE void cross_words(const struct population *p, uint32_t child, uint32_t *words) {
    const uint32_t *parents = p->parents + (size_t)(child / p->siblings) * 2;
    const uint32_t *mother = words_of(p, parents[child % p->siblings]);
    const uint32_t *father = words_of(p, parents[1 - child % p->siblings]);
    uint32_t generation = p->state->generation, last = p->row_words - 1;
    for (uint32_t at = 0; at < p->row_words; at += 4) {
        philox4x32_ctr_t block = draw_for(p, generation, FOR_CROSSING, child / p->siblings, at / 4);
        UNROLLED
        for (uint32_t i = 0; i < 4; i++)
            words[at + i] = draws_children(p)
                                ? child % p->siblings ? ~block.v[i] : block.v[i]
                                : (mother[at + i] & block.v[i]) | (father[at + i] & ~block.v[i]);
    }
    philox4x32_ctr_t block = draw_for(p, generation, FOR_MUTATION, child, UINT32_MAX);
    bool changes = draws_children(p) || block.v[0] % ORDER_CHANGE == 0;
    words[last] = changes ? take_digit(&block.v[1], p->packing.order_count) : mother[last];
}

SHARED_INLINE void flip_bits(const struct population *p, uint32_t child, uint32_t *words) {
    for (uint32_t at = 0, turn = 0;; at++, turn++) {
        at += mutation_skip(p, draw_for(p, p->state->generation, FOR_MUTATION, child, turn).v[0]);
        if (at >= p->variables)
            return;
        words[at / 32] ^= 1U << at % 32;
    }
}

/* Whether an item is wanted is a coin toss, on which a CPU must not branch. */
SHARED_INLINE bool try_to_pack(const struct packing_tables *tables, uint32_t rows, uint32_t item,
                               bool wanted, int64_t *room) {
    const int64_t *weights = tables->weights + (size_t)item * rows;
    for (uint32_t row = 0; row < rows; row++)
        wanted &= weights[row] <= room[row];
    for (uint32_t row = 0; row < rows; row++)
        room[row] -= weights[row] & -(int64_t)wanted;
    return wanted;
}

SHARED_INLINE bool only_helps(const struct population *p, uint32_t item) {
    bool helps = true;
    for (uint32_t k = 0; k < p->objectives; k++)
        helps &= p->packing.costs[(size_t)item * p->objectives + k] <= 0;
    return helps;
}

/* Keeps the chosen items, best first, while they fit, and then fills the room that is left. */
SHARED_INLINE void repair(const struct population *p, uint32_t rows, uint32_t *words,
                          int64_t *room) {
    const struct packing_tables *tables = &p->packing;
    const uint32_t *order = tables->orders + (size_t)words[p->row_words - 1] * p->variables;
    for (uint32_t row = 0; row < rows; row++)
        room[row] = tables->capacities[row];
    for (uint32_t i = 0; i < p->variables; i++) {
        uint32_t item = order[i];
        bool chosen = words[item / 32] >> item % 32 & 1;
        if (chosen != try_to_pack(tables, rows, item, chosen, room))
            words[item / 32] ^= 1U << item % 32;
    }
    for (uint32_t i = 0; i < p->variables; i++) {
        uint32_t item = order[i];
        bool open = !(words[item / 32] >> item % 32 & 1);
        for (uint32_t row = 0; row < rows; row++)
            open &= tables->weights[(size_t)item * rows + row] <= room[row];
        if (open && try_to_pack(tables, rows, item, only_helps(p, item), room))
            words[item / 32] ^= 1U << item % 32;
    }
}

SHARED_INLINE float total_cost(const struct population *p, const uint32_t *words, uint32_t k) {
    double sum = 0;
    for (uint32_t first = 0; first < p->variables; first += 32) {
        uint64_t in_use = ((uint64_t)1 << min_u32(32, p->variables - first)) - 1;
        for (uint64_t rest = words[first / 32] & in_use; rest; rest &= rest - 1)
            sum += p->packing.costs[(size_t)(first + lowest_bit(rest)) * p->objectives + k];
    }
    return (float)sum;
}

/** For each child. With a constant count of constraints, the room stays in registers. */
SHARED_INLINE void step_pack(const struct population *p, uint32_t child) {
    uint32_t *words = words_of(p, child_row(p, child)), rows = p->packing.constraints;
    int64_t single[1], pair[2];
    if (!p->has_children) {
        cross_words(p, child, words);
        flip_bits(p, child, words);
    }
    if (rows == 1)
        repair(p, 1, words, single);
    else if (rows == 2)
        repair(p, 2, words, pair);
    else
        repair(p, rows, words, p->packing.rooms + (size_t)child * rows);
    for (uint32_t k = 0; k < p->objectives; k++)
        p->parts[(size_t)child * p->objectives + k] = total_cost(p, words, k);
}
