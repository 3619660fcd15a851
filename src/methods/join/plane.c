#include "methods/join/plane.h"

#include <math.h>

enum { SUM_BITS = 122 };
static const double MOST_CHARGE = 0x1p100; /* past this a price counts as 0, so that sums fit */
static const int128 NO_FLIP = (int128)1 << 126;

bool plane_open(struct plane *plane, const struct join_problem *problem, int64_t low_count,
                int64_t high_count) {
    *plane = (struct plane){.problem = problem};
    memcpy(plane->low, problem->low, sizeof plane->low);
    memcpy(plane->high, problem->high, sizeof plane->high);
    plane->low[COUNT_ROW] = low_count;
    plane->high[COUNT_ROW] = high_count;
    plane->low[VALUE_ROW] = NO_LOW;
    plane->high[VALUE_ROW] = NO_HIGH;
    return NEW_IN(&plane->arena, plane->profits, problem->items) &&
           NEW_IN(&plane->arena, plane->base, problem->items) &&
           NEW_IN(&plane->arena, plane->order, problem->choice_count);
}

void plane_close(struct plane *plane) {
    arena_free(&plane->arena);
}

static void fix_prices(struct plane *plane, const double *prices) {
    const struct join_problem *problem = plane->problem;
    double size = 0x1p63 + problem->sizes[VALUE_ROW];
    for (uint32_t row = 0; row < problem->rows; row++) {
        double charge = fabs(prices[row]) * (problem->sizes[row] + 1);
        bool has_limit = prices[row] > 0 ? plane->high[row] != NO_HIGH : plane->low[row] != NO_LOW;
        plane->suggested[row] = has_limit && charge < MOST_CHARGE ? prices[row] : 0;
        size += plane->suggested[row] != 0 ? charge : 0;
    }
    plane->shift = SUM_BITS - ilogb(size);
    for (uint32_t row = 0; row < problem->rows; row++)
        plane->prices[row] = (int128)ldexp(plane->suggested[row], plane->shift);
}

/* Returns the profit of the best option. */
static int128 choose_base(struct plane *plane, struct choice choice) {
    uint32_t best = choice.first;
    for (uint32_t item = choice.first; item < choice.end; item++) {
        plane->base[item] = 0;
        best = plane->profits[item] > plane->profits[best] ? item : best;
    }
    if (choice.takes_one || plane->profits[best] > 0)
        plane->base[best] = plane->problem->ranges[best];
    return plane->profits[best] * plane->base[best];
}

static void add_up(struct plane *plane, const double *prices, bool with_values) {
    const struct join_problem *problem = plane->problem;
    fix_prices(plane, prices);
    int128 one = with_values ? (int128)1 << plane->shift : 0;
    plane->bound = problem->constant * one;
    for (uint32_t row = 0; row < problem->rows; row++)
        plane->bound +=
            plane->prices[row] * (plane->prices[row] > 0 ? plane->high : plane->low)[row];
    for (uint32_t item = 0; item < problem->items; item++) {
        const int64_t *weights = item_weights(problem, item);
        plane->profits[item] = weights[VALUE_ROW] * one;
        for (uint32_t row = 0; row < problem->rows; row++)
            plane->profits[item] -= plane->prices[row] * weights[row];
    }
    for (uint32_t choice = 0; choice < problem->choice_count; choice++)
        plane->bound += choose_base(plane, problem->choices[choice]);
}

bool plane_is_refuted(struct plane *plane, const double *ray) {
    add_up(plane, ray, false);
    return plane->bound < 0;
}

struct flip_list {
    int128 budget, least_cost;
    struct priced_flip *flips; /* or NULL, to find only the least cost */
    uint32_t count;
};

/* Returns true if a dearer flip might still be listed. */
static bool offer_flip(struct flip_list *list, struct priced_flip flip) {
    list->least_cost = flip.cost < list->least_cost ? flip.cost : list->least_cost;
    if (!list->flips || flip.cost > list->budget)
        return false;
    if (list->count < MOST_FLIPS)
        list->flips[list->count] = flip;
    return ++list->count <= MOST_FLIPS;
}

static void offer_flips(const struct plane *plane, struct choice choice, struct flip_list *list) {
    uint32_t taken = NO_INDEX;
    for (uint32_t item = choice.first; item < choice.end; item++)
        taken = plane->base[item] > 0 ? item : taken;
    int128 profit = taken == NO_INDEX ? 0 : plane->profits[taken];
    for (uint32_t item = choice.first; item < choice.end; item++) {
        int64_t sign = item == taken ? -1 : 1;
        struct priced_flip flip = {0, item, item == taken ? NO_INDEX : taken, 0, 0, 0};
        int128 step = item == taken ? profit : profit - plane->profits[item];
        for (bool more = item != taken || !choice.takes_one;
             more && flip.change * sign < plane->problem->ranges[item];) {
            flip.cost += step;
            flip.change += sign;
            more = offer_flip(list, flip);
        }
    }
}

static int compare_choices(const void *left, const void *right) {
    const struct ranked_choice *a = left, *b = right;
    if (a->least_cost != b->least_cost)
        return a->least_cost < b->least_cost ? -1 : 1;
    return a->number < b->number ? -1 : 1;
}

void plane_price(struct plane *plane, const double *prices) {
    const struct join_problem *problem = plane->problem;
    add_up(plane, prices, true);
    memset(plane->totals, 0, sizeof plane->totals);
    plane->totals[VALUE_ROW] = problem->constant;
    for (uint32_t item = 0; item < problem->items; item++)
        for (uint32_t row = 0; plane->base[item] > 0 && row < problem->rows; row++)
            plane->totals[row] += (int128)plane->base[item] * item_weights(problem, item)[row];
    for (uint32_t choice = 0; choice < problem->choice_count; choice++) {
        struct flip_list list = {.least_cost = NO_FLIP};
        offer_flips(plane, problem->choices[choice], &list);
        plane->order[choice] = (struct ranked_choice){list.least_cost, choice};
    }
    qsort(plane->order, problem->choice_count, sizeof *plane->order, compare_choices);
}

int64_t plane_bound(const struct plane *plane) {
    int128 whole = plane->bound >> plane->shift;
    return whole > INT64_MAX          ? INT64_MAX
           : whole < INFEASIBLE_BOUND ? INFEASIBLE_BOUND
                                      : (int64_t)whole;
}

static int compare_flips(const void *left, const void *right) {
    const struct priced_flip *a = left, *b = right;
    if (a->cost != b->cost)
        return a->cost < b->cost ? -1 : 1;
    if (a->item != b->item)
        return a->item < b->item ? -1 : 1;
    return llabs(a->change) < llabs(b->change) ? -1 : 1;
}

uint32_t list_flips(const struct plane *plane, int128 budget,
                    struct priced_flip flips[MOST_FLIPS]) {
    const struct join_problem *problem = plane->problem;
    struct flip_list list = {budget, NO_FLIP, flips, 0};
    for (const struct ranked_choice *choice = plane->order;
         choice < plane->order + problem->choice_count && choice->least_cost <= budget; choice++) {
        uint32_t first = list.count;
        offer_flips(plane, problem->choices[choice->number], &list);
        if (list.count > MOST_FLIPS)
            break;
        qsort(flips + first, list.count - first, sizeof *flips, compare_flips);
        for (struct priced_flip *flip = flips + first; flip < flips + list.count; flip++) {
            flip->first = first;
            flip->end = list.count;
        }
    }
    return list.count;
}
