/* The elimination of Grassmann, Taksar and Heyman on a dense matrix of rates, by rows of sources.
 * A state's exit rate is the sum of its row, so nothing is ever subtracted. */
#pragma once

#include "backends/team.h"
#include "san/solvers/wide.h"

/** Plain doubles, unless it has scales. */
struct san_numbers {
    double *digits;
    int32_t *scales;
};

static inline struct wide_float san_number_at(struct san_numbers numbers, size_t at) {
    return (struct wide_float){numbers.digits[at], numbers.scales ? numbers.scales[at] : 0};
}

static inline void san_set_number(struct san_numbers numbers, size_t at, struct wide_float value) {
    numbers.digits[at] = value.digits;
    if (numbers.scales)
        numbers.scales[at] = value.scale;
}

/** Eliminates the first `pivots` states. Each leaves its exit rate on the diagonal, and below it
 * the rates into it; the corner that remains is the chain of the other states. False if plain
 * doubles cannot hold the result: an exit rate is out of range, or with `strict` any rate
 * underflows, which matters only if some region is almost never left. */
bool san_eliminate(struct san_numbers matrix, size_t size, size_t pivots, bool strict,
                   struct team *team);
