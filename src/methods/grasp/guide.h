/* A presolved programme with its relaxation, which guides every iteration. */
#pragma once

#include "core/hash.h"
#include "presolve/program.h"

struct guide {
    struct program program;
    /* These follow the programme in its block. */
    double *shares, *profits; /* by item */
    double *penalties;        /* by row: what a unit of violation counts for, in value */
    double typical_value;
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

/** Random numbers that depend on the seed and the iteration alone. */
struct generator {
    uint64_t key, drawn;
};

static inline uint64_t draw_word(struct generator *generator) {
    return hash_mix(generator->key, generator->drawn++);
}

static inline uint32_t draw_below(struct generator *generator, size_t count) {
    return (uint32_t)((draw_word(generator) >> 32) * count >> 32);
}

/** Above 0 and below 1. */
static inline double draw_fraction(struct generator *generator) {
    return ((double)(int64_t)(draw_word(generator) >> 12) + 0.5) * 0x1p-52;
}
