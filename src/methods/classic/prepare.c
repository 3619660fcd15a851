#include "core/sort.h"
#include "methods/classic/batch.h"
#include "methods/classic/classic.h"
#include "methods/classic/iterate.h"
#include "methods/classic/window.h"
#include "methods/classic/window_plan.h"

#include <stdlib.h>

/* Trial iterations choose the window and size the GPU's scratch. Neither changes any result. */
enum { TRIALS = 256, TOLERATED_ESCAPES = 4, ALIGNMENT = 64 };

static size_t reserve(struct classic_plan *plan, size_t bytes) {
    size_t at = plan->size;
    plan->size += divide_up(bytes, ALIGNMENT) * ALIGNMENT;
    return at;
}

static struct classic_plan outline(const struct ranking *ranking,
                                   struct classic_settings settings) {
    struct classic_plan plan = {.settings = settings,
                                .count = ranking->count,
                                .fitting = ranking->fitting,
                                .leaves = 1,
                                .capacity = ranking->capacity,
                                .free_value = ranking->free_value};
    bool wide = has_wide_list(&settings);
    if (!wide && plan.fitting > settings.rcl)
        plan.slot_steps = plan.fitting - settings.rcl;
    while (plan.leaves <= plan.count)
        plan.leaves *= 2;
    reserve(&plan, sizeof plan);
    plan.window_at = reserve(&plan, window_layout(WINDOW_MAX_WORDS).size * sizeof(uint64_t));
    plan.sums_at = reserve(&plan, ((size_t)plan.count + 1) * sizeof(struct prefix_sums));
    plan.tree_at = reserve(&plan, 2 * plan.leaves * sizeof(int64_t));
    plan.heaviest_first_at = reserve(&plan, wide ? plan.count * sizeof(uint32_t) : 0);
    return plan;
}

/* Slices are max(1, floor(2^shift x weight / value)). The last item has the largest, and the shift
 * keeps `count` of those within 63 bits. At a shift of 0 the weights' own sum does. */
static unsigned slice_shift(const struct ranking *ranking) {
    if (ranking->count == 0)
        return 0;
    struct ranked_item last = ranking->items[ranking->count - 1];
    int64_t shift = 61 - (int64_t)highest_bit(ranking->count) - highest_bit((uint64_t)last.weight) +
                    highest_bit((uint64_t)last.value);
    return (unsigned)max_i64(shift, 0);
}

static void fill_sums(const struct ranking *ranking, struct prefix_sums *sums) {
    unsigned shift = slice_shift(ranking);
    for (uint32_t i = 0; i < ranking->count; i++) {
        struct ranked_item item = ranking->items[i];
        uint64_t slice = (uint64_t)(((uint128)item.weight << shift) / (uint64_t)item.value);
        sums[i + 1] = (struct prefix_sums){sums[i].value + item.value, sums[i].weight + item.weight,
                                           sums[i].slices + max_u64(slice, 1)};
    }
}

/* The tree starts as zeros, which is right for every node over the leaf that ends searches. */
static void fill_tree(const struct ranking *ranking, size_t leaves, int64_t *tree) {
    for (uint32_t i = 0; i < ranking->count; i++)
        tree[leaves + i] = ranking->items[i].weight;
    for (size_t level = leaves / 2, count = ranking->count / 2; count > 0; level /= 2, count /= 2)
        for (size_t node = level; node < level + count; node++)
            tree[node] = min_i64(tree[2 * node], tree[2 * node + 1]);
}

static uint64_t lightness(const void *ranking, uint32_t item) {
    return ~(uint64_t)((const struct ranking *)ranking)->items[item].weight;
}

static bool window_serves(const struct classic_view *view) {
    batch_function *functions[3];
    usable_batch_functions(functions);
    unsigned escapes = 0;
    for (uint64_t first = 0; first < TRIALS && escapes <= TOLERATED_ESCAPES; first += BATCH) {
        int64_t values[BATCH];
        functions[0](view, first, values);
        for (size_t i = 0; i < BATCH; i++)
            escapes += values[i] == ESCAPED_VALUE;
    }
    return escapes <= TOLERATED_ESCAPES;
}

static void choose_window(struct classic_view *view, uint64_t *tables) {
#define LISTED(size) size,
    static const uint32_t sizes[] = {WINDOW_SIZES(LISTED)};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        window_build(view, tables, sizes[i]);
        if (window_serves(view))
            return;
    }
    view->plan.window.words = 0;
}

/* Twice the longest packing of a few trials, with a margin for deep holes and for refills. */
static bool size_scratch(struct classic_view *view, struct error *error) {
    size_t ample = ample_cells(&view->plan), longest = 0, listed = 0;
    struct scratch scratch = {calloc(ample, sizeof(uint32_t)), ample, 1};
    if (!scratch.cells)
        return out_of_memory(error);
    bool wide = has_wide_list(&view->plan.settings);
    for (uint64_t trial = 0; !wide && trial < 32 && listed < 10000; trial++) {
        struct packing packing;
        classic_iterate(view, trial, scratch, &packing);
        longest = max_u64(longest, packing.count);
        listed += packing.count;
    }
    free(scratch.cells);
    size_t usual = 2 * longest + 32 * (size_t)view->plan.settings.rcl + 256;
    view->plan.usual_cells = wide ? ample : min_u64(ample, usual);
    return true;
}

struct classic_plan *classic_prepare(const struct ranking *ranking,
                                     struct classic_settings settings, struct error *error) {
    struct classic_plan outlined = outline(ranking, settings);
    struct classic_plan *plan = calloc(1, outlined.size);
    if (!plan) {
        out_of_memory(error);
        return NULL;
    }
    char *block = (char *)plan;
    fill_sums(ranking, (struct prefix_sums *)(block + outlined.sums_at));
    fill_tree(ranking, outlined.leaves, (int64_t *)(block + outlined.tree_at));
    struct classic_view view = classic_view_at(&outlined, block);
    bool ok = true;
    if (has_wide_list(&settings))
        ok = order_by_key((uint32_t *)(block + outlined.heaviest_first_at), ranking->count,
                          lightness, ranking) ||
             out_of_memory(error);
    else if (settings.rcl <= LONGEST_SHORT_LIST && ranking->fitting < ranking->count)
        choose_window(&view, (uint64_t *)(block + outlined.window_at));
    if (!ok || !size_scratch(&view, error)) {
        free(plan);
        return NULL;
    }
    *plan = view.plan;
    return plan;
}
