/* The relaxation of a problem within limits on its item count. It is solved in floating point, and
 * only suggests prices. */
#pragma once

#include "core/budget.h"
#include "methods/join/problem.h"

struct suggestion {
    double prices[MOST_JOIN_ROWS]; /* of a unit of each row; below 0 where its low limit binds */
    double ray[MOST_JOIN_ROWS];    /* prices that may show that there is no solution, or zeros */
    double count;                  /* of the relaxation's items */
};

/** False if the budget is interrupted. */
bool suggest_prices(struct suggestion *suggestion, const struct join_problem *problem,
                    int64_t low_count, int64_t high_count, struct budget *budget);
