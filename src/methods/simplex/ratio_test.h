/* The choice of the variable that enters the basis. */
#pragma once

#include "methods/simplex/state.h"

struct dual_step {
    uint32_t entering; /* NO_INDEX if no step can mend the violation */
    /* The variables that go to their other bound. */
    const struct heap_entry *flips;
    size_t flip_count;
};

/** Fills in the multipliers and the alphas, times `sign`, which is 1 if the leaving variable must
 * fall by `violation` and -1 if it must rise. It passes every variable whose flip leaves some of
 * the violation, so a knapsack row takes one pivot. */
struct dual_step choose_step(struct simplex *simplex, uint32_t leaving, double sign,
                             double violation);
