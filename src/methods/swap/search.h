/* An iteration of `swap`: a tabu search that makes two moves at a time, may overload rows on the
 * way, and never returns to a solution. tests/support/swap_oracle.c is the plain version. */
#pragma once

#include "methods/swap/pairs.h"
#include "methods/swap/tactics.h"

enum { KICK_REACH = 16 };

SHARED_INLINE bool was_visited(const struct swap_core *core, uint32_t hash) {
    return core->scratch.visited[hash >> 23] >> (hash >> 18 & 31) & 1;
}

SHARED_INLINE void visit(const struct swap_core *core) {
    ON_ONE_LANE(core->scratch.visited[core->hash >> 23] |= 1U << (core->hash >> 18 & 31));
}

/* Slots that are not in use lose to all others. */
SHARED_INLINE void set_steps_and_merits(const struct swap_core *core, float penalty) {
    const struct swap_scratch *scratch = &core->scratch;
    const float factor = core->scale * STEP_COST / penalty, most = MOST_MERIT_OF_MOVE;
    FOR_LANES (row, 0, core->rows)
        scratch->excess_steps[row] = (int16_t)min_i32(
            to_steps(core, row, scratch->excess[row], 3 * core->longest_step) + core->margin,
            2 * core->longest_step);
    FOR_LANES (slot, 0, SLOTS) {
        int32_t merit = (int32_t)clamp_float(scratch->gains[slot] * factor, -most, most);
        bool is_used = slot % SIDE_SLOTS < (slot < SIDE_SLOTS ? core->slots[0] : core->slots[1]);
        scratch->merits[slot] =
            (is_used ? merit : -3 * MOST_MERIT_OF_MOVE) * SIDE_SLOTS + (int32_t)(slot % SIDE_SLOTS);
    }
    sync_lanes();
}

struct slot_pair {
    uint32_t first, second; /* the second is 0 for none */
};

/* The best pair that seems to fit and to gain more than `needed`, or else the best of all. Only
 * each second slot's best partner is tried, and passed over if that solution has been visited. */
SHARED_INLINE struct slot_pair choose_pair(const struct swap_core *core, float needed) {
    const struct swap_scratch *scratch = &core->scratch;
    const int32_t lead = 1 << 30, mask = SIDE_SLOTS - 1;
    int32_t best = NO_RANK;
    uint32_t partner = 0;
    for (uint32_t start = 0; start < core->slots[1]; start += VECTOR_WIDTH) {
        int32_t partners[OWN_SLOTS];
        find_partners(core, SIDE_SLOTS + start + this_lane(), partners);
        for (uint32_t own = 0; own < OWN_SLOTS && start + this_lane() + own < core->slots[1];
             own++) {
            uint32_t first = (uint32_t)(partners[own] & mask),
                     second = SIDE_SLOTS + start + this_lane() + own;
            int32_t rank = (partners[own] & ~mask) + scratch->merits[second];
            if (scratch->gains[first] + scratch->gains[second] > needed &&
                seems_to_fit(core, first, second))
                rank += lead;
            if (rank > best && scratch->decisions[first] != scratch->decisions[second] &&
                !was_visited(core, core->hash ^ scratch->tags[first] ^ scratch->tags[second])) {
                best = rank;
                partner = first;
            }
        }
    }
    int32_t winner = max_of_lanes(best);
    struct slot_pair pair = {(uint32_t)max_of_lanes(best == winner ? (int32_t)partner : 0),
                             winner == NO_RANK ? 0 : SIDE_SLOTS + (uint32_t)(winner & mask)};
    return pair;
}

/* Among the first slots of each side. */
SHARED_INLINE struct slot_pair draw_pair(const struct swap_core *core, struct generator *generator,
                                         uint32_t reach) {
    struct slot_pair pair;
    pair.first = draw_below(generator, min_u32(core->slots[0], reach));
    pair.second = SIDE_SLOTS + draw_below(generator, min_u32(core->slots[1], reach));
    return pair;
}

SHARED_INLINE void keep_if_better(struct trial *trial, const struct swap_core *core,
                                  int64_t *to_beat) {
    int64_t standing = core->value > *to_beat ? standing_of(core) : NO_SOLUTION;
    if (standing <= *to_beat)
        return;
    trial->value = *to_beat = standing;
    FOR_LANES (decision, 0, core->decisions)
        trial->choices[decision] = core->scratch.taken[decision] - core->plan.firsts[decision];
}

SHARED_INLINE void swap_search(struct trial *trial) {
    const struct swap_plan *plan = (const struct swap_plan *)trial->plan;
    const struct core_tactics tactics = core_tactics(trial);
    struct swap_core core =
        start_core(plan, trial->scratch, trial->parent ? choices_of(trial->parent) : NULL,
                   (uint32_t)draw_word(&trial->generator));
    choose_core(&core, &tactics);
    const float step = (float)mean_step(&core);
    const uint32_t kicks = kicks_of(trial);
    struct swap_steering steering = first_steering(trial, step);
    int64_t to_beat = trial->parent ? trial->parent->value - 1 : NO_SOLUTION;
    core.margin = margin_of(trial, step);
    trial->moves = moves_of(trial);
    for (uint32_t move = 0; move < trial->moves; move++) {
        visit(&core);
        struct slot_pair pair = {0, 0};
        if (move >= kicks) {
            set_steps_and_merits(&core, steering.penalty);
            steer_penalty(&steering, &core, move);
            pair = choose_pair(&core,
                               holds_solution(to_beat) ? (float)(to_beat - core.value) : -0x1p80F);
        }
        if (pair.second == 0)
            pair = draw_pair(&core, &trial->generator,
                             move < kicks ? (uint32_t)KICK_REACH : (uint32_t)SIDE_SLOTS);
        if (core.scratch.decisions[pair.first] != core.scratch.decisions[pair.second])
            make_pair(&core, pair.first, pair.second);
        keep_if_better(trial, &core, &to_beat);
    }
    trial->prices[0] = steering.penalty;
}
