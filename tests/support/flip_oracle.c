/* An iteration of `flip` as docs/structured.md tells it, with every change added up anew. It takes
 * only the settings and the first prices from the real one. */
#include "methods/flip/search.h"
#include "support/structured_case.h"

enum { MOST = 256 };

struct plain_flip {
    const struct flip_plan *plan;
    struct flip_arrays arrays;
    uint32_t items;
    bool taken[MOST];
    uint32_t free_from[MOST];
};

#define FOR_LINKS(link, links, list) \
    for (uint32_t link = (links).starts[list]; (link) < (links).starts[(list) + 1]; (link)++)

static int64_t amount(const struct plain_flip *plain, uint32_t kind, uint32_t number) {
    return plain->arrays.amounts[kind * (plain->items + plain->plan->elements) + number];
}

static bool is_needed(const struct plain_flip *plain, uint32_t element, uint32_t except) {
    FOR_LINKS (link, plain->arrays.users, element)
        if (plain->arrays.users.ends[link] != except &&
            plain->taken[plain->arrays.users.ends[link]])
            return true;
    return false;
}

/* The gain, or a row's excess. With `is_exact` it is the value. */
static int64_t total(const struct plain_flip *plain, uint32_t kind, bool is_exact) {
    const struct flip_arrays *arrays = &plain->arrays;
    int64_t sum = kind == GAIN ? 0 : -plain->plan->limits[kind - FIRST_LOAD];
    for (uint32_t number = 0; number < plain->items + plain->plan->elements; number++)
        if (number < plain->items ? plain->taken[number]
                                  : is_needed(plain, number - plain->items, MOST))
            sum += is_exact ? arrays->values[number] : amount(plain, kind, number);
    for (uint32_t item = 0; kind == GAIN && item < plain->items; item++)
        FOR_LINKS (link, arrays->pairs, item)
            if (arrays->pairs.ends[link] < item && plain->taken[item] &&
                plain->taken[arrays->pairs.ends[link]])
                sum += is_exact ? arrays->pair_values[link] : arrays->pair_gains[link];
    return sum;
}

static int64_t change(const struct plain_flip *plain, uint32_t kind, uint32_t item) {
    const struct flip_arrays *arrays = &plain->arrays;
    int64_t sum = amount(plain, kind, item);
    FOR_LINKS (link, arrays->needs, item)
        if (!is_needed(plain, arrays->needs.ends[link], item))
            sum += amount(plain, kind, plain->items + arrays->needs.ends[link]);
    FOR_LINKS (link, arrays->pairs, item)
        sum +=
            kind == GAIN && plain->taken[arrays->pairs.ends[link]] ? arrays->pair_gains[link] : 0;
    FOR_LINKS (link, arrays->conflicts, item)
        sum -= plain->taken[arrays->conflicts.ends[link]] *
               amount(plain, kind, arrays->conflicts.ends[link]);
    return plain->taken[item] ? -sum : sum;
}

static void push(struct plain_flip *plain, uint32_t item, uint32_t in_until, uint32_t out_until) {
    FOR_LINKS (link, plain->arrays.conflicts, item) {
        uint32_t other = plain->arrays.conflicts.ends[link];
        plain->free_from[other] = plain->taken[other] ? out_until : plain->free_from[other];
        plain->taken[other] = false;
    }
    plain->taken[item] ^= true;
    plain->free_from[item] = plain->taken[item] ? in_until : out_until;
}

static bool all_fit(const struct plain_flip *plain) {
    for (uint32_t row = 0; row < plain->plan->rows; row++)
        if (total(plain, FIRST_LOAD + row, false) > 0)
            return false;
    return true;
}

static int64_t start(struct plain_flip *plain, struct trial *trial) {
    uint32_t salt = (uint32_t)draw_word(&trial->generator);
    if (!trial->parent) {
        plain->taken[take_digit(&salt, plain->items)] = true;
        return -((int64_t)1 << 60);
    }
    for (uint32_t item = 0; item < plain->items; item++)
        plain->taken[item] = choices_of(trial->parent)[item];
    int64_t gain = total(plain, GAIN, false);
    bool crosses = trial->mate && setting_byte(trial, CROSSES) >= 64;
    for (uint32_t item = 0; item < plain->items; item++)
        if (scramble(salt, item) >> 24 < 32 + setting_byte(trial, CHANGED_SHARE) / 2 &&
            plain->taken[item] != (crosses && choices_of(trial->mate)[item]))
            push(plain, item, 0, 0);
    return gain - 1;
}

