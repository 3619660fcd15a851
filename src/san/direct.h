/* The stationary distribution by sparse GTH elimination. Every probability comes out with a small
 * relative error, however stiff the chain. */
#pragma once

#include "san/chain.h"

struct san_allowance {
    double work; /* multiplications */
    double memory;
};

enum san_direct_end { SAN_SOLVED, SAN_TOO_COSTLY, SAN_NO_MEMORY };

/** For an irreducible sparse chain. It writes `x` only if it solves it. */
enum san_direct_end san_solve_directly(const struct san_chain *chain,
                                       struct san_allowance allowance, struct team *team,
                                       double *x);
