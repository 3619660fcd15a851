/* The linear relaxation of some of a matrix's items, solved by Clp. Nothing that it returns is
 * trusted: its prices only go into bounds that hold for any prices (see prices.h).
 *
 * Each lp belongs to one thread at a time, and separate ones need no lock. Clp 1.17 makes no such
 * promise, but all that its dual simplex writes outside the model is a debugging counter, which
 * steers nothing; even its random numbers are the model's own. That does not hold for
 * Clp_initialSolve, which keeps its model in a global and takes over SIGINT: never call it. */
#pragma once

#include "core/brake.h"
#include "methods/lp/prices.h"

struct lp;

/** Column c is item items[c], and the rows have `room`. Returns NULL if memory runs out. */
struct lp *lp_open(const struct matrix *matrix, const uint32_t *items, uint32_t count,
                   const int64_t *room);
void lp_close(struct lp *lp);

/** From now on exactly `count` items must be taken, or as near to it as the rows allow. */
void lp_fix_count(struct lp *lp, uint32_t count);

/** Solves from the last basis, and takes the work done, in coefficients visited, from `budget`.
 * False if the budget, the brake or a numerical failure ended it early. `prices` are set anyway.
 * Once Clp has run out of memory, every call spends the whole budget and gives prices of 0. */
bool lp_solve(struct lp *lp, int64_t *budget, struct brake brake, struct prices *prices);

/** How much of each column the last solution takes. */
const double *lp_shares(struct lp *lp);
