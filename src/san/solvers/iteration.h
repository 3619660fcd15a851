/* Rounds of the iterative methods. A probability above the floor must reach the tolerance relative
 * to its own size. For one below the floor, the error is taken relative to the floor. */
#pragma once

#include "san/space/chain.h"

struct san_iteration {
    const struct san_chain *chain;
    struct team *team;
    double *x, *scratch; /* x is 0 on states that it can never reach */
    double floor, tolerance;
    uint64_t steps, most_steps;
    double change;        /* the largest that one step made, at the last round's start */
    double amplification; /* the error, as a multiple of that change: an estimate */
    bool slow;            /* the last round gained little */
    /* GMRES. */
    uint32_t depth, correction_room, saved_corrections;
    float *basis; /* depth + 1 vectors, then a ring of the latest saved corrections */
    double *sums;
};

/** Rounding alone makes changes of about this size. */
#define SAN_ROUNDING_CHANGE 1e-14

static inline bool san_has_converged(const struct san_iteration *iteration) {
    return iteration->change <= SAN_ROUNDING_CHANGE ||
           iteration->change * iteration->amplification <= iteration->tolerance;
}

/** Takes as deep a basis as suits `memory` bytes. False without memory. */
bool san_gmres_open(struct san_iteration *iteration, double memory, struct arena *arena);

/** These return true if x has converged. */
bool san_gmres_round(struct san_iteration *iteration);
bool san_power_round(struct san_iteration *iteration);
