/* All that an iteration of the classic GRASP reads. A plan is one block of memory with offsets in
 * place of pointers, so that it can be broadcast and copied to a GPU as it is.
 * Items are numbered here as in the ranking: best ratio first. */
#pragma once

#include "core/portable.h"

enum {
    ALPHA_PLACES = 9,
    ALPHA_ONE = 1000000000,
    LONGEST_SLOTTED_LIST = 1024, /* a longer list has no slots, and is kept in a counting tree */
    LONGEST_SHORT_LIST = 16,     /* up to here a 32-bit random word yields four picks */
    WINDOW_MAX_WORDS = 8,
};

enum { BATCH = 128 }; /* iterations that a CPU advances in step */

struct classic_settings {
    uint64_t seed;
    uint32_t rcl;   /* the list's size, or 0 to use alpha */
    uint32_t alpha; /* in units of 1 / ALPHA_ONE */
};

/** Totals over the items before one item. */
struct prefix_sums {
    int64_t value, weight;
    uint64_t slices;
};

/** See window.h. */
struct window_shape {
    uint32_t words;      /* 64-bit words in a set; 0 if the plan has no window */
    uint32_t depth;      /* positions before the break item */
    uint32_t slot_draws; /* steps that can be walked back without leaving the window */
    uint32_t shift;      /* of a room, to give its bucket */
    int64_t too_light, heaviest;
    struct prefix_sums
        start; /* with every item before the break item in, and the weightless ones */
    uint64_t used[WINDOW_MAX_WORDS]; /* the positions that hold an item */
    uint64_t tail[WINDOW_MAX_WORDS]; /* those from the break item on */
};

struct classic_plan {
    size_t size; /* of the whole block */
    struct classic_settings settings;
    uint32_t count, fitting; /* as in the ranking */
    uint32_t slot_steps;     /* the first steps, in which every candidate is sure to fit */
    size_t leaves;           /* of the fit tree: a power of two above `count` */
    int64_t capacity, free_value;
    size_t usual_cells; /* scratch that nearly every iteration makes do with */
    size_t sums_at, tree_at, heaviest_first_at, window_at;
    struct window_shape window;
};

/** A plan with its tables found, in host or in device memory. */
struct classic_view {
    struct classic_plan plan;
    const struct prefix_sums *sums; /* count + 1 */
    const int64_t *tree;            /* see fit_tree.h */
    const uint32_t *heaviest_first; /* only for wide lists */
    const uint64_t *window;
};

/** `block` is where the plan's bytes lie for the code that will use the view. */
static inline struct classic_view classic_view_at(const struct classic_plan *plan,
                                                  const void *block) {
    const char *bytes = (const char *)block;
    struct classic_view view = {*plan, (const struct prefix_sums *)(bytes + plan->sums_at),
                                (const int64_t *)(bytes + plan->tree_at),
                                (const uint32_t *)(bytes + plan->heaviest_first_at),
                                (const uint64_t *)(bytes + plan->window_at)};
    return view;
}

SHARED_INLINE bool has_wide_list(const struct classic_settings *settings) {
    return settings->rcl == 0 || settings->rcl > LONGEST_SLOTTED_LIST;
}

SHARED_INLINE int64_t weight_of(const struct classic_view *view, uint32_t item) {
    return view->tree[view->plan.leaves + item];
}

SHARED_INLINE int64_t value_of(const struct classic_view *view, uint32_t item) {
    return view->sums[item + 1].value - view->sums[item].value;
}

SHARED_INLINE uint64_t slice_of(const struct classic_view *view, uint32_t item) {
    return view->sums[item + 1].slices - view->sums[item].slices;
}
