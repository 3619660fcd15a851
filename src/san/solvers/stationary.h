/* Where a chain ends up. */
#pragma once

#include "core/error.h"
#include "san/space/classes.h"

/** Where several methods were used, the one latest in this list is reported. */
enum san_method { SAN_AUTO, SAN_DIRECT, SAN_GMRES, SAN_POWER };

/** Probabilities above the floor are found to the tolerance, relative to their size. */
#define SAN_DEFAULT_FLOOR 1e-30
#define SAN_LOWEST_FLOOR 1e-280

struct san_solver {
    const char *file;
    struct team *team;
    enum san_method method;
    double tolerance, floor;
    uint64_t most_iterations; /* or 0 for the method's own limit */
    double memory;            /* beside the chain and the vector */
    struct error *error;
    enum san_method used;
    uint64_t iterations;
};

/** The stationary distribution of a chain whose only closed class is `members`, or is the whole
 * chain if that is NULL. */
bool san_solve_class(struct san_solver *solver, const struct san_chain *chain,
                     const uint32_t *members, size_t count, double *x);

/** Iterates from the distribution in `x` to its limit with the power method, which becomes the
 * solver's. */
bool san_follow_start(struct san_solver *solver, const struct san_chain *chain, double *x);
