/* The fast path: an iteration as a few words of bits.
 *
 * With a short list nearly every iteration touches only the last items before the break item, the
 * first ones after it and the few later ones that are light enough to be reached. Those are the
 * window, in ratio order. A solution is the set of positions that are out, and a table gives the
 * positions that fit any room, so a candidate list is one AND and a pick is one bit selection.
 *
 * A row of that table stops at the first fitting item that the window omits, and is marked as cut.
 * An iteration that would need more "escapes", and is run again by iterate.h with the same result.
 *
 * Every function takes `words` as a constant, so that its loops unroll and sets stay in registers.
 */
#pragma once

#include "methods/classic/draws.h"

#define WINDOW_SIZES(X) X(2) X(3) X(4) X(6) X(8)

enum { WINDOW_MAX_DEPTH = 128, WINDOW_BUCKETS = 1024 };

/** In the last word of a row of `fits`. No item has that position. */
#define ROW_IS_CUT ((uint64_t)1 << 63)

/** The tables, as offsets in 64-bit words. Row r of `fits` serves the rooms that hold the r
 * lightest of the window's distinct weights. */
struct window_layout {
    uint32_t fits, weights, values, slices; /* by row; then by position */
    uint32_t row_ends;                      /* the least room too large for each row */
    uint32_t row_weights;                   /* each row's total; unreachable if it is cut */
    uint32_t slices_before;                 /* by position, up to the break item */
    uint32_t first_rows;                    /* 16 bits for each bucket of rooms */
    uint32_t size;
};

SHARED_INLINE struct window_layout window_layout(uint32_t words) {
    struct window_layout layout;
    uint32_t positions = 64 * words;
    layout.fits = 0;
    layout.weights = positions * words;
    layout.values = layout.weights + positions;
    layout.slices = layout.values + positions;
    layout.row_ends = layout.slices + positions;
    layout.row_weights = layout.row_ends + positions;
    layout.slices_before = layout.row_weights + positions;
    layout.first_rows = layout.slices_before + WINDOW_MAX_DEPTH + 1;
    layout.size = layout.first_rows + WINDOW_BUCKETS / 4 + 1;
    return layout;
}

struct window {
    const struct classic_plan *plan;
    const uint64_t *tables;
    uint32_t words;
};

struct window_state {
    int64_t room, value;
    uint64_t slices;
    uint64_t out[WINDOW_MAX_WORDS];
};

enum window_step { WINDOW_GOES_ON, WINDOW_DONE, WINDOW_ESCAPED };

SHARED_INLINE size_t row_for(struct window window, int64_t room) {
    const struct window_shape *shape = &window.plan->window;
    struct window_layout layout = window_layout(window.words);
    const uint16_t *first_rows = (const uint16_t *)(window.tables + layout.first_rows);
    int64_t reach = max_i64(min_i64(room, shape->heaviest) - shape->too_light, 0);
    uint32_t row;
    if (shape->shift == 0) {
        row = first_rows[reach];
    } else {
        row = first_rows[reach >> shape->shift];
        for (uint32_t last = first_rows[(reach >> shape->shift) + 1]; row < last;) {
            uint32_t middle = (row + last) / 2;
            if (window.tables[layout.row_ends + middle] <= (uint64_t)room)
                row = middle + 1;
            else
                last = middle;
        }
    }
    return row;
}

SHARED_INLINE const uint64_t *fitting_positions(struct window window, size_t row) {
    return window.tables + window_layout(window.words).fits + row * window.words;
}

SHARED_INLINE void flip_position(uint32_t words, struct window_state *state, uint32_t position) {
    uint64_t bit = (uint64_t)1 << position % 64;
    UNROLLED
    for (uint32_t word = 0; word < words; word++)
        state->out[word] ^= select_word(word == position / 64, bit, 0);
}

/* `sign` is 1 as the item goes in and -1 as it comes out. */
SHARED_INLINE void account_for(struct window window, struct window_state *state, size_t position,
                               int sign) {
    struct window_layout layout = window_layout(window.words);
    state->room -= sign * (int64_t)window.tables[layout.weights + position];
    state->value += sign * (int64_t)window.tables[layout.values + position];
    state->slices += (uint64_t)sign * window.tables[layout.slices + position];
}

/** The walk backwards of find_holes, a block of draws at a time. */
struct slot_walk {
    uint64_t holes[2];
    uint32_t unseen; /* slots */
};

/** Records which of a block's steps left a hole: the bits of `found`, the latest step highest. */
SHARED_INLINE void place_holes(struct slot_walk *walk, uint64_t found, uint32_t position) {
    walk->holes[0] |= position < 64 ? found << position : 0;
    walk->holes[1] |= position < 64 ? found >> 1 >> (63 - position) : found << (position - 64);
}

