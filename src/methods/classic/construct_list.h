/* Construction with a list of up to LONGEST_SLOTTED_LIST candidates, in time that depends on the
 * picks made after the break item and not on the number of items. */
#pragma once

#include "methods/classic/draws.h"
#include "methods/classic/fit_tree.h"
#include "methods/classic/packing.h"

/* Each of the first steps takes the item of one slot and refills the slot with the next item. So
 * the items left out are those that each slot received last, which a walk backwards finds. Writes
 * them to `list`, rising, and returns how many there are. */
SHARED_INLINE uint32_t find_holes(const struct classic_plan *plan, uint64_t iteration,
                                  struct scratch list) {
    uint32_t size = min_u32(plan->settings.rcl, plan->fitting), missing = size;
    uint32_t seen[LONGEST_SLOTTED_LIST / 32];
    for (uint32_t word = 0; word * 32 < size; word++)
        seen[word] = 0;
    struct draws draws = open_draws(iteration, STREAM_SLOTS);
    for (uint32_t back = 0; back < plan->slot_steps && missing > 0; back++) {
        uint32_t slot = draw_pick(&draws, &plan->settings, size);
        *cell(list, missing - 1) = plan->fitting - 1 - back;
        missing -= ~seen[slot / 32] >> slot % 32 & 1;
        seen[slot / 32] |= 1U << slot % 32;
    }
    for (uint32_t slot = 0, found = 0; found < missing; slot++)
        if (!(seen[slot / 32] >> slot % 32 & 1))
            *cell(list, found++) = slot;
    return size;
}

/* Takes every item before the break item but the `count` holes. */
SHARED_INLINE bool pack_around_holes(const struct classic_view *view, struct scratch holes,
                                     uint32_t count, struct packing *packing) {
    uint32_t fitting = view->plan.fitting;
    packing->prefix = count ? *cell(holes, 0) : 0;
    packing->room = view->plan.capacity - view->sums[fitting].weight;
    if (fitting - packing->prefix > packing->listed.size)
        return false;
    for (uint32_t i = 0; i < count; i++)
        packing->room += weight_of(view, *cell(holes, i));
    for (uint32_t item = packing->prefix, passed = 0; item < fitting; item++) {
        bool hole = passed < count && *cell(holes, passed) == item;
        *cell(packing->listed, packing->count) = item;
        packing->count += !hole;
        passed += hole;
    }
    return true;
}

/* When all that is left fits together, the order of the picks cannot matter. */
SHARED_INLINE bool take_the_rest(const struct classic_view *view, struct scratch list,
                                 uint32_t count, uint32_t unseen, struct packing *packing) {
    uint32_t end = view->plan.count;
    if ((size_t)packing->count + count + (end - unseen) > packing->listed.size)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        packing->room -= weight_of(view, *cell(list, i));
        insert_item(packing, *cell(list, i));
    }
    packing->room -= view->sums[end].weight - view->sums[unseen].weight;
    for (uint32_t i = 0; i < end - unseen; i++)
        *cell(packing->listed, (size_t)packing->count + i) = unseen + i;
    packing->count += end - unseen;
    return true;
}

/** Fills all of `packing` but its value. False if the scratch is too small. */
SHARED_INLINE bool construct_with_list(const struct classic_view *view, uint64_t iteration,
                                       struct scratch scratch, struct packing *packing) {
    const struct classic_plan *plan = &view->plan;
    struct scratch list = carve(&scratch, plan->settings.rcl);
    packing->listed = scratch;
    uint32_t count = find_holes(plan, iteration, list), unseen = plan->fitting;
    if (!pack_around_holes(view, list, count, packing))
        return false;
    struct draws draws = open_draws(iteration, STREAM_PICKS);
    int64_t list_weight = packing->room - (plan->capacity - view->sums[unseen].weight);
    for (;;) {
        while (count < list.size &&
               (unseen = next_fit(view, unseen, packing->room)) < plan->count) {
            list_weight += weight_of(view, unseen);
            *cell(list, count++) = unseen++;
        }
        int64_t unseen_weight = view->sums[plan->count].weight - view->sums[unseen].weight;
        if (list_weight + unseen_weight <= packing->room)
            return take_the_rest(view, list, count, unseen, packing);
        uint32_t picked = *cell(list, draw_pick(&draws, &plan->settings, count)), kept = 0;
        if (!insert_item(packing, picked))
            return false;
        packing->room -= weight_of(view, picked);
        list_weight = 0;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t item = *cell(list, i);
            int64_t weight = weight_of(view, item);
            bool stays = (item != picked) & (weight <= packing->room);
            *cell(list, kept) = item;
            kept += stays;
            list_weight += weight & -(int64_t)stays;
        }
        count = kept;
    }
}
