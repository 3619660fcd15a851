/* The solutions that have a given count of items, and prices for them.
 *
 * At those prices each choice has a best option. Together these are the plane's **base**, and any
 * other option is a **flip**, whose cost is the profit that it gives up. A solution is worth
 * exactly the plane's bound, less the cost of its flips, less the price of its slack. So to be
 * worth some value, those losses must share one **budget**. All of this is exact, whatever the
 * prices are. */
#pragma once

#include "methods/join/problem.h"

enum { MOST_FLIPS = 4096 };

struct ranked_choice {
    int128 least_cost; /* of its flips */
    uint32_t number;
};

struct plane {
    const struct join_problem *problem;
    int64_t low[MOST_JOIN_ROWS], high[MOST_JOIN_ROWS]; /* the problem's, and its own count */
    double suggested[MOST_JOIN_ROWS];
    /* These are in units of 2^-shift. */
    int shift;
    int128 prices[MOST_JOIN_ROWS], bound;
    int128 *profits;

    int64_t *base;                 /* the count of each item */
    int128 totals[MOST_JOIN_ROWS]; /* of the base; the value has the constant */
    struct ranked_choice *order;   /* the cheapest to flip first */
    struct arena arena;
};

struct priced_flip {
    int128 cost;
    uint32_t item;
    uint32_t replaced; /* the member of its group that leaves, or NO_INDEX */
    int64_t change;    /* of the item's count */
    /* The flips of its choice, of which a solution makes at most one. */
    uint32_t first, end;
};

/** False if memory runs out. Call plane_close either way. */
bool plane_open(struct plane *plane, const struct join_problem *problem, int64_t low_count,
                int64_t high_count);
void plane_close(struct plane *plane);

/** Whether these prices prove that the plane has no solution. It then needs plane_price again. */
bool plane_is_refuted(struct plane *plane, const double *ray);

void plane_price(struct plane *plane, const double *prices);

/** No solution in the plane is worth more. */
int64_t plane_bound(const struct plane *plane);

static inline int128 plane_budget(const struct plane *plane, int64_t to_beat) {
    return plane->bound - ((int128)to_beat + 1) * ((int128)1 << plane->shift);
}

/** Writes the flips within the budget, in an order that does not depend on it: choice by choice,
 * and each the cheapest first. Returns how many, or over MOST_FLIPS if there is no room for all. */
uint32_t list_flips(const struct plane *plane, int128 budget, struct priced_flip flips[MOST_FLIPS]);

static inline int128 flip_weight(const struct join_problem *problem, const struct priced_flip *flip,
                                 uint32_t row) {
    int128 weight = (int128)flip->change * item_weights(problem, flip->item)[row];
    return flip->replaced == NO_INDEX ? weight
                                      : weight - item_weights(problem, flip->replaced)[row];
}