SHARED_INLINE uint32_t all_slots(const struct classic_plan *plan) {
    return (1U << min_u32(plan->settings.rcl, plan->fitting)) - 1;
}

SHARED_INLINE uint32_t walk_block(struct slot_walk *walk, philox4x32_ctr_t block, uint32_t slots,
                                  uint32_t steps) {
    uint32_t found = 0;
    UNROLLED
    for (uint32_t step = 0; step < SHORT_PICKS_PER_BLOCK; step++) {
        if (step < steps) {
            uint32_t slot = take_digit(&block.v[step / SHORT_PICKS_PER_WORD], slots);
            found = 2 * found + (walk->unseen >> slot & 1);
            walk->unseen &= ~(1U << slot);
        }
    }
    return found;
}

SHARED_INLINE struct slot_walk walk_slots(const struct classic_plan *plan, uint64_t iteration) {
    struct slot_walk walk = {{0, 0}, all_slots(plan)};
    uint32_t draws = plan->window.slot_draws, slots = plan->settings.rcl;
    for (uint32_t back = 0; back < draws && walk.unseen;) {
        philox4x32_ctr_t block = random_block(plan->settings.seed, iteration, STREAM_SLOTS,
                                              back / SHORT_PICKS_PER_BLOCK);
        uint32_t steps = min_u32(draws - back, SHORT_PICKS_PER_BLOCK);
        uint32_t found = steps == SHORT_PICKS_PER_BLOCK
                             ? walk_block(&walk, block, slots, SHORT_PICKS_PER_BLOCK)
                             : walk_block(&walk, block, slots, steps);
        back += steps;
        place_holes(&walk, found, plan->window.depth - back);
    }
    return walk;
}

/** The state after the steps that choose slots. False if a hole lies before the window. */
SHARED_INLINE bool window_begin(struct window window, struct slot_walk walk,
                                struct window_state *state) {
    const struct classic_plan *plan = window.plan;
    if (walk.unseen && plan->window.depth < plan->fitting)
        return false;
    uint64_t low = walk.holes[0] | walk.unseen, high = walk.holes[1];
    UNROLLED
    for (uint32_t word = 0; word < window.words; word++)
        state->out[word] = plan->window.tail[word] | (word == 0 ? low : word == 1 ? high : 0);
    struct window_state totals;
    totals.room = plan->capacity - plan->window.start.weight;
    totals.value = plan->window.start.value;
    totals.slices = plan->window.start.slices;
    for (uint32_t holes = min_u32(plan->settings.rcl, plan->fitting); holes > 0; holes--) {
        bool in_high = low == 0;
        account_for(window, &totals, lowest_bit(in_high ? high : low) + 64U * in_high, -1);
        high &= high - in_high;
        low &= low - 1;
    }
    state->room = totals.room;
    state->value = totals.value;
    state->slices = totals.slices;
    return true;
}

/* Picks among the first `words` words alone, unless they may hold too few of the candidates. */
SHARED_INLINE enum window_step pick_within(struct window window, uint32_t words,
                                           const uint64_t *row, struct window_state *state,
                                           uint32_t *fraction) {
    uint64_t open[WINDOW_MAX_WORDS];
    uint32_t before[WINDOW_MAX_WORDS], count = 0, rcl = window.plan->settings.rcl;
    UNROLLED
    for (uint32_t word = 0; word < words; word++) {
        open[word] = state->out[word] & row[word];
        before[word] = count;
        count += count_bits(open[word]);
    }
    bool partial = words < window.words || (row[words - 1] & ROW_IS_CUT);
    if (partial & (count < rcl))
        return WINDOW_ESCAPED;
    if (count == 0)
        return WINDOW_DONE;
    uint32_t rank = take_digit(fraction, min_u32(count, rcl)), chosen = 0;
    uint64_t bits = open[0];
    uint32_t skipped = 0;
    UNROLLED
    for (uint32_t word = 1; word < words; word++) {
        bool reached = before[word] <= rank;
        chosen += reached;
        bits = select_word(reached, open[word], bits);
        skipped = (uint32_t)select_word(reached, before[word], skipped);
    }
    uint32_t position = 64 * chosen + nth_bit(bits, rank - skipped);
    flip_position(words, state, position);
    account_for(window, state, position, 1);
    return WINDOW_GOES_ON;
}

SHARED_INLINE void take_all(struct window window, const uint64_t *fitting,
                            struct window_state *state) {
    struct window_state totals = *state;
    UNROLLED
    for (uint32_t word = 0; word < window.words; word++) {
        for (uint64_t open = state->out[word] & fitting[word]; open; open &= open - 1)
            account_for(window, &totals, 64 * word + lowest_bit(open), 1);
        totals.out[word] &= ~fitting[word];
    }
    *state = totals;
}

