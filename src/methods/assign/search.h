/* An iteration of `assign`. It empties some knapsacks and fills them again by the alternating
 * direction method of multipliers: they take turns to choose their jobs, while each job's price
 * and penalty move until it has exactly one holder. tests/support/assign_oracle.c is the plain
 * version. */
#pragma once

#include "methods/assign/exchange.h"

enum assign_setting {
    FIRST_PENALTY,
    JOB_STEP,
    GROWTH,
    LOCAL_GROWTH,
    PART,
    SWEEPS,
    NOISE,
    LEFT_OUT
};

enum { FEWEST_KNAPSACKS = 3, MOST_CLASHES = 6 };

struct assign_tactics {
    uint32_t knapsacks, sweeps; /* that it refills at a time, and plans to take for that */
    float first_penalty, step;  /* the latter of a price, in penalties */
    float growth, local_growth; /* of a penalty in a sweep; the second while its job is unsettled */
    float noise;
    uint32_t left_out; /* 256ths of the jobs that are NOWHERE stay there, to vary the candidates */
};

SHARED_INLINE struct assign_tactics assign_tactics(const struct trial *trial, bool is_whole) {
    const struct assign_plan *plan = (const struct assign_plan *)trial->plan;
    struct assign_tactics tactics;
    float part = setting_between(trial, PART, 3, 4 * (float)plan->knapsacks);
    tactics.knapsacks = is_whole ? plan->knapsacks : min_u32((uint32_t)part, plan->knapsacks);
    float sweeps =
        setting_between(trial, SWEEPS, 0.4F, 2) *
        clamp_float(1000 * (float)tactics.knapsacks / (float)min_u32(plan->knapsacks, 48), 60,
                    1000);
    tactics.sweeps = min_u32((uint32_t)sweeps, plan->turns / tactics.knapsacks * 3 / 4);
    tactics.first_penalty = setting_between(trial, FIRST_PENALTY, 0.0003F, 0.03F);
    tactics.step = setting_between(trial, JOB_STEP, 0.03F, 0.4F);
    tactics.growth = 1 + setting_between(trial, GROWTH, 2.5F, 6) / (float)tactics.sweeps;
    tactics.local_growth =
        tactics.growth + setting_between(trial, LOCAL_GROWTH, 0.1F, 40) / (float)tactics.sweeps;
    tactics.noise = setting_between(trial, NOISE, 0.002F, 1);
    tactics.left_out = max_u32(setting_byte(trial, LEFT_OUT), 160) * 2 - 320;
    return tactics;
}

/* Puts those that take part at the front of the order. The room of the others is -1. */
SHARED_INLINE void draw_knapsacks(const struct assignment *state, uint32_t count, uint32_t salt) {
    uint16_t *order = state->scratch.order;
    uint32_t all = state->head->knapsacks;
    for (uint32_t place = 0; place < all; place++) {
        uint32_t fraction = scramble(salt, place),
                 other = place + take_digit(&fraction, all - place);
        uint16_t knapsack = order[other];
        order[other] = order[place];
        order[place] = knapsack;
        for (uint32_t at = knapsack * state->rows; at < (knapsack + 1U) * state->rows; at++)
            state->scratch.room[at] = place < count ? state->plan.limits[at] : -1;
    }
}

/* A job in a knapsack that takes no part keeps it as its holder, and is offered to no other. With
 * no `choices` all take part. */
SHARED_INLINE void release_jobs(const struct assignment *state, const uint16_t *choices,
                                const struct assign_tactics *tactics, uint32_t salt) {
    const struct assign_scratch *scratch = &state->scratch;
    FOR_LANES (job, 0, state->width) {
        uint32_t choice = choices && job < state->jobs ? choices[job] : (uint32_t)NOWHERE;
        bool stays =
            job >= state->jobs ||
            (choice != NOWHERE ? scratch->room[choice * state->rows] < 0
                               : choices && scramble(~salt, job) >> 24 < tactics->left_out);
        float luck = scrambled_fraction(salt, job);
        scratch->holders[job] = stays ? with_holder(0, choice) : 0;
        scratch->penalties[job] = stays ? 0 : tactics->first_penalty;
        scratch->offers[job] =
            stays ? BARRED_WORTH : tactics->first_penalty * luck - state->plan.job_prices[job];
    }
    sync_lanes();
}

struct unsettled_jobs {
    uint32_t count;    /* that have no holder, or two */
    uint32_t stranded; /* of those, with none and no leave to go NOWHERE */
};

/* NOWHERE takes its turn, with no limit on its room. Then the prices and penalties move. An offer
 * is half the penalty, less the price, less the penalty for each holder. */
