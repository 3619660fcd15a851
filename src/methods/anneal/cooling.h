/* One cooling run, for the CPU and the GPU alike. docs/anneal.md defines it, and
 * tests/support/anneal_oracle.c is the plain version. */
#pragma once

#include "backends/lanes.h"
#include "core/random.h"
#include "methods/anneal/plan.h"
#include "presolve/instance.h"

enum { START_STREAM, STEP_STREAM, PLAN_STREAM };

enum {
    MAX_LENIENCY = 1 << FACTOR_BITS,
    MIN_LENIENCY = MAX_LENIENCY / 64,
    STEERING = 32, /* a stage changes the leniency by one part in so many */
    /* Taken from the appeal of an item that cannot be added, which then loses to every other. */
    BARRED = 1 << 30,
};

/** The memory that the lanes of one iteration share. */
struct __attribute__((aligned(32))) anneal_scratch {
    int32_t appeals[MAX_CORE_ITEMS]; /* merit times leniency */
    int32_t slack[MAX_CONSTRAINTS];  /* limit less load */
    uint16_t slots[MAX_CORE_ITEMS];  /* NO_ITEM, then the items that are in */
};

/** The same in every lane. */
struct cooling {
    struct core_arrays core;
    uint32_t count, rows;
    struct anneal_scratch *scratch;
    uint32_t slot_count, slot, random;
    int32_t total_slack;
    int64_t value, best;
    bool *best_items; /* or NULL */
};

struct step_choice {
    uint32_t drawn;
    int32_t dearest_fit; /* the last item that overloads no row, or -1 */
};

SHARED_INLINE bool is_barred(int32_t appeal) {
    return appeal < -BARRED / 2;
}

/* With a `sign` of 1 the item goes in, and with -1 it comes out. Slots are the caller's matter. */
SHARED_INLINE void move_item(struct cooling *run, uint32_t item, int32_t sign) {
    int32_t *__restrict__ slack = run->scratch->slack;
    const int32_t *__restrict__ loads = run->core.loads + (size_t)item * run->rows;
    sync_lanes();
    for (size_t row = this_lane(); row < run->rows; row += LANES)
        slack[row] -= sign * loads[row];
    if (this_lane() == 0 && item != NO_ITEM)
        run->scratch->appeals[item] -= sign * BARRED;
    sync_lanes();
    run->total_slack -= sign * run->core.total_loads[item];
    run->value += sign * run->core.values[item];
}

SHARED_INLINE void set_slot(struct cooling *run, uint32_t slot, uint32_t item) {
    ON_ONE_LANE(run->scratch->slots[slot] = (uint16_t)item);
}

SHARED_INLINE void start_greedily(struct cooling *run, uint32_t skips, uint64_t seed,
                                  uint64_t iteration) {
    struct anneal_scratch *scratch = run->scratch;
    sync_lanes();
    for (uint32_t item = this_lane(); item < whole_tiles(run->count); item += LANES)
        scratch->appeals[item] = item < run->count ? 0 : -BARRED;
    for (uint32_t row = this_lane(); row < run->rows; row += LANES)
        scratch->slack[row] = run->core.limits[row];
    for (uint32_t row = 0; row < run->rows; row++)
        run->total_slack += run->core.limits[row];
    set_slot(run, run->slot_count++, NO_ITEM);
    for (uint32_t place = 0; place + 1 < run->count; place++) {
        uint32_t item = run->core.greedy_order[place];
        uint32_t fraction = random_block(seed, iteration, START_STREAM, place).v[0];
        bool takes = take_digit(&fraction, run->count) >= skips;
        for (uint32_t row = this_lane(); row < run->rows; row += LANES)
            takes &= run->core.loads[item * run->rows + row] <= scratch->slack[row];
        if (in_all_lanes(takes)) {
            move_item(run, item, 1);
            set_slot(run, run->slot_count++, item);
        }
    }
}

SHARED_INLINE void set_appeals(struct cooling *run, uint32_t leniency) {
    int32_t *__restrict__ appeals = run->scratch->appeals;
    const int32_t *__restrict__ merits = run->core.merits;
    const size_t end = whole_tiles(run->count);
    sync_lanes();
    for (size_t item = this_lane(); item < end; item += LANES) {
        /* The whole product, shifted, in two halves that vectors of 32 bits can hold. */
        int32_t high = (merits[item] >> FACTOR_BITS) * (int32_t)leniency;
        uint32_t low = (uint32_t)(uint16_t)merits[item] * leniency >> FACTOR_BITS;
        appeals[item] = high + (int32_t)low - (is_barred(appeals[item]) ? BARRED : 0);
    }
    sync_lanes();
}

/* Draws an item to add, with odds of exp((appeal - overload) / temperature): the highest score
 * after Gumbel noise has just those. A row's overload is max(load, slack) - slack. */
