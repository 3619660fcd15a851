/* One limit of a row as a capacity in 32 bits. A demand has its signs turned. Large numbers are
 * rounded to the safe side, so whatever fits the capacity keeps the rule. */
#pragma once

#include "presolve/program.h"

struct capacity {
    uint32_t row;
    int sign, shift;
    int32_t limit;
};

/** Adds one for each limit of the row, and gives their number. `used` is taken off the limits, and
 * the sizes of the loads add up to no more than `reach`. */
uint32_t capacities_of_row(const struct program *program, uint32_t row, int64_t used, int64_t reach,
                           struct capacity *capacities);

/** The same where the loads are the row's own coefficients, on yes-or-no items. */
uint32_t plain_capacities(const struct program *program, uint32_t row, struct capacity *capacities);

/** Rounds up. */
static inline int32_t capacity_load(struct capacity capacity, int64_t weight) {
    return (int32_t) - (-capacity.sign * weight >> capacity.shift);
}

/** What a unit of load is worth, given the price of its row. */
static inline double capacity_price(struct capacity capacity, const double *prices) {
    return ldexp(fmax(capacity.sign * prices[capacity.row], 0), capacity.shift);
}

/** Rounded loads would hardly ever meet an equation. */
static inline bool can_be_met(const struct program *program, struct capacity capacity) {
    return capacity.shift == 0 || program->low[capacity.row] < program->high[capacity.row];
}

/** The least shift that brings the size within `bits`. */
static inline int shift_within(int64_t size, int bits) {
    int shift = 0;
    while (size >> shift >> bits > 0)
        shift++;
    return shift;
}
