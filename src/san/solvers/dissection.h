/* An order in which to eliminate states, by nested dissection: the states that cut the chain in two
 * go after both halves, and so on within each. Its cost is known before any number is touched. */
#pragma once

#include "san/space/chain.h"

/** States that are eliminated together, in one dense matrix. */
struct san_front {
    size_t first;    /* of its states in the plan's list: the pivots, then their later neighbours */
    uint32_t pivots; /* to eliminate */
    uint32_t size;
    uint32_t children; /* the fronts whose remainders it takes in */
};

struct san_elimination_plan {
    const struct san_chain *chain;
    struct arena arena;
    /* The moves out of each state. */
    size_t *first_out;
    uint32_t *targets;
    double *rates;
    struct san_front *fronts; /* each after its children */
    uint32_t *states;
    size_t front_count, front_room, state_count, state_room;
    double work;    /* multiplications */
    double numbers; /* that are kept for back substitution */
    uint32_t largest_front;
};

/** For an irreducible sparse chain. It gives up as soon as the plan's work passes `most_work`.
 * False without memory; free the plan's arena either way. */
bool san_dissect(struct san_elimination_plan *plan, const struct san_chain *chain,
                 double most_work);
