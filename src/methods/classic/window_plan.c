#include "methods/classic/window_plan.h"

#include "core/sort.h"
#include "methods/classic/fit_tree.h"
#include "methods/classic/window.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_POSITIONS = 64 * WINDOW_MAX_WORDS };

struct members {
    uint32_t items[MAX_POSITIONS];
    uint32_t count, most;
};

/* Keeps the `most` least weights, rising. When there are that many, `weight` is not the largest. */
static void keep_lightest(int64_t *weights, uint32_t *count, uint32_t most, int64_t weight) {
    uint32_t at = *count < most ? (*count)++ : most - 1;
    for (; at > 0 && weights[at - 1] > weight; at--)
        weights[at] = weights[at - 1];
    weights[at] = weight;
}

/* Lists the items from the break item on that are among the first `near`, or have fewer than
 * `layers` earlier ones as light. Any other can be a candidate only once most of those are taken.
 * False if they are too many, and the list was left incomplete. */
static bool list_reachable(const struct classic_view *view, uint32_t near, uint32_t layers,
                           struct members *members) {
    int64_t lightest[MAX_POSITIONS] = {0};
    uint32_t known = 0, fitting = view->plan.fitting;
    members->count = view->plan.window.depth;
    for (uint32_t item = fitting; item < view->plan.count; item++) {
        int64_t limit = known == 0 || known < layers ? INT64_MAX : lightest[layers - 1] - 1;
        if (item - fitting >= near && (item = next_fit(view, item, limit)) == view->plan.count)
            break;
        if (members->count == members->most)
            return false;
        members->items[members->count++] = item;
        if (weight_of(view, item) <= limit)
            keep_lightest(lightest, &known, layers, weight_of(view, item));
    }
    return true;
}

static void choose_members(const struct classic_view *view, struct members *members) {
    const struct classic_plan *plan = &view->plan;
    for (uint32_t position = 0; position < plan->window.depth; position++)
        members->items[position] = plan->fitting - plan->window.depth + position;
    /* About one pick per hole follows the break item, each bringing one more item into the list. */
    uint32_t near = 2 * plan->settings.rcl + 4, low = 1, high = members->most;
    while (low < high) {
        uint32_t layers = (low + high + 1) / 2;
        if (list_reachable(view, near, layers, members))
            low = layers;
        else
            high = layers - 1;
    }
    list_reachable(view, near, low, members);
}

static int64_t lightest_between(const struct classic_view *view, uint32_t first, uint32_t end) {
    int64_t lightest = INT64_MAX;
    size_t low = view->plan.leaves + first, high = view->plan.leaves + end;
    for (; low < high; low /= 2, high /= 2) {
        if (low % 2)
            lightest = min_i64(lightest, view->tree[low++]);
        if (high % 2)
            lightest = min_i64(lightest, view->tree[--high]);
    }
    return lightest;
}

static void fill_positions(struct classic_view *view, const struct members *members,
                           uint64_t *tables) {
    struct window_shape *shape = &view->plan.window;
    struct window_layout layout = window_layout(shape->words);
    for (uint32_t position = 0; position < members->count; position++) {
        uint32_t item = members->items[position];
        uint64_t bit = (uint64_t)1 << position % 64;
        tables[layout.weights + position] = (uint64_t)weight_of(view, item);
        tables[layout.values + position] = (uint64_t)value_of(view, item);
        tables[layout.slices + position] = slice_of(view, item);
        if (position <= shape->depth)
            tables[layout.slices_before + position] = view->sums[item].slices;
        shape->used[position / 64] |= bit;
        shape->tail[position / 64] |= position >= shape->depth ? bit : 0;
    }
}

/* Returns the number of distinct weights, which is the number of the last row. */
static uint32_t fill_row_ends(struct window_layout layout, uint32_t positions, uint64_t *tables) {
    uint64_t *ends = tables + layout.row_ends;
    memcpy(ends, tables + layout.weights, positions * sizeof *ends);
    qsort(ends, positions, sizeof *ends, compare_u64);
    uint32_t distinct = 0;
    for (uint32_t i = 0; i < positions; i++)
        if (distinct == 0 || ends[i] != ends[distinct - 1])
            ends[distinct++] = ends[i];
    ends[distinct] = INT64_MAX; /* no omitted item weighs this much beside a window's own */
    return distinct;
}

static void fill_rows(const struct classic_view *view, const struct members *members,
                      uint32_t last_row, uint64_t *tables) {
    uint32_t words = view->plan.window.words;
    struct window_layout layout = window_layout(words);
    uint64_t lightest_omitted[MAX_POSITIONS]; /* between each position and the next */
    for (uint32_t position = 0; position < members->count; position++) {
        uint32_t end =
            position + 1 < members->count ? members->items[position + 1] : view->plan.count;
        lightest_omitted[position] =
            (uint64_t)lightest_between(view, members->items[position] + 1, end);
    }
    for (uint32_t row = 0; row <= last_row; row++) {
        uint64_t *fits = tables + layout.fits + (size_t)row * words;
        uint64_t end = tables[layout.row_ends + row], *total = &tables[layout.row_weights + row];
        for (uint32_t position = 0; position < members->count; position++) {
            uint64_t fitting = tables[layout.weights + position] < end;
            fits[position / 64] |= fitting << position % 64;
            *total += fitting * tables[layout.weights + position];
            if (lightest_omitted[position] < end) {
                *total = UINT64_MAX;
                fits[words - 1] |= ROW_IS_CUT;
                break;
            }
        }
    }
}

static void fill_buckets(struct window_shape *shape, uint32_t last_row, uint64_t *tables) {
    struct window_layout layout = window_layout(shape->words);
    const uint64_t *ends = tables + layout.row_ends;
    shape->too_light = (int64_t)ends[0] - 1;
    shape->heaviest = (int64_t)ends[last_row - 1];
    while ((shape->heaviest - shape->too_light) >> shape->shift >= WINDOW_BUCKETS)
        shape->shift++;
    uint16_t first_rows[WINDOW_BUCKETS + 1], row = 0;
    for (uint64_t bucket = 0; bucket <= WINDOW_BUCKETS; bucket++) {
        while (row < last_row && ends[row] <= ends[0] - 1 + (bucket << shape->shift))
            row++;
        first_rows[bucket] = row;
    }
    memcpy(tables + layout.first_rows, first_rows, sizeof first_rows);
}

void window_build(struct classic_view *view, uint64_t *tables, uint32_t words) {
    struct classic_plan *plan = &view->plan;
    /* A hole lies deeper than d x rcl in about one iteration in e^d / rcl. */
    uint32_t wanted = words == 2 ? min_u32(8 * plan->settings.rcl, 96)
                                 : min_u32(10 * plan->settings.rcl, WINDOW_MAX_DEPTH);
    uint32_t depth = min_u32(wanted, plan->fitting);
    plan->window = (struct window_shape){.words = words,
                                         .depth = depth,
                                         .slot_draws = min_u32(depth, plan->slot_steps),
                                         .start = view->sums[plan->fitting]};
    plan->window.start.value += plan->free_value;
    struct window_layout layout = window_layout(words);
    memset(tables, 0, layout.size * sizeof *tables);
    struct members members = {.most = 64 * words - 1};
    choose_members(view, &members);
    fill_positions(view, &members, tables);
    uint32_t last_row = fill_row_ends(layout, members.count, tables);
    fill_rows(view, &members, last_row, tables);
    fill_buckets(&plan->window, last_row, tables);
}
