/* Turns an instance into pieces, makes them fewer, and turns a solution back into items. */
#pragma once

#include "methods/dp/problem.h"
#include "methods/dp/state_list.h"
#include "presolve/instance.h"

/** Ids below the instance's item count are its items, and the others are bundles of two ids. */
struct dp_reduction {
    const struct instance *instance;
    struct problem problem;
    int64_t fixed_value;
    bool *fixed; /* by id: every solution of interest takes it */
    bool *taken; /* by id: scratch for a solution */
    uint32_t ids;
    uint32_t (*bundles)[2];
};

/** Leaves out what is worthless or too heavy, and fixes what is weightless. O(n). Call
 * dp_reduction_close either way. These are false if memory runs out. */
bool dp_reduction_open(struct dp_reduction *reduction, const struct instance *instance);

/** Keeps some optimum, if that is worth more than `best` with the fixed value. O(n log n).
 * Decides pieces by the relaxation and by dominance, and uses common divisors. */
bool dp_reduction_decide(struct dp_reduction *reduction, int64_t best);

/** Bundles pieces of one ratio so that no weight occurs three times; all sums stay reachable. */
bool dp_reduction_bundle(struct dp_reduction *reduction);

/** Clears `taken`, for a solution to be written to it. */
bool *dp_reduction_blank(struct dp_reduction *reduction);

/** The solution that has the fixed pieces and those of `taken`, which it spoils. */
bool dp_reduction_expand(struct dp_reduction *reduction, struct solution *solution);

void dp_reduction_close(struct dp_reduction *reduction);