SHARED_INLINE struct step_choice choose(const struct cooling *run, const int32_t *noise,
                                        int32_t noise_scale) {
    enum { OWN = TILE / LANES };
    const struct anneal_scratch *scratch = run->scratch;
    const int32_t *loads = run->core.tiled_loads + this_lane();
    int32_t best_score = INT32_MIN, dearest_fit = -1;
    for (size_t first = this_lane(); first < whole_tiles(run->count); first += TILE) {
        int32_t overloads[OWN];
        for (size_t i = 0; i < OWN; i++)
            overloads[i] = -run->total_slack;
        for (uint32_t row = 0; row < run->rows; row++, loads += TILE)
            for (size_t i = 0; i < OWN; i++)
                overloads[i] += max_i32(loads[i], scratch->slack[row]);
        for (int32_t i = 0; i < OWN; i++) {
            int32_t item = (int32_t)first + i, appeal = (scratch->appeals + first)[i];
            int32_t score = appeal - overloads[i] + (noise + first)[i] * noise_scale;
            best_score = max_i32(best_score, (score & -MAX_CORE_ITEMS) | item);
            dearest_fit = max_i32(dearest_fit, item | -((overloads[i] != 0) | is_barred(appeal)));
        }
    }
    struct step_choice choice = {(uint32_t)max_of_lanes(best_score) % MAX_CORE_ITEMS,
                                 max_of_lanes(dearest_fit)};
    return choice;
}

/* Loads are rounded, so a new best is settled on the exact weights. The current slot is empty. */
SHARED_INLINE void keep_best_fit(struct cooling *run, int32_t dearest_fit) {
    const struct anneal_scratch *scratch = run->scratch;
    const uint32_t lane = this_lane(), own = (run->rows + LANES - 1 - lane) / LANES;
    int64_t room[MAX_CONSTRAINTS / LANES];
    for (size_t i = 0; i < own; i++)
        room[i] = run->core.room[lane + i * LANES];
    for (uint32_t slot = 1; slot < run->slot_count; slot++) {
        size_t item = slot == run->slot ? (size_t)NO_ITEM : scratch->slots[slot];
        for (size_t i = 0; i < own; i++)
            room[i] -= run->core.weights[item * run->rows + lane + i * LANES];
    }
    for (int32_t item = dearest_fit; item >= 0 && run->value + run->core.values[item] > run->best;
         item--) {
        bool fits = !is_barred(scratch->appeals[item]);
        for (size_t i = 0; fits && i < own; i++)
            fits = run->core.weights[(size_t)item * run->rows + lane + i * LANES] <= room[i];
        if (!in_all_lanes(fits))
            continue;
        run->best = run->value + run->core.values[item];
        for (uint32_t i = 0; run->best_items && i < run->count; i++)
            run->best_items[i] = is_barred(scratch->appeals[i]) || i == (uint32_t)item;
    }
}

/* Empties the next slot and draws what to put there. Returns whether any choice would fit. */
SHARED_INLINE bool take_step(struct cooling *run, const int32_t *noise, int32_t noise_scale) {
    run->slot = run->slot + 1 < run->slot_count ? run->slot + 1 : 0;
    run->random = run->random * 747796405U + 2891336453U;
    uint32_t removed = run->scratch->slots[run->slot];
    move_item(run, removed, -1);
    struct step_choice choice =
        choose(run, noise + (run->random >> (32 - NOISE_BITS)), noise_scale);
    if (choice.dearest_fit >= 0 && run->value + run->core.values[choice.dearest_fit] > run->best)
        keep_best_fit(run, choice.dearest_fit);
    if (choice.drawn == removed) {
        move_item(run, removed,
                  1); /* the usual case, which a CPU begins before the draw is known */
    } else {
        move_item(run, choice.drawn, 1);
        if (removed == NO_ITEM)
            set_slot(run, run->slot_count++, choice.drawn);
        else if (choice.drawn == NO_ITEM)
            set_slot(run, run->slot, run->scratch->slots[--run->slot_count]);
        else
            set_slot(run, run->slot, choice.drawn);
    }
    return choice.dearest_fit >= 0;
}

SHARED_INLINE uint32_t apply_factor(uint32_t number, uint32_t factor) {
    return (uint32_t)((uint64_t)number * factor >> FACTOR_BITS);
}

/** Returns the iteration's value. If that beats the plan's start, `best_items`, unless it is NULL,
 * gets a flag for each item of the iteration's core. */
SHARED_INLINE int64_t cool(const struct anneal_plan *plan, uint64_t iteration,
                           struct anneal_scratch *scratch, bool *best_items) {
    const struct anneal_core *core = core_of(plan, iteration);
    struct cooling run = {.core = core_arrays(plan, core),
                          .count = core->count,
                          .rows = core->rows,
                          .scratch = scratch,
                          .slot_count = 0,
                          .slot = 0,
                          .random = random_block(plan->seed, iteration, STEP_STREAM, 0).v[0],
                          .total_slack = 0,
                          .value = core->fixed_value,
                          .best = plan->start_value,
                          .best_items = best_items};
    start_greedily(&run, core->skips, plan->seed, iteration);
    uint32_t temperature = core->temperature, leniency = core->leniency;
    for (uint32_t stage = 0; stage < core->stages; stage++) {
        int32_t noise_scale = (int32_t)apply_factor(temperature, leniency) / NOISE_UNIT + 1;
        bool any_fit = false;
        set_appeals(&run, leniency);
        for (uint32_t step = 0; step < core->steps_per_stage; step++)
            any_fit |= take_step(&run, plan->noise, noise_scale);
        temperature = apply_factor(temperature, core->cooling);
        if (stage < core->tightening_stages)
            leniency = apply_factor(leniency, core->tightening);
        else if (any_fit)
            leniency = min_u32(leniency + leniency / STEERING, MAX_LENIENCY);
        else
            leniency = max_u32(leniency - leniency / STEERING, MIN_LENIENCY);
    }
    return run.best;
}
