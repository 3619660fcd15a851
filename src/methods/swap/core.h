/* A solution of `swap`, and its core: the moves that one iteration may make. A move that is made
 * leaves its reverse in its slot. */
#pragma once

#include "methods/swap/plan.h"

#include <math.h>

/** The option and the decision of a slot whose move changes nothing. So a pair may be one move. */
enum { NO_MOVE = UINT16_MAX };

/** The same in every lane. */
struct swap_core {
    const struct swap_plan *head;
    struct swap_arrays plan;
    struct swap_scratch scratch;
    uint32_t decisions, options, rows;
    uint32_t slots[2]; /* that are in use on each side */
    uint32_t salt, hash;
    int32_t longest_step;
    int32_t margin; /* in steps: a row counts as overloaded once it has less slack */
    float scale;    /* from cost to steps */
    int64_t value;
};

SHARED_INLINE const int32_t *loads_of(const struct swap_core *core, uint32_t option) {
    return core->plan.loads + (size_t)option * core->rows;
}

/** The option that is taken in its place. */
SHARED_INLINE uint32_t rival_of(const struct swap_core *core, uint32_t option) {
    return core->scratch.taken[core->plan.decisions[option]];
}

/** To the nearest, and no further from 0 than `most`. */
SHARED_INLINE int32_t to_steps(const struct swap_core *core, uint32_t row, int32_t load,
                               int32_t most) {
    const float offset = 0x1p15F; /* so that the cast rounds down */
    float steps =
        clamp_float((float)load * (core->plan.costs[row] * core->scale), (float)-most, (float)most);
    return (int32_t)(steps + (offset + 0.5F)) - (int32_t)offset;
}

SHARED_INLINE void fill_slot(const struct swap_core *core, uint32_t slot) {
    const struct swap_scratch *scratch = &core->scratch;
    bool moves = scratch->options[slot] != NO_MOVE;
    uint32_t option = moves ? scratch->options[slot] : 0,
             rival = moves ? rival_of(core, option) : 0;
    const int32_t *more = loads_of(core, slot < SIDE_SLOTS ? option : rival);
    const int32_t *less = loads_of(core, slot < SIDE_SLOTS ? rival : option);
    FOR_LANES (row, 0, core->rows)
        scratch->steps[(size_t)row * STEPS_PER_ROW + slot] =
            (int16_t)to_steps(core, row, more[row] - less[row], core->longest_step);
    if (this_lane() == 0) {
        scratch->decisions[slot] = moves ? core->plan.decisions[option] : (uint16_t)NO_MOVE;
        scratch->gains[slot] = (float)(core->plan.values[option] - core->plan.values[rival]);
        scratch->tags[slot] = scramble(core->salt, option) ^ scramble(core->salt, rival);
    }
}

/** Takes the option, and gives the one that it replaces. The slots are the caller's matter. */
SHARED_INLINE uint32_t take_option(struct swap_core *core, uint32_t option) {
    if (option == NO_MOVE)
        return NO_MOVE;
    uint32_t rival = rival_of(core, option);
    const int32_t *__restrict__ more = loads_of(core, option), *__restrict__ less =
                                                                   loads_of(core, rival);
    int32_t *__restrict__ excess = core->scratch.excess;
    FOR_LANES (row, 0, core->rows)
        excess[row] += more[row] - less[row];
    core->value += core->plan.values[option] - core->plan.values[rival];
    core->hash ^= scramble(core->salt, option) ^ scramble(core->salt, rival);
    ON_ONE_LANE(core->scratch.taken[core->plan.decisions[option]] = (uint16_t)option);
    return rival;
}

/** Makes a move of each side, of different decisions. Their reverses change sides. */
SHARED_INLINE void make_pair(struct swap_core *core, uint32_t first, uint32_t second) {
    uint16_t *options = core->scratch.options;
    const uint16_t *decisions = core->scratch.decisions;
    const uint32_t one = decisions[first], other = decisions[second];
    uint32_t first_reverse = take_option(core, options[first]);
    uint32_t second_reverse = take_option(core, options[second]);
    ON_ONE_LANE(options[first] = (uint16_t)second_reverse,
                options[second] = (uint16_t)first_reverse);
    for (uint32_t start = 0; start < SLOTS; start += VECTOR_WIDTH) {
        uint32_t stale = 0;
        FOR_LANES (place, 0, VECTOR_WIDTH) {
            uint32_t decision = decisions[start + place];
            stale |= (uint32_t)(((decision == one) | (decision == other)) &
                                ((decision != NO_MOVE) | (start + place == first) |
                                 (start + place == second)))
                     << place;
        }
        for (stale = bits_of_lanes(stale); stale; stale &= stale - 1)
            fill_slot(core, start + lowest_bit(stale));
    }
    sync_lanes();
}

/** Its value, or if it overloads a row, a number that tells by how much. */
SHARED_INLINE int64_t standing_of(const struct swap_core *core) {
    int64_t overload = 0;
    FOR_LANES (row, 0, core->rows) {
        float cost =
            (float)core->scratch.excess[row] * core->plan.costs[row] * core->head->overload_scale;
        overload += (core->scratch.excess[row] > 0) + (int32_t)clamp_float(cost, 0, 0x1p30F);
    }
    overload = sum_of_lanes(overload);
    return overload > 0 ? NEARLY_A_SOLUTION - overload : core->value;
}

