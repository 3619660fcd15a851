/* What the parts of a one-constraint proof work on. */
#pragma once

#include "core/portable.h"

#include <float.h>

/** An item, or a bundle of items that are taken together. */
struct piece {
    int64_t value, weight; /* both positive */
    uint32_t id;
    bool in_core;
};

/** The pieces that are still to be decided. Each fits alone. Their order is anyone's to change. */
struct problem {
    struct piece *pieces;
    uint32_t count;
    int64_t capacity;
    int64_t total_value;
    int64_t value_step; /* divides every value */
};

/** Solutions are worth what their pieces are. Only one worth more than `best` is of interest, and
 * the search is over when `bound` is no more than that. */
struct standing {
    int64_t best, bound;
};

/** The least value that would be an improvement. */
static inline int64_t next_value(const struct problem *problem, int64_t best) {
    return best < 0
               ? 0
               : best - best % problem->value_step + min_i64(problem->value_step, INT64_MAX - best);
}

static inline bool is_settled(const struct problem *problem, struct standing standing) {
    return standing.bound <= standing.best || standing.bound < next_value(problem, standing.best);
}

/** A strict order: the better ratio, then the lower id. */
static inline bool ranks_before(struct piece a, struct piece b) {
    int128 left = (int128)a.value * b.weight, right = (int128)b.value * a.weight;
    return left + (a.id < b.id) > right;
}

static inline double ratio_of(struct piece piece) {
    return (double)piece.value / (double)piece.weight;
}

/** More than a few roundings can cost in sums of the size of the problem's values. */
static inline double rounding_margin(const struct problem *problem) {
    return 16 * DBL_EPSILON * (double)problem->total_value;
}

/** The linear relaxation. */
struct split {
    uint32_t fitting;      /* the pieces that it takes whole; the next is the break piece */
    int64_t weight, value; /* of those */
    double ratio;          /* the break piece's, or 0 if all fit */
    int64_t bound;
};

enum { MOST_RUNS = 256 };

/** Places first to end - 1. */
struct piece_run {
    uint32_t first, end;
};

/** Runs that are in order among themselves but not within, the nearest to the break last. */
struct runs {
    struct piece_run runs[MOST_RUNS];
    uint32_t count;
};

/** Moves the pieces that the relaxation takes to the front, in O(n). `runs` gets those on the left
 * and on the right of the break, and may be NULL. */
struct split split_pieces(struct problem *problem, struct runs runs[2]);

/** Partitions first to end - 1 around one of its pieces, and returns that piece's place. */
uint32_t partition_pieces(struct piece *pieces, uint32_t first, uint32_t end);

/** How far the relaxation falls if the piece must do the opposite, rounded down. */
static inline double loss_if_flipped(const struct split *split, struct piece piece) {
    double value = (double)piece.value, price = split->ratio * (double)piece.weight;
    return __builtin_fabs(value - price) - 8 * DBL_EPSILON * (__builtin_fabs(value) + price);
}

/** How far the relaxation may fall with an improvement still possible, rounded up. */
static inline double allowed_loss(const struct problem *problem, const struct split *split,
                                  int64_t best) {
    double slack = split->ratio * (double)(problem->capacity - split->weight);
    return (double)(split->value - next_value(problem, best)) + slack + rounding_margin(problem);
}
