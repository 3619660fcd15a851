#pragma once

#include "methods/classic/ranking.h"

/** No solution is worth more. Martello and Toth's bound: the better of the linear relaxations with
 * the break item out and in, tightened by the common divisors of weights and of values. O(n). */
int64_t upper_bound(const struct ranking *ranking);
