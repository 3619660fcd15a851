/* An iteration of `flip`: a tabu search that adds or drops one item at a time, and swings across
 * the limits. tests/support/flip_oracle.c is the plain version. */
#pragma once

#include "methods/flip/gains.h"

enum flip_setting { OUT_TENURE, IN_TENURE, SPREAD, PRICE_STEP, CROSSES, CHANGED_SHARE };

#define NO_FLIP UINT32_MAX

struct flip_tactics {
    uint32_t out_tenure, in_tenure; /* the least moves for which an item stays, and half the most */
    float spread; /* an overload costs so much more than its price, and slack less */
    float step;   /* of the prices */
    float markup; /* of the prices, where it alternates */
};

SHARED_INLINE struct flip_tactics flip_tactics(const struct trial *trial, uint32_t items) {
    struct flip_tactics tactics = {
        min_u32((uint32_t)setting_between(trial, OUT_TENURE, 3, 40), items / 4 + 1),
        min_u32((uint32_t)setting_between(trial, IN_TENURE, 1, 10), items / 8),
        setting_between(trial, SPREAD, 0.01F, 0.5F),
        setting_between(trial, PRICE_STEP, 0.002F, 0.1F),
        setting_between(trial, PRICE_STEP, 0.7F, 2)};
    return tactics;
}

/** What a unit of each row's load is worth, and how that is steered. */
struct flip_prices {
    float of[FLIP_ROWS];
    float rush;         /* a further step, which fades */
    float sizes[KINDS]; /* running means of the moves' changes */
};

SHARED_INLINE struct flip_prices first_prices(const struct trial *trial) {
    const struct flip_plan *plan = (const struct flip_plan *)trial->plan;
    bool is_known = trial->prices[0] > 0;
    struct flip_prices prices = {{0}, is_known ? 0 : 0.25F, {1}};
    UNROLLED
    for (uint32_t row = 0; row < FLIP_ROWS; row++) {
        prices.of[row] = is_known ? trial->prices[row] : plan->prices[row];
        prices.sizes[FIRST_LOAD + row] = 1 / plan->prices[row];
    }
    return prices;
}

/* Shared elements make each further item cheaper, so no price would hold the load at its limit. The
 * search then alternates, at a price that follows what its moves gain for their load. Otherwise a
 * price rises while its row is overloaded, and falls while it is not. */
SHARED_INLINE void steer_prices(struct flip_prices *prices, const struct flip_plan *plan,
                                const struct flip_point *point, uint32_t flipped,
                                const struct flip_tactics *tactics) {
    const float range = 0x1p12F, memory = 1.0F / 32, fading = 0.98F;
    float factor = 1 + tactics->step + prices->rush;
    prices->rush = prices->rush > 0x1p-12F ? prices->rush * fading : 0;
    FOR_FEW (kind, FIRST_LOAD + point->rows, KINDS) {
        int32_t change = changes_of(point, kind)[flipped];
        prices->sizes[kind] +=
            ((float)(max_i32(change, -change) + 1) - prices->sizes[kind]) * memory;
    }
    FOR_FEW (row, point->rows, FLIP_ROWS) {
        float price = point->excess[row] > 0 ? prices->of[row] * factor : prices->of[row] / factor;
        if (plan->alternates)
            price = tactics->markup * prices->sizes[GAIN] / prices->sizes[FIRST_LOAD + row];
        prices->of[row] = clamp_float(price, plan->prices[row] / range, plan->prices[row] * range);
    }
}

/** Which flips a move may make, and how it judges them. */
struct flip_rule {
    int32_t newest;                          /* of the states that may flip */
    int32_t barred;                          /* a state's lowest bit, or neither */
    int32_t needed;                          /* gain for a new best solution */
    float over[FLIP_ROWS], under[FLIP_ROWS]; /* the prices of overload and slack */
    float penalty;                           /* of the solution as it is */
};

SHARED_INLINE struct flip_rule flip_rule(const struct flip_plan *plan,
                                         const struct flip_point *point,
                                         const struct flip_prices *prices, float spread,
                                         uint32_t move, int64_t best) {
    const int64_t most = 1 << 30;
    struct flip_rule rule;
    rule.newest = 2 * (int32_t)move + 1;
    rule.barred = plan->alternates ? fits(point) : 2;
    rule.needed = (int32_t)min_i64(max_i64(best - point->gain, -most), most);
    rule.penalty = 0;
    spread = plan->alternates ? 0 : spread;
    FOR_FEW (row, point->rows, FLIP_ROWS) {
        rule.over[row] = prices->of[row] * (1 + spread);
        rule.under[row] = prices->of[row] * (1 - spread);
        rule.penalty +=
            (point->excess[row] > 0 ? rule.over[row] : rule.under[row]) * (float)point->excess[row];
    }
    return rule;
}

