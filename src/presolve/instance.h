/* The dense 0/1 knapsack that the knapsack methods work on. knapsack.h makes one from a model. */
#pragma once

#include "core/model.h"

enum { MAX_CONSTRAINTS = 256 };

/** Weights and the capacity are not negative, and the weights that are within the capacity add up
 * within 63 bits. */
struct constraint {
    int64_t *weights;
    int64_t capacity;
    struct scale scale;
};

/** The positive values add up within 63 bits. */
struct instance {
    uint32_t items;
    uint32_t constraint_count;
    int64_t *values;
    struct scale value_scale;
    struct constraint *constraints;
};
