/* A presolved programme with its relaxation, which guides every iteration. */
#pragma once

#include "core/random.h"
#include "presolve/program.h"

struct guide {
    struct program program;
    /* These follow the programme in its block. */
    double *shares, *profits; /* by item */
    double *penalties;        /* by row: what a unit of violation counts for, in value */
    double *prices;           /* by row: above 0 at its high limit, and below 0 at its low one */
    double typical_value;
    bool is_optimal; /* the relaxation; otherwise its numbers are rough */
};

/** One block with no pointers, which the caller frees. Also gives the relaxation's exact bound,
 * which is NO_VALUE if there is no solution. NULL if memory runs out. */
void *guide_create(const struct program *program, size_t *bytes, int64_t *bound,
                   struct budget *budget);

struct guide guide_in(const void *block);

/** The size of an item's value, kept away from 0. */
static inline double value_size(const struct guide *guide, uint32_t item) {
    return fabs((double)guide->program.values[item]) + guide->typical_value / 16;
}