/* A flip that gives a new best solution comes before any other, and `luck` settles ties. It gives
 * the item, or NO_FLIP. */
SHARED_INLINE uint32_t best_flip(const struct flip_point *point, const struct flip_rule *rule,
                                 uint32_t luck) {
    const uint32_t shuffle = luck & (uint32_t)point->mask;
    const int32_t *__restrict__ changes = point->scratch.changes;
    const int32_t *__restrict__ states = point->scratch.states;
    const size_t width = point->width;
    int32_t best = NO_RANK;
    FOR_LANES (item, 0, point->width) {
        int32_t gain = changes[item], worst = 0;
        float score = (float)gain + rule->penalty;
        FOR_FEW (row, point->rows, FLIP_ROWS) {
            int32_t excess = point->excess[row] + changes[(FIRST_LOAD + row) * width + item];
            float over = rule->over[row], under = rule->under[row];
            score -= (excess > 0 ? over : under) * (float)excess;
            worst = max_i32(worst, excess);
        }
        float lead = (float)(gain - rule->needed) * 0x1p80F;
        score = ((worst == 0) & (gain > rule->needed)) ? lead : score;
        int32_t rank = rank_of(score, point->mask, item ^ shuffle);
        bool is_free = (states[item] <= rule->newest) & ((states[item] & 1) != rule->barred);
        best = max_i32(best, rank_if(is_free, rank));
    }
    best = max_of_lanes(best);
    return best == NO_RANK ? NO_FLIP : (uint32_t)(best & point->mask) ^ shuffle;
}

/* So many 256ths of the items, by lot, get the choice that `other` has. With NULL they go out. */
SHARED_INLINE void copy_choices(struct flip_point *point, const struct elite *other, uint32_t share,
                                uint32_t salt) {
    for (uint32_t first = 0; first < point->items; first += LANES) {
        uint32_t item = first + this_lane();
        for (uint32_t lanes =
                 lanes_where(item < point->items && scramble(salt, item) >> 24 < share);
             lanes; lanes &= lanes - 1) {
            item = first + lowest_bit(lanes);
            if (is_taken(point, item) != (other && choices_of(other)[item]))
                push_item(point, item, 0, 0);
        }
    }
}

/* Gives the gain that a finding must beat. */
SHARED_INLINE int64_t start_flipping(struct trial *trial, struct flip_point *point) {
    uint32_t salt = (uint32_t)draw_word(&trial->generator);
    int64_t to_beat = -((int64_t)1 << 60);
    if (!trial->parent)
        push_item(point, take_digit(&salt, point->items), 0, 0);
    for (int pass = 0; trial->parent && pass < 2; pass++) {
        const struct elite *mate = setting_byte(trial, CROSSES) >= 64 ? trial->mate : NULL;
        to_beat = point->gain - 1;
        copy_choices(point, pass == 0 ? trial->parent : mate,
                     pass == 0 ? 256 : 32 + setting_byte(trial, CHANGED_SHARE) / 2, salt);
    }
    return to_beat;
}

SHARED_INLINE void flip_search_with(struct trial *trial, uint32_t rows) {
    const struct flip_plan *plan = (const struct flip_plan *)trial->plan;
    struct flip_point point = empty_point(plan, trial->scratch, rows);
    struct flip_tactics tactics = flip_tactics(trial, point.items);
    struct flip_prices prices = first_prices(trial);
    int64_t best = start_flipping(trial, &point);
    bool found = false;
    for (uint32_t move = 0; move < plan->moves; move++) {
        if (fits(&point) && point.gain > best) {
            best = point.gain;
            found = true;
            FOR_LANES (item, 0, point.items)
                trial->choices[item] = is_taken(&point, item);
        }
        uint64_t luck = draw_word(&trial->generator);
        struct flip_rule rule = flip_rule(plan, &point, &prices, tactics.spread, move, best);
        uint32_t item = best_flip(&point, &rule, (uint32_t)luck), fraction = (uint32_t)(luck >> 32);
        if (item == NO_FLIP)
            continue;
        uint32_t out = tactics.out_tenure + take_digit(&fraction, tactics.out_tenure + 1);
        uint32_t in = tactics.in_tenure + take_digit(&fraction, tactics.in_tenure + 1);
        push_item(&point, item, move + 1 + in, move + 1 + out);
        steer_prices(&prices, plan, &point, item, &tactics);
    }
    sync_lanes();
    trial->moves = plan->moves;
    trial->value = found ? plan->constant + value_of_items(&point, trial->choices) : NO_SOLUTION;
    UNROLLED
    for (uint32_t row = 0; row < FLIP_ROWS; row++)
        trial->prices[row] = prices.of[row];
}

SHARED_INLINE void flip_search(struct trial *trial) {
    if (((const struct flip_plan *)trial->plan)->rows == 1)
        flip_search_with(trial, 1);
    else
        flip_search_with(trial, FLIP_ROWS);
}