/** How a core is drawn. */
struct core_tactics {
    uint32_t slots; /* the most of a side, of which at least one has NO_MOVE */
    float blur;     /* of the losses */
    float favoured; /* the share of the moves towards the relaxation or the mate that come first */
    bool is_relative;     /* losses count against weight, or the heavy items would never move */
    const uint16_t *mate; /* or NULL */
};

/* The moves whose losses differ least from those of the options that are taken. */
SHARED_INLINE void choose_side(struct swap_core *core, uint32_t side,
                               const struct core_tactics *tactics) {
    const int32_t mask = MOST_OPTIONS - 1;
    const uint16_t *mate = tactics->mate;
    int32_t *__restrict__ ranks = core->scratch.ranks;
    uint32_t count = 0;
    FOR_LANES (option, 0, core->options) {
        uint32_t rival = rival_of(core, option), decision = core->plan.decisions[option];
        float luck = scrambled_fraction(~core->salt, option);
        float loss = core->plan.losses[option] - core->plan.losses[rival];
        float weight = core->plan.weights[option] - core->plan.weights[rival];
        bool is_favoured =
            loss <= 0 || (mate && core->plan.firsts[decision] + mate[decision] == option);
        float score = -fabsf(loss) * (1 + tactics->blur * luck * luck);
        score /= tactics->is_relative ? fabsf(weight) + 1 : 1;
        score = is_favoured && luck < tactics->favoured ? luck : score;
        ranks[option] =
            rank_if(option != rival && (weight > 0) == side, rank_of(score, mask, option));
    }
    sync_lanes();
    for (int32_t rank = INT32_MAX; count + 1 < tactics->slots; count++) {
        int32_t best = NO_RANK;
        FOR_LANES (option, 0, core->options)
            best = max_i32(best, rank_if(ranks[option] < rank, ranks[option]));
        if ((rank = max_of_lanes(best)) == NO_RANK)
            break;
        if (this_lane() == 0)
            core->scratch.options[side * SIDE_SLOTS + count] = (uint16_t)(rank & mask);
    }
    FOR_LANES (slot, count, SIDE_SLOTS)
        core->scratch.options[side * SIDE_SLOTS + slot] = NO_MOVE;
    core->slots[side] = count + 1;
    sync_lanes();
}

/* The largest load of any move becomes the longest step, with which no sum of overloads passes 16
 * bits. */
SHARED_INLINE void choose_scale(struct swap_core *core) {
    int32_t largest = (int32_t)bits_of_float(0x1p-40F); /* floats above 0 rise as their bits do */
    for (uint32_t slot = 0; slot < SLOTS; slot++) {
        uint32_t option = core->scratch.options[slot];
        if (option == NO_MOVE)
            continue;
        const int32_t *more = loads_of(core, option),
                      *less = loads_of(core, rival_of(core, option));
        FOR_LANES (row, 0, core->rows)
            largest = max_i32(largest, (int32_t)bits_of_float((float)(more[row] - less[row]) *
                                                              core->plan.costs[row]) &
                                           INT32_MAX);
    }
    core->longest_step = (int32_t)min_u32((UINT16_MAX - 1) / 4 / core->rows, 4000);
    core->scale = (float)core->longest_step / float_of_bits((uint32_t)max_of_lanes(largest));
}

/** With no `choices`, each decision takes its first option. */
SHARED_INLINE struct swap_core start_core(const struct swap_plan *plan, void *scratch,
                                          const uint16_t *choices, uint32_t salt) {
    struct swap_core core;
    core.head = plan;
    core.plan = swap_arrays(plan, plan);
    core.scratch = swap_scratch(plan, scratch);
    core.decisions = plan->head.decisions;
    core.options = plan->options;
    core.rows = plan->rows;
    core.salt = salt;
    core.hash = 0;
    core.value = plan->constant;
    FOR_LANES (row, 0, core.rows)
        core.scratch.excess[row] = -core.plan.limits[row];
    FOR_LANES (word, 0, VISITED_BITS / 32)
        core.scratch.visited[word] = 0;
    FOR_LANES (decision, 0, core.decisions)
        core.scratch.taken[decision] = core.plan.firsts[decision];
    sync_lanes();
    for (uint32_t first = 0; choices && first < core.decisions; first += LANES) {
        uint32_t decision = first + this_lane();
        for (uint32_t lanes = lanes_where(decision < core.decisions && choices[decision] != 0);
             lanes; lanes &= lanes - 1) {
            decision = first + lowest_bit(lanes);
            take_option(&core, (uint32_t)core.plan.firsts[decision] + choices[decision]);
        }
    }
    return core;
}

SHARED_INLINE void choose_core(struct swap_core *core, const struct core_tactics *tactics) {
    UNROLLED
    for (uint32_t side = 0; side < 2; side++)
        choose_side(core, side, tactics);
    choose_scale(core);
    for (uint32_t slot = 0; slot < SLOTS; slot++)
        fill_slot(core, slot);
    sync_lanes();
}
