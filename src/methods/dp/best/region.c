#include "methods/dp/best/region.h"

#include "core/bits.h"

static bool relax(struct region *region) {
    const struct model *plain = region->plain;
    struct problem problem = {.capacity = plain->rows[0].high};
    if (!NEW_ARRAY(problem.pieces, plain->items))
        return false;
    for (uint32_t item = 0; item < plain->items; item++) {
        int64_t value = plain->objectives[0].values[item], most = plain->upper[item];
        if (value > 0 && most > 0) {
            problem.pieces[problem.count++] =
                (struct piece){most * value, most * plain->rows[0].coefficients[item], .id = item};
            problem.total_value += most * value;
        }
    }
    region->split = split_pieces(&problem, NULL);
    region->spare_value = region->split.ratio * (double)(problem.capacity - region->split.weight) +
                          rounding_margin(&problem);
    free(problem.pieces);
    return true;
}

/* Of equals, light ones make the shortest lists. */
static int by_loss(const void *left, const void *right) {
    const struct region_item *a = left, *b = right;
    if (a->loss != b->loss)
        return a->loss < b->loss ? -1 : 1;
    if (a->weight != b->weight)
        return a->weight < b->weight ? -1 : 1;
    return (a->item > b->item) - (a->item < b->item);
}

bool region_open(struct region *region, const struct model *plain, const int64_t *optimum) {
    *region = (struct region){plain, .optimum = optimum};
    if (!NEW_ARRAY(region->order, plain->items) || !NEW_ARRAY(region->ranging, plain->items) ||
        !relax(region))
        return false;
    for (uint32_t item = 0; item < plain->items; item++) {
        struct piece piece = {plain->objectives[0].values[item], plain->rows[0].coefficients[item],
                              .id = item};
        double loss = fmax(loss_if_flipped(&region->split, piece), 0);
        region->order[item] = (struct region_item){loss, piece.weight, item};
    }
    qsort(region->order, plain->items, sizeof *region->order, by_loss);
    return true;
}

void region_close(struct region *region) {
    free(region->order);
    free(region->ranging);
}

static bool is_inside(const struct region *region, const struct ranging_item *range) {
    return (double)range->value > region->split.ratio * (double)range->weight;
}

/* The counts that lose no more than is allowed. */
static struct ranging_item possible_counts(const struct region *region, struct region_item entry,
                                           double allowed) {
    uint32_t item = entry.item;
    struct ranging_item range = {region->plain->objectives[0].values[item],
                                 entry.weight,
                                 0,
                                 region->plain->upper[item],
                                 region->optimum[item],
                                 item};
    if (entry.loss * (double)range.high <= allowed)
        return range;
    int64_t copies = min_i64((int64_t)fmin(allowed / entry.loss, 0x1p63 - 1024), range.high);
    if (is_inside(region, &range))
        range.low = range.high - copies;
    else
        range.high = copies;
    return range;
}

/* A power of two, so that a larger region has all of a smaller one's sample. */
static uint32_t sample_stride(const struct region *region, int64_t size, double allowed) {
    uint32_t open = 0;
    while (open < region->plain->items && region->order[open].loss <= allowed)
        open++;
    return (uint32_t)2 << highest_bit((uint64_t)(open / size) | 1);
}

static bool defies_relaxation(const struct region *region, struct region_item entry,
                              const struct ranging_item *range) {
    return entry.loss > 0 && range->optimal != (is_inside(region, range) ? range->high : 0);
}

bool region_choose(const struct region *region, int64_t size, int64_t least,
                   struct listing_pass *pass) {
    double below = (double)((int128)region->split.value - least);
    double allowed = below + region->spare_value + 16 * DBL_EPSILON * fabs(below);
    uint32_t stride = sample_stride(region, size, allowed);
    int64_t ranks[2] = {0};
    bool is_whole = true;
    pass->items = region->ranging;
    pass->count = 0;
    pass->room = region->plain->rows[0].high;
    pass->value = 0;
    pass->ratio = region->split.ratio;
    for (uint32_t place = 0; place < region->plain->items; place++) {
        struct region_item entry = region->order[place];
        struct ranging_item range = possible_counts(region, entry, allowed);
        int64_t reach = size;
        if (size != WHOLE_REGION && range.low < range.high)
            reach /= ++ranks[range.optimal > 0];
        /* The sample must not count here, as a pass for a lower value had a thinner one. */
        is_whole &= range.optimal - range.low <= reach && range.high - range.optimal <= reach;
        /* Where values follow weights, the optimum fills its last gap with an item from far out.
         * Its ties then differ in that one too. */
        if (place % stride == 0 || defies_relaxation(region, entry, &range))
            reach = max_i64(reach, 1);
        range.low = range.optimal - min_i64(range.optimal - range.low, reach);
        range.high = range.optimal + min_i64(range.high - range.optimal, reach);
        pass->room -= range.low * range.weight;
        pass->value += range.low * range.value;
        if (range.low < range.high)
            pass->items[pass->count++] = range;
    }
    return is_whole;
}
