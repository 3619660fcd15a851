/* A solution of `flip`, with running totals of what each item's flip would change. An item that is
 * out is charged for the taken items that it conflicts with, as adding it drops them. */
#pragma once

#include "methods/flip/plan.h"

/** The same in every lane. `rows` is a constant to the compiler. */
struct flip_point {
    struct flip_arrays plan;
    struct flip_scratch scratch;
    uint32_t items, width, elements, rows;
    int32_t mask; /* of an item in a rank */
    int64_t gain;
    int32_t excess[FLIP_ROWS]; /* load less limit */
};

SHARED_INLINE int32_t amount_of(const struct flip_point *point, uint32_t kind, uint32_t number) {
    return point->plan.amounts[kind * (point->items + point->elements) + number];
}

SHARED_INLINE int32_t *changes_of(const struct flip_point *point, uint32_t kind) {
    return point->scratch.changes + kind * point->width;
}

SHARED_INLINE bool is_taken(const struct flip_point *point, uint32_t item) {
    return point->scratch.states[item] & 1;
}

SHARED_INLINE bool fits(const struct flip_point *point) {
    bool all = true;
    FOR_FEW (row, point->rows, FLIP_ROWS)
        all &= point->excess[row] <= 0;
    return all;
}

/* Adds `sign` times the amounts of an item or element to the changes of the items in a list. */
SHARED_INLINE void charge_list(const struct flip_point *point, struct links links, uint32_t list,
                               uint32_t number, int32_t sign) {
    const uint32_t first = links.starts[list], end = links.starts[list + 1];
    for (uint32_t kind = 0; first < end && kind < FIRST_LOAD + point->rows; kind++) {
        int32_t amount = sign * amount_of(point, kind, number);
        int32_t *__restrict__ changes = changes_of(point, kind);
        if (amount != 0)
            FOR_LANES (link, first, end)
                changes[links.ends[link]] += amount;
    }
    sync_lanes();
}

SHARED_INLINE struct flip_point empty_point(const struct flip_plan *plan, void *scratch,
                                            uint32_t rows) {
    uint32_t items = plan->head.decisions;
    struct flip_point point;
    point.plan = flip_arrays(plan, plan);
    point.scratch = flip_scratch(plan, scratch);
    point.items = items;
    point.width = whole_vectors(items);
    point.elements = plan->elements;
    point.rows = rows;
    point.mask = mask_for(point.width);
    point.gain = 0;
    FOR_FEW (row, rows, FLIP_ROWS)
        point.excess[row] = -plan->limits[row];
    FOR_LANES (item, 0, point.width) {
        point.scratch.states[item] = item < items ? 0 : INT32_MAX - 1;
        for (uint32_t kind = 0; kind < FIRST_LOAD + rows; kind++)
            changes_of(&point, kind)[item] = item < items ? amount_of(&point, kind, item) : 0;
    }
    FOR_LANES (element, 0, point.elements)
        point.scratch.counts[element] = point.scratch.owners[element] = 0;
    sync_lanes();
    for (uint32_t element = 0; element < point.elements; element++)
        charge_list(&point, point.plan.users, element, items + element, 1);
    return point;
}

SHARED_INLINE void update_pairs(const struct flip_point *point, uint32_t item, int32_t sign) {
    const struct links pairs = point->plan.pairs;
    const uint32_t end = pairs.starts[item + 1];
    int32_t *__restrict__ gains = changes_of(point, GAIN);
    FOR_LANES (link, pairs.starts[item], end) {
        uint32_t other = pairs.ends[link];
        gains[other] += (is_taken(point, other) ? -sign : sign) * point->plan.pair_gains[link];
    }
    sync_lanes();
}