SHARED_INLINE struct unsettled_jobs end_sweep(const struct assignment *state,
                                              const struct assign_tactics *tactics, float easing) {
    const float *__restrict__ worths = state->plan.worths;
    float *__restrict__ offers = state->scratch.offers;
    float *__restrict__ penalties = state->scratch.penalties;
    uint32_t *__restrict__ holders = state->scratch.holders;
    const float growth = tactics->growth * easing, local_growth = tactics->local_growth * easing;
    const float step = tactics->step;
    const uint32_t width = state->width;
    int32_t count = 0, stranded = 0;
    FOR_LANES (job, 0, width) {
        float penalty = penalties[job], worth = worths[job];
        bool was_out = is_held_by(holders[job], NOWHERE);
        uint32_t others = was_out ? without_holder(holders[job], NOWHERE) : holders[job];
        float offer = offers[job] + (was_out ? penalty : 0);
        bool is_out = penalty > 0 ? (worth + offer > 0) & (others <= 0xffff) : was_out;
        holders[job] = is_out ? with_holder(others, NOWHERE) : others;
        int32_t surplus = holder_count(holders[job]) - 1;
        float grown = penalty * (surplus != 0 ? local_growth : growth);
        grown = ((grown > 0x1p-20F) & (grown < 0x1p20F)) ? grown : penalty;
        float stride = step * penalty;
        offers[job] = offer - (is_out ? penalty : 0) - stride * (float)surplus -
                      (grown - penalty) * (0.5F + (float)surplus);
        penalties[job] = grown;
        count += surplus != 0;
        stranded += (surplus < 0) & (worth == BARRED_WORTH);
    }
    sync_lanes();
    int64_t both = sum_of_lanes((int64_t)stranded << 32 | count);
    struct unsettled_jobs unsettled = {(uint32_t)both, (uint32_t)(both >> 32)};
    return unsettled;
}

/* Of two holders the job goes to the one that values it more, and the other has room to spare. */
SHARED_INLINE uint32_t settled_choice(const struct assignment *state, uint32_t job) {
    uint32_t holders = state->scratch.holders[job];
    uint32_t first = max_u32(holders & 0xffff, 1) - 1, second = (holders >> 16) - 1;
    const int64_t *values = state->plan.values + job;
    return holders > 0xffff && values[second * state->width] > values[first * state->width] ? second
                                                                                            : first;
}

/* A tie is kept too, so that the next refill starts from somewhere new. */
SHARED_INLINE void keep_if_as_good(struct trial *trial, const struct assignment *state) {
    int64_t value = 0;
    FOR_LANES (job, 0, state->jobs)
        value += state->plan.values[settled_choice(state, job) * state->width + job];
    value = sum_of_lanes(value) + state->head->constant;
    if (value >= trial->value) {
        trial->value = value;
        FOR_LANES (job, 0, state->jobs)
            trial->choices[job] = (uint16_t)settled_choice(state, job);
    }
    sync_lanes();
}

/* Where the jobs settle early, the penalties are eased and it goes on. */
SHARED_INLINE void refill(struct trial *trial, const struct assignment *state,
                          const struct assign_tactics *tactics) {
    uint32_t salt = (uint32_t)draw_word(&trial->generator);
    ON_ONE_LANE(draw_knapsacks(state, tactics->knapsacks, salt));
    release_jobs(state, trial->value == NO_SOLUTION ? NULL : trial->choices, tactics, ~salt);
    float easing = 1;
    for (uint32_t sweep = 0; sweep < 2 * tactics->sweeps && trial->moves < state->head->turns;
         sweep++) {
        for (uint32_t place = 0; place < tactics->knapsacks; place++)
            take_turn(state, state->scratch.order[place], tactics->noise,
                      scramble(salt, trial->moves++));
        struct unsettled_jobs unsettled = end_sweep(state, tactics, easing);
        if (unsettled.stranded == 0 && unsettled.count <= MOST_CLASHES)
            keep_if_as_good(trial, state);
        if (unsettled.count == 0 && 2 * sweep >= tactics->sweeps)
            break;
        easing = unsettled.count == 0 ? 0.75F : 1;
    }
}

SHARED_INLINE void assign_search_with(struct trial *trial, uint32_t rows) {
    const struct assign_plan *plan = (const struct assign_plan *)trial->plan;
    uint32_t jobs = plan->head.decisions, width = whole_vectors(jobs);
    const struct assignment state = {plan,
                                     assign_arrays(plan, plan),
                                     assign_scratch(plan, trial->scratch),
                                     jobs,
                                     width,
                                     rows,
                                     mask_for(width)};
    FOR_LANES (place, 0, plan->knapsacks)
        state.scratch.order[place] = (uint16_t)(place + 1);
    state.scratch.singles.gains[NO_CANDIDATE] = 0;
    FOR_LANES (row, 0, rows)
        state.scratch.singles.loads[row * CANDIDATES + NO_CANDIDATE] = 0;
    if (trial->parent) {
        trial->value = trial->parent->value;
        FOR_LANES (job, 0, jobs)
            trial->choices[job] = choices_of(trial->parent)[job];
    }
    for (;;) {
        struct assign_tactics tactics = assign_tactics(trial, trial->value == NO_SOLUTION);
        if (trial->moves + tactics.knapsacks * tactics.sweeps > plan->turns)
            return;
        refill(trial, &state, &tactics);
    }
}

SHARED_INLINE void assign_search(struct trial *trial) {
    uint32_t rows = ((const struct assign_plan *)trial->plan)->rows;
    if (rows == 1)
        assign_search_with(trial, 1);
    else if (rows == 2)
        assign_search_with(trial, 2);
    else
        assign_search_with(trial, KNAPSACK_ROWS);
}
