/* The stationary distribution by sparse GTH elimination. Every probability comes out with a small
 * relative error, however stiff the chain. */
#pragma once

#include "san/space/chain.h"

struct san_budget {
    double work; /* multiplications */
    double memory;
};

enum san_direct_status { SAN_SOLVED, SAN_TOO_COSTLY, SAN_NO_MEMORY };

/** For an irreducible sparse chain. It writes `x` only if it solves it. */
enum san_direct_status san_solve_directly(const struct san_chain *chain, struct san_budget budget,
                                          struct team *team, double *x);
