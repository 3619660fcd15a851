/* Exact bounds from inexact prices. Charge any price for each row's total. Then no solution is
 * worth more than the price of the limits, plus the most that each item can add in profit. The
 * prices are rounded to fixed point, and the rest is done in 128-bit integers, with no rounding at
 * all. */
#pragma once

#include "presolve/domain.h"

struct exact_bound {
    const struct program *program;
    double *sizes;  /* of each row: no sum of its terms is larger */
    double *prices; /* by row, which the caller writes */
    /* These are in units of 2^-shift. */
    int shift;
    int128 *fixed_prices;
    int128 *profits; /* of the items that were open */
    int128 total;
};

bool bound_open(struct exact_bound *bound, const struct program *program, struct arena *arena);

/** No solution in the domain is worth more than this. */
int64_t bound_by_prices(struct exact_bound *bound, const struct domain *domain);

/** Whether the prices, as a ray, prove that the domain has no solution. */
bool refuted_by_prices(struct exact_bound *bound, const struct domain *domain);

/** Removes the counts that cannot reach `needed`, which the bound does. The domain must be the one
 * of the last bound_by_prices. */
void narrow_by_profits(const struct exact_bound *bound, struct domain *domain, int64_t needed);

/** The same for any `bound` that bound_by_prices has just given, and it propagates. False if
 * nothing in the domain is worth `needed`. */
static inline bool narrow_to_needed(const struct exact_bound *exact, struct domain *domain,
                                    int64_t bound, int64_t needed) {
    if (bound >= needed)
        narrow_by_profits(exact, domain, needed);
    return bound >= needed && domain_propagate(domain);
}
