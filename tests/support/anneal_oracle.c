/* It sums in 64 bits, so it also shows that the tuned code's 32 are enough. */
#include "core/random.h"
#include "presolve/instance.h"
#include "support/anneal_case.h"

#include <string.h>

struct walk {
    const struct anneal_core *core;
    struct core_arrays arrays;
    bool in[MAX_CORE_ITEMS], *best_items;
    uint32_t slots[MAX_CORE_ITEMS], slot_count;
    int64_t best;
    /* Of the items that are in, as `add_up` leaves them. */
    int64_t value, loads[MAX_CONSTRAINTS], weights[MAX_CONSTRAINTS];
};

static void add_up(struct walk *walk) {
    uint32_t rows = walk->core->rows;
    walk->value = walk->core->fixed_value;
    memset(walk->loads, 0, sizeof walk->loads);
    memset(walk->weights, 0, sizeof walk->weights);
    for (uint32_t item = 0; item < walk->core->count; item++) {
        walk->value += walk->in[item] ? walk->arrays.values[item] : 0;
        for (uint32_t row = 0; walk->in[item] && row < rows; row++) {
            walk->loads[row] += walk->arrays.loads[item * rows + row];
            walk->weights[row] += walk->arrays.weights[item * rows + row];
        }
    }
}

static int64_t overload_with(const struct walk *walk, uint32_t item) {
    int64_t overload = 0;
    for (uint32_t row = 0; row < walk->core->rows; row++) {
        int64_t load = walk->loads[row] + walk->arrays.loads[item * walk->core->rows + row];
        overload += max_i64(load - walk->arrays.limits[row], 0);
    }
    return overload;
}

static void keep_if_best(struct walk *walk, uint32_t item) {
    for (uint32_t row = 0; row < walk->core->rows; row++)
        if (walk->weights[row] + walk->arrays.weights[item * walk->core->rows + row] >
            walk->arrays.room[row])
            return;
    if (walk->value + walk->arrays.values[item] > walk->best) {
        walk->best = walk->value + walk->arrays.values[item];
        memcpy(walk->best_items, walk->in, sizeof walk->in);
        walk->best_items[item] = true;
    }
}

static void start(struct walk *walk, uint64_t seed, uint64_t iteration) {
    walk->slots[walk->slot_count++] = NO_ITEM;
    for (uint32_t place = 0; place + 1 < walk->core->count; place++) {
        uint32_t item = walk->arrays.greedy_order[place];
        uint64_t word = random_block(seed, iteration, 0, place).v[0];
        add_up(walk);
        if (word * walk->core->count >> 32 >= walk->core->skips && overload_with(walk, item) == 0) {
            walk->in[item] = true;
            walk->slots[walk->slot_count++] = item;
        }
    }
}

static bool step(struct walk *walk, uint32_t slot, const int32_t *noise, int64_t temperature,
                 int64_t leniency) {
    walk->in[walk->slots[slot]] = false;
    add_up(walk);
    bool any_fit = false;
    int64_t best_score = INT64_MIN;
    uint32_t drawn = NO_ITEM;
    for (uint32_t item = walk->core->count; item-- > 0;) {
        if (walk->in[item])
            continue;
        int64_t overload = overload_with(walk, item);
        int64_t score = (walk->arrays.merits[item] * leniency >> 16) - overload +
                        noise[item] * (temperature * leniency / 65536 / NOISE_UNIT + 1);
        if (score >> ITEM_BITS > best_score)
            best_score = score >> ITEM_BITS, drawn = item;
        any_fit |= overload == 0;
        keep_if_best(walk, item);
    }
    walk->in[drawn] = drawn != NO_ITEM;
    if (slot > 0)
        walk->slots[slot] = drawn == NO_ITEM ? walk->slots[--walk->slot_count] : drawn;
    else if (drawn != NO_ITEM)
        walk->slots[walk->slot_count++] = drawn;
    return any_fit;
}

int64_t anneal_oracle(const struct anneal_plan *plan, uint64_t iteration, bool *best_items) {
    const struct anneal_core *core = &plan->cores[iteration % plan->core_count];
    struct walk walk = {core, core_arrays(plan, core), .best = plan->start_value};
    walk.best_items = best_items;
    start(&walk, plan->seed, iteration);
    uint32_t slot = 0, random = random_block(plan->seed, iteration, 1, 0).v[0];
    int64_t temperature = core->temperature, leniency = core->leniency;
    for (uint32_t stage = 0; stage < core->stages; stage++) {
        bool any_fit = false;
        for (uint32_t i = 0; i < core->steps_per_stage; i++) {
            slot = slot + 1 < walk.slot_count ? slot + 1 : 0;
            random = random * 747796405U + 2891336453U;
            any_fit |= step(&walk, slot, &plan->noise[random >> 21], temperature, leniency);
        }
        temperature = temperature * core->cooling / 65536;
        if (stage < core->tightening_stages)
            leniency = leniency * core->tightening / 65536;
        else
            leniency = any_fit ? min_i64(leniency + leniency / 32, 65536)
                               : max_i64(leniency - leniency / 32, 1024);
    }
    return walk.best;
}
