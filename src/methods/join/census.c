#include "methods/join/census.h"

#include "methods/join/plan.h"

#include <math.h>

/* Finer units count fewer subsets that are in truth over the budget, but make larger plans. */
enum { UNIT_BITS = 10, MOST_WAYS = 1 << 19 };

/* `by_units` counts subsets by their exact units. */
static void add_choice(const struct census *census, const struct priced_flip *first,
                       double *by_units) {
    double before[1 << UNIT_BITS];
    memcpy(before, by_units, (census->units + 1) * sizeof *before);
    for (const struct priced_flip *flip = first; flip < census->flips + first->end; flip++) {
        size_t units = flip_units(census, flip);
        for (size_t rest = 0; rest + units <= census->units; rest++)
            by_units[rest + units] += before[rest];
    }
}

static double add_up(const struct census *census, const double *by_units, double *leftover) {
    double within = 0, left = 0;
    for (uint32_t units = 0; units <= census->units; units++) {
        within += by_units[units];
        left += within;
    }
    *leftover = left / within / (census->units + 1);
    return within;
}

static void count_splits(struct census *census) {
    double entries[1 << UNIT_BITS] = {1}, queries[1 << UNIT_BITS] = {1}, unused;
    for (uint32_t tabled = 0;; tabled = census->flips[tabled].end) {
        census->splits[tabled].entries = census->subsets = add_up(census, entries, &unused);
        if (tabled == census->count)
            break;
        add_choice(census, &census->flips[tabled], entries);
    }
    for (uint32_t tabled = census->count;; add_choice(census, &census->flips[tabled], queries)) {
        struct split_sizes *split = &census->splits[tabled];
        split->queries = add_up(census, queries, &split->leftover);
        if (tabled == 0)
            break;
        tabled = census->flips[tabled - 1].first;
    }
}

void take_census(struct census *census, const struct plane *plane, int64_t to_beat) {
    census->plane = plane;
    census->to_beat = to_beat;
    census->budget = plane_budget(plane, to_beat);
    census->count = list_flips(plane, census->budget, census->flips);
    census->subsets = INFINITY;
    if (census->count > MOST_FLIPS)
        return;
    census->budget_shift = 0;
    while (census->budget >> census->budget_shift >> BUDGET_BITS > 0)
        census->budget_shift++;
    census->unit_shift = BUDGET_BITS - UNIT_BITS;
    while (census->count << (BUDGET_BITS - census->unit_shift) > MOST_WAYS)
        census->unit_shift++;
    census->units = (uint32_t)(census->budget >> census->budget_shift >> census->unit_shift);
    count_splits(census);
}