static float charge(float price, float spread, int64_t excess) {
    return price * (excess > 0 ? 1 + spread : 1 - spread) * (float)excess;
}

static uint32_t choose(const struct plain_flip *plain, const float *prices, float spread,
                       uint32_t move, int64_t needed, uint32_t luck) {
    const int32_t mask = mask_for(whole_vectors(plain->items));
    const bool only_adds = all_fit(plain);
    int64_t excess[FLIP_ROWS];
    int32_t best = NO_RANK;
    uint32_t chosen = NO_FLIP;
    float penalty = 0;
    for (uint32_t row = 0; row < plain->plan->rows; row++) {
        excess[row] = total(plain, FIRST_LOAD + row, false);
        penalty += charge(prices[row], spread, excess[row]);
    }
    for (uint32_t item = 0; item < plain->items; item++) {
        if (plain->free_from[item] > move ||
            (plain->plan->alternates && plain->taken[item] == only_adds))
            continue;
        int64_t gain = change(plain, GAIN, item);
        float score = (float)gain + penalty;
        bool improves = gain > needed;
        for (uint32_t row = 0; row < plain->plan->rows; row++) {
            int64_t after = excess[row] + change(plain, FIRST_LOAD + row, item);
            score -= charge(prices[row], spread, after);
            improves &= after <= 0;
        }
        int32_t rank = rank_of(improves ? (float)(gain - needed) * 0x1p80F : score, mask,
                               (item ^ luck) & (uint32_t)mask);
        chosen = rank > best ? item : chosen;
        best = max_i32(best, rank);
    }
    return chosen;
}

static void steer(const struct plain_flip *plain, struct flip_prices *prices,
                  struct flip_tactics tactics, uint32_t flipped) {
    float factor = 1 + tactics.step + prices->rush;
    prices->rush = prices->rush > 0x1p-12F ? prices->rush * 0.98F : 0;
    for (uint32_t kind = 0; kind < FIRST_LOAD + plain->plan->rows; kind++)
        prices->sizes[kind] +=
            ((float)(llabs(change(plain, kind, flipped)) + 1) - prices->sizes[kind]) / 32;
    for (uint32_t row = 0; row < plain->plan->rows; row++) {
        float price = plain->plan->alternates
                          ? tactics.markup * prices->sizes[GAIN] / prices->sizes[FIRST_LOAD + row]
                      : total(plain, FIRST_LOAD + row, false) > 0 ? prices->of[row] * factor
                                                                  : prices->of[row] / factor;
        prices->of[row] =
            fminf(fmaxf(price, plain->plan->prices[row] / 4096), plain->plan->prices[row] * 4096);
    }
}

struct trial_result flip_oracle(const struct population_plan *head,
                                const struct population_epoch *epoch, uint64_t iteration,
                                void *scratch, struct elite *finding) {
    const struct flip_plan *plan = (const void *)head;
    struct plain_flip plain = {plan, flip_arrays(plan, plan), head->decisions};
    struct trial trial = begin_trial(head, epoch, iteration, scratch, finding);
    struct flip_tactics tactics = flip_tactics(&trial, plain.items);
    struct flip_prices prices = first_prices(&trial);
    assert_in_range(plain.items, 1, MOST);
    for (int64_t best = start(&plain, &trial); trial.moves < plan->moves; trial.moves++) {
        int64_t gain = total(&plain, GAIN, false);
        if (gain > best && all_fit(&plain)) {
            best = gain;
            trial.value = plan->constant + total(&plain, GAIN, true);
            for (uint32_t item = 0; item < plain.items; item++)
                trial.choices[item] = plain.taken[item];
        }
        uint64_t luck = draw_word(&trial.generator);
        uint32_t item =
            choose(&plain, prices.of, plan->alternates ? 0 : tactics.spread, trial.moves,
                   min_i64(max_i64(best - gain, -(1 << 30)), 1 << 30), (uint32_t)luck);
        if (item == NO_FLIP)
            continue;
        uint32_t fraction = (uint32_t)(luck >> 32);
        uint32_t out = tactics.out_tenure + take_digit(&fraction, tactics.out_tenure + 1);
        uint32_t in = tactics.in_tenure + take_digit(&fraction, tactics.in_tenure + 1);
        push(&plain, item, trial.moves + 1 + in, trial.moves + 1 + out);
        steer(&plain, &prices, tactics, item);
    }
    memcpy(trial.prices, prices.of, sizeof trial.prices);
    return end_trial(&trial, epoch, iteration, finding);
}
