/* cmocka, and seeded random instances. */
#pragma once

#include "core/solution.h"
#include "presolve/identity.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { ALL_SKIPPED = 77 };

/** True if there is no card, after printing why. */
bool skipped_without_gpu(void);

struct dice {
    uint64_t state;
};

uint64_t roll_word(struct dice *dice);
/** From `least` to `most`, both included. */
int64_t roll(struct dice *dice, int64_t least, int64_t most);

enum shape {
    SHAPE_UNCORRELATED,
    SHAPE_WIDE_RANGE,
    SHAPE_TIES,
    SHAPE_ZEROS_AND_NEGATIVES,
    SHAPE_MANY_TINY,
    SHAPE_FALLING_WEIGHTS,
    SHAPE_RISING_WEIGHTS,
    SHAPE_SUBSET_SUM,
    SHAPE_NEAR_THE_LIMIT,
    SHAPE_ALMOST_EQUAL_RATIOS,
    SHAPE_EVERY_MAGNITUDE,
    SHAPE_COUNT
};

/** An instance whose numbers are all 0. Unlike a knapsack's, it owns them. */
struct instance blank_instance(uint32_t items, uint32_t rows);
void instance_free(struct instance *instance);

/** Copies, either way. The model's rows are dense. */
struct model model_of(const struct instance *instance);
struct instance instance_from(const struct model *model);

/** Fails the test unless the answer checker accepts the items and their value. */
void assert_packs(const struct instance *instance, const struct selection *selection,
                  int64_t value);

/** One constraint. */
struct instance random_instance(struct dice *dice, enum shape shape, uint32_t items);

/** Rows of unlike scales, some sparse, some tight and some loose, with numbers up to 63 bits. */
struct instance random_matrix(struct dice *dice, uint32_t items, uint32_t rows);

/** The optimum, by trying every selection. */
int64_t brute_force(const struct instance *instance);