/* Gives how many other users it has. One that is alone would free the element by leaving. */
SHARED_INLINE uint32_t update_element(const struct flip_point *point, uint32_t element,
                                      uint32_t item, int32_t sign) {
    uint32_t others = point->scratch.counts[element] - (uint32_t)(sign < 0);
    uint32_t owner = point->scratch.owners[element] ^ (sign < 0 ? item : 0);
    point->scratch.counts[element] = (uint16_t)(others + (sign > 0));
    point->scratch.owners[element] ^= (uint16_t)item;
    for (uint32_t kind = 0; others == 1 && kind < FIRST_LOAD + point->rows; kind++)
        add_from_lane(&changes_of(point, kind)[owner],
                      sign * amount_of(point, kind, point->items + element));
    return others;
}

SHARED_INLINE void update_elements(const struct flip_point *point, uint32_t item, int32_t sign) {
    const struct links needs = point->plan.needs;
    const uint32_t end = needs.starts[item + 1];
    for (uint32_t first = needs.starts[item]; first < end; first += LANES) {
        uint32_t link = first + this_lane();
        bool is_alone = link < end && update_element(point, needs.ends[link], item, sign) == 0;
        sync_lanes();
        for (uint32_t lanes = lanes_where(is_alone); lanes; lanes &= lanes - 1) {
            uint32_t element = needs.ends[first + lowest_bit(lanes)];
            charge_list(point, point->plan.users, element, point->items + element, -sign);
        }
    }
}

/** No taken item may conflict with it. It cannot flip back before that move. */
SHARED_INLINE void flip_item(struct flip_point *point, uint32_t item, uint32_t free_from) {
    int32_t sign = is_taken(point, item) ? -1 : 1, changes[KINDS];
    FOR_FEW (kind, FIRST_LOAD + point->rows, KINDS)
        changes[kind] = changes_of(point, kind)[item];
    point->gain += changes[GAIN];
    FOR_FEW (row, point->rows, FLIP_ROWS)
        point->excess[row] += changes[FIRST_LOAD + row];
    sync_lanes();
    charge_list(point, point->plan.conflicts, item, item, -sign);
    update_pairs(point, item, sign);
    update_elements(point, item, sign);
    if (this_lane() == 0) {
        point->scratch.states[item] = 2 * (int32_t)free_from + (sign > 0);
        FOR_FEW (kind, FIRST_LOAD + point->rows, KINDS)
            changes_of(point, kind)[item] = -changes[kind];
    }
    sync_lanes();
}

/** Flips any item, and first drops those that conflict with it. What goes in stays until the first
 * of the two moves, and what goes out until the second. */
SHARED_INLINE void push_item(struct flip_point *point, uint32_t item, uint32_t in_until,
                             uint32_t out_until) {
    const struct links conflicts = point->plan.conflicts;
    const bool drops = is_taken(point, item);
    const uint32_t end = drops ? 0 : conflicts.starts[item + 1];
    for (uint32_t first = conflicts.starts[item]; first < end; first += LANES) {
        uint32_t link = first + this_lane();
        for (uint32_t lanes = lanes_where(link < end && is_taken(point, conflicts.ends[link]));
             lanes; lanes &= lanes - 1)
            flip_item(point, conflicts.ends[first + lowest_bit(lanes)], out_until);
    }
    flip_item(point, item, drops ? out_until : in_until);
}

/** From the exact values. */
SHARED_INLINE int64_t value_of_items(const struct flip_point *point, const uint16_t *taken) {
    const struct flip_arrays *plan = &point->plan;
    int64_t value = 0;
    for (uint32_t item = 0; item < point->items; item++) {
        if (!taken[item])
            continue;
        value += this_lane() == 0 ? plan->values[item] : 0;
        FOR_LANES (link, plan->pairs.starts[item], plan->pairs.starts[item + 1])
            value += plan->pairs.ends[link] > item && taken[plan->pairs.ends[link]]
                         ? plan->pair_values[link]
                         : 0;
    }
    FOR_LANES (element, 0, point->elements) {
        uint32_t link = plan->users.starts[element], end = plan->users.starts[element + 1];
        int64_t cost = plan->values[point->items + element];
        while (cost != 0 && link < end && !taken[plan->users.ends[link]])
            link++;
        value += link < end ? cost : 0;
    }
    return sum_of_lanes(value);
}
