/* Two lists of undominated states, one grown from the heaviest pieces and one from the lightest,
 * and joined at the end (after Horowitz and Sahni 1974). It needs no good bound, and so wins where
 * the relaxation says little. */
#pragma once

#include "methods/dp/problem.h"
#include "methods/dp/state_list.h"

struct two_lists {
    struct dp_context *dp;
    struct problem problem; /* with the heaviest piece first */
    double ratio;           /* the relaxation's price of weight */
    struct piece_run left;  /* the pieces that are in neither list yet */
    struct half {
        struct state_list list;
        int64_t other_weight;     /* of the pieces that are not in this list */
        long double other_profit; /* and their positive profits at that price */
    } halves[2];
    long double profit_error;
    uint64_t work;
};

/** Sorts the problem's pieces, and keeps them so. Call two_lists_close either way. */
bool two_lists_open(struct two_lists *lists, struct dp_context *dp, struct problem problem);

static inline bool two_lists_are_complete(const struct two_lists *lists) {
    return lists->left.first == lists->left.end || !lists->halves[0].list.count ||
           !lists->halves[1].list.count;
}

/** Adds a piece to the shorter list, keeping what could lead to a value of `wanted` or more.
 * These are false if memory runs out or the brake acts. */
bool two_lists_step(struct two_lists *lists, int64_t wanted);

/** Joins complete lists and closes them. If they hold a solution worth `wanted` or more, sets its
 * pieces in `taken`, by id, and its value; otherwise the value is -1. */
bool two_lists_finish(struct two_lists *lists, int64_t wanted, bool *taken, int64_t *value);

/** The work that the rest would take if the lists stayed as long as they are. */
double two_lists_work_left(const struct two_lists *lists);

void two_lists_close(struct two_lists *lists);