/** One step of the construction, drawing from `fraction`. */
SHARED_INLINE enum window_step window_pick(struct window window, struct window_state *state,
                                           uint32_t *fraction) {
    size_t row = row_for(window, state->room);
    const uint64_t *fitting = fitting_positions(window, row);
    if (window.words > 2) {
        /* Wide windows come of many tiny items. Once they fit together, no pick can matter. */
        if (window.tables[window_layout(window.words).row_weights + row] <= (uint64_t)state->room) {
            take_all(window, fitting, state);
            return WINDOW_DONE;
        }
        if (pick_within(window, 2, fitting, state, fraction) == WINDOW_GOES_ON)
            return WINDOW_GOES_ON;
    }
    return pick_within(window, window.words, fitting, state, fraction);
}

/** True if the ball is on an item with no earlier one out, which would go straight back in. */
SHARED_INLINE bool drop_is_futile(struct window window, const struct window_state *state,
                                  uint64_t ball) {
    uint32_t first_out =
        state->out[0] ? lowest_bit(state->out[0]) : 64 + lowest_bit(state->out[1] | ROW_IS_CUT);
    uint32_t position = min_u32(first_out, window.plan->window.depth);
    return ball < window.tables[window_layout(window.words).slices_before + position];
}

SHARED_INLINE uint32_t position_under_ball(struct window window, const struct window_state *state,
                                           uint64_t ball) {
    const struct window_shape *shape = &window.plan->window;
    const uint64_t *slices = window.tables + window_layout(window.words).slices;
    uint64_t edge = state->slices;
    uint32_t position = 0;
    UNROLLED
    for (uint32_t passed = 1; passed <= window.words; passed++) {
        uint32_t word = window.words - passed;
        uint64_t in = shape->used[word] & ~state->out[word];
        while (in && ball < edge) {
            uint32_t bit = highest_bit(in);
            in ^= (uint64_t)1 << bit;
            position = 64 * word + bit;
            edge -= slices[position];
        }
    }
    return position;
}

SHARED_INLINE enum window_step take_first_fit(struct window window, struct window_state *state) {
    const uint64_t *row = fitting_positions(window, row_for(window, state->room));
    uint64_t bits = 0;
    uint32_t start = 0;
    UNROLLED
    for (uint32_t passed = 1; passed <= window.words; passed++) {
        uint32_t word = window.words - passed;
        uint64_t open = state->out[word] & row[word];
        start = (uint32_t)select_word(open != 0, 64 * (uint64_t)word, start);
        bits = select_word(open != 0, open, bits);
    }
    if (!bits)
        return row[window.words - 1] & ROW_IS_CUT ? WINDOW_ESCAPED : WINDOW_DONE;
    uint32_t position = start + lowest_bit(bits);
    flip_position(window.words, state, position);
    account_for(window, state, position, 1);
    return WINDOW_GOES_ON;
}

/** Drops the item under a ball that is not futile, and refills. When that does not pay, the state
 * keeps only its earlier value. */
SHARED_INLINE enum window_step window_drop(struct window window, struct window_state *state,
                                           uint64_t ball) {
    int64_t kept = state->value;
    uint32_t position = position_under_ball(window, state, ball);
    flip_position(window.words, state, position);
    account_for(window, state, position, -1);
    enum window_step step;
    do
        step = take_first_fit(window, state);
    while (step == WINDOW_GOES_ON);
    if (step == WINDOW_ESCAPED)
        return step;
    if (state->value > kept)
        return WINDOW_GOES_ON;
    state->value = kept;
    return WINDOW_DONE;
}

/** Improves a constructed state until its value is the iteration's. False if it escapes. */
SHARED_INLINE bool window_improve(struct window window, struct window_state *state,
                                  struct draws draws) {
    enum window_step step = WINDOW_GOES_ON;
    while (step == WINDOW_GOES_ON) {
        uint64_t ball = draw_ball(&draws, window.plan->settings.seed, state->slices);
        step = drop_is_futile(window, state, ball) ? WINDOW_DONE : window_drop(window, state, ball);
    }
    return step == WINDOW_DONE;
}

/** A whole iteration, leaving its value in the state. False if it escapes. */
SHARED_INLINE bool window_iterate(struct window window, uint64_t iteration,
                                  struct window_state *state) {
    if (!window_begin(window, walk_slots(window.plan, iteration), state))
        return false;
    struct draws draws = open_draws(iteration, STREAM_PICKS);
    enum window_step step = WINDOW_GOES_ON;
    for (uint32_t word = 0; step == WINDOW_GOES_ON; word++) {
        advance_word(&draws, window.plan->settings.seed, word);
        for (uint32_t pick = 0; pick < SHORT_PICKS_PER_WORD && step == WINDOW_GOES_ON; pick++)
            step = window_pick(window, state, &draws.block.v[0]);
    }
    return step == WINDOW_DONE &&
           window_improve(window, state, open_draws(iteration, STREAM_ROULETTE));
}
