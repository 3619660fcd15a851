/* Products of a vector with a chain's generator. Their results do not depend on the threads. */
#pragma once

#include "san/space/chain.h"

/** What flows into each state. */
void san_inflows(const struct san_chain *chain, struct team *team, const double *x,
                 double *inflows);

/** Symmetric Gauss-Seidel: gives each state in turn the weight that balances its flows, from the
 * first to the last and back. Every state must have a way out. */
void san_relax(const struct san_chain *chain, struct team *team, double *x);

/** The flow that does not balance, as a share of all flow: |xQ| over the sum of x times the exit
 * rates. `scratch` has room for a vector. */
double san_residual(const struct san_chain *chain, struct team *team, const double *x,
                    double *scratch);

/** Scales a vector to a sum of 1. */
void san_normalise(double *x, size_t count);
