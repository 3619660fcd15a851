/* One iteration for any instance and settings: construct, then drop and refill while it pays. */
#pragma once

#include "methods/classic/construct_list.h"
#include "methods/classic/construct_wide.h"

/** What the construction takes from the scratch before the list of packed items. */
SHARED_INLINE size_t construction_cells(const struct classic_plan *plan) {
    return has_wide_list(&plan->settings) ? 3 * set_words(plan->count) : plan->settings.rcl;
}

/** Scratch that no iteration can outgrow. */
SHARED_INLINE size_t ample_cells(const struct classic_plan *plan) {
    return construction_cells(plan) + 2 * ((size_t)plan->count + 1);
}

/* A refill on trial. Its items wait at the far end of the packing's scratch, first one last. */
struct refill {
    uint32_t count;
    int64_t room, gain;
    uint64_t slices;
};

SHARED_INLINE uint32_t *refill_item(const struct packing *packing, uint32_t index) {
    return cell(packing->listed, packing->listed.size - 1 - index);
}

/* False if the scratch is too small. */
SHARED_INLINE bool try_refill(const struct classic_view *view, const struct packing *packing,
                              uint32_t dropped, struct refill *refill) {
    refill->count = 0;
    refill->room = packing->room + weight_of(view, dropped);
    refill->gain = -value_of(view, dropped);
    refill->slices = 0;
    uint32_t passed = 0;
    for (uint32_t item = packing->prefix;
         (item = next_fit(view, item, refill->room)) < view->plan.count; item++) {
        while (passed < packing->count && *cell(packing->listed, passed) < item)
            passed++;
        if (item != dropped && passed < packing->count && *cell(packing->listed, passed) == item)
            continue;
        if (item == dropped && refill->count == 0)
            break; /* it goes straight back in, and nothing else fitted before */
        if (packing->count + 2 * ((size_t)refill->count + 1) > packing->listed.size)
            return false;
        *refill_item(packing, refill->count++) = item;
        refill->room -= weight_of(view, item);
        refill->gain += value_of(view, item);
        refill->slices += slice_of(view, item);
    }
    return true;
}

SHARED_INLINE void keep_refill(struct packing *packing, uint32_t dropped_at,
                               const struct refill *refill) {
    struct scratch listed = packing->listed;
    uint32_t old = packing->count - 1, added = refill->count;
    for (uint32_t i = dropped_at; i < old; i++)
        *cell(listed, i) = *cell(listed, i + 1);
    packing->count = old + added;
    for (uint32_t to = packing->count; added > 0;) {
        bool from_old = old > 0 && *cell(listed, old - 1) > *refill_item(packing, added - 1);
        *cell(listed, --to) = from_old ? *cell(listed, --old) : *refill_item(packing, --added);
    }
    packing->room = refill->room;
    packing->value += refill->gain;
}

/* Sets the packing's value too. False if the scratch is too small. */
SHARED_INLINE bool improve(const struct classic_view *view, uint64_t iteration,
                           struct packing *packing) {
    uint64_t prefix_slices = view->sums[packing->prefix].slices, slices = prefix_slices;
    int64_t value = view->plan.free_value + view->sums[packing->prefix].value;
    for (uint32_t i = 0; i < packing->count; i++) {
        value += value_of(view, *cell(packing->listed, i));
        slices += slice_of(view, *cell(packing->listed, i));
    }
    packing->value = value;
    struct draws draws = open_draws(iteration, STREAM_ROULETTE);
    while (packing->count > 0) {
        uint64_t ball = draw_ball(&draws, view->plan.settings.seed, slices);
        if (ball < prefix_slices)
            break; /* no earlier item is out, so this one would go straight back in */
        uint32_t at = packing->count, dropped;
        uint64_t edge = slices;
        do {
            dropped = *cell(packing->listed, --at);
            edge -= slice_of(view, dropped);
        } while (ball < edge);
        struct refill refill;
        if (!try_refill(view, packing, dropped, &refill))
            return false;
        if (refill.gain <= 0)
            break;
        keep_refill(packing, at, &refill);
        slices += refill.slices - slice_of(view, dropped);
    }
    return true;
}

/** The scratch has at least construction_cells. False if the iteration outgrows it. */
SHARED_INLINE bool classic_iterate(const struct classic_view *view, uint64_t iteration,
                                   struct scratch scratch, struct packing *packing) {
    packing->prefix = packing->count = 0;
    bool built = has_wide_list(&view->plan.settings)
                     ? construct_wide(view, iteration, scratch, packing)
                     : construct_with_list(view, iteration, scratch, packing);
    return built && improve(view, iteration, packing);
}
