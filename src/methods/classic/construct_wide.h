/* Construction with --alpha or a very long list, in O(n log n). The items that are out and still
 * fit are a bit set with a Fenwick tree of counts over its words. */
#pragma once

#include "methods/classic/draws.h"
#include "methods/classic/packing.h"

struct open_items {
    struct scratch bits, counts;
    uint32_t count;
};

SHARED_INLINE size_t set_words(uint32_t items) {
    return items / 32 + 1;
}

SHARED_INLINE struct open_items open_all_items(struct scratch *scratch, uint32_t items) {
    uint32_t words = (uint32_t)set_words(items);
    struct open_items open;
    open.bits = carve(scratch, words);
    open.counts = carve(scratch, words);
    open.count = items;
    for (uint32_t node = 1; node <= words; node++) {
        *cell(open.bits, node - 1) = node < words ? UINT32_MAX : (1U << items % 32) - 1;
        *cell(open.counts, node - 1) = min_u32(node * 32, items) - (node & (node - 1)) * 32;
    }
    return open;
}

SHARED_INLINE void close_item(struct open_items *open, uint32_t item) {
    uint32_t *word = cell(open->bits, item / 32), bit = 1U << item % 32;
    if (!(*word & bit))
        return;
    *word ^= bit;
    open->count--;
    for (size_t node = item / 32; node < open->counts.size; node |= node + 1)
        --*cell(open->counts, node);
}

SHARED_INLINE uint32_t open_before(const struct open_items *open, uint32_t item) {
    uint32_t count = count_bits(*cell(open->bits, item / 32) & ((1U << item % 32) - 1));
    for (uint32_t node = item / 32; node > 0; node &= node - 1)
        count += *cell(open->counts, node - 1);
    return count;
}

SHARED_INLINE uint32_t nth_open(const struct open_items *open, uint32_t rank) {
    uint32_t word = 0;
    for (uint32_t step = 1U << highest_bit(open->counts.size); step > 0; step /= 2) {
        if (word + step > open->counts.size)
            continue;
        uint32_t skipped = *cell(open->counts, word + step - 1);
        uint32_t skip = 0U - (skipped <= rank);
        rank -= skipped & skip;
        word += step & skip;
    }
    return word * 32 + nth_bit(*cell(open->bits, word), rank);
}

/* Alpha's threshold multiplies three 63-bit numbers and a 30-bit one. */
struct uint256 {
    uint128 low, high;
};

SHARED_INLINE struct uint256 wide_times(struct uint256 a, int64_t factor) {
    uint64_t b = (uint64_t)factor;
    uint128 bottom = (uint128)(uint64_t)a.low * b;
    uint128 middle = (a.low >> 64) * b + (bottom >> 64);
    struct uint256 product = {middle << 64 | (uint64_t)bottom, a.high * b + (middle >> 64)};
    return product;
}

SHARED_INLINE struct uint256 wide_product(int64_t a, int64_t b, int64_t c) {
    struct uint256 pair = {(uint128)(uint64_t)a * (uint64_t)b, 0};
    return wide_times(pair, c);
}

/* The first item whose ratio is under (1 - alpha) x best's + alpha x worst's. */
SHARED_INLINE uint32_t first_below_threshold(const struct classic_view *view, uint32_t best,
                                             uint32_t worst) {
    int64_t alpha = view->plan.settings.alpha;
    struct uint256 above =
        wide_product(value_of(view, best), weight_of(view, worst), ALPHA_ONE - alpha);
    struct uint256 rest = wide_product(value_of(view, worst), weight_of(view, best), alpha);
    above.low += rest.low;
    above.high += rest.high + (above.low < rest.low);
    struct uint256 below = wide_product(weight_of(view, best), weight_of(view, worst), ALPHA_ONE);
    uint32_t low = best + 1, high = worst + 1;
    while (low < high) {
        uint32_t item = low + (high - low) / 2;
        struct uint256 has = wide_times(below, value_of(view, item));
        struct uint256 needs = wide_times(above, weight_of(view, item));
        if (has.high > needs.high || (has.high == needs.high && has.low >= needs.low))
            low = item + 1;
        else
            high = item;
    }
    return low;
}

/* The threshold moves only when the best or the worst open item does. */
struct threshold {
    uint32_t best, worst, first_below;
};

SHARED_INLINE uint32_t wide_list_size(const struct classic_view *view,
                                      const struct open_items *open, struct threshold *threshold) {
    if (view->plan.settings.rcl)
        return min_u32(view->plan.settings.rcl, open->count);
    uint32_t best = nth_open(open, 0), worst = nth_open(open, open->count - 1);
    if (best != threshold->best || worst != threshold->worst) {
        threshold->best = best;
        threshold->worst = worst;
        threshold->first_below = first_below_threshold(view, best, worst);
    }
    return open_before(open, threshold->first_below);
}

/** Fills all of `packing` but its value. False if the scratch is too small. */
SHARED_INLINE bool construct_wide(const struct classic_view *view, uint64_t iteration,
                                  struct scratch scratch, struct packing *packing) {
    const struct classic_plan *plan = &view->plan;
    struct open_items open = open_all_items(&scratch, plan->count);
    struct scratch taken = carve(&scratch, set_words(plan->count));
    for (size_t word = 0; word < taken.size; word++)
        *cell(taken, word) = 0;
    struct draws draws = open_draws(iteration, STREAM_PICKS);
    struct threshold threshold = {UINT32_MAX, UINT32_MAX, 0};
    packing->room = plan->capacity;
    for (const uint32_t *heaviest = view->heaviest_first; open.count > 0;) {
        uint32_t size = wide_list_size(view, &open, &threshold);
        uint32_t item = nth_open(&open, draw_pick(&draws, &plan->settings, size));
        close_item(&open, item);
        *cell(taken, item / 32) |= 1U << item % 32;
        packing->room -= weight_of(view, item);
        while (open.count > 0 && weight_of(view, *heaviest) > packing->room)
            close_item(&open, *heaviest++);
    }
    packing->listed = scratch;
    for (uint32_t word = 0; word < taken.size; word++)
        for (uint32_t bits = *cell(taken, word); bits; bits &= bits - 1)
            if (!append_item(packing, word * 32 + lowest_bit(bits)))
                return false;
    return true;
}
