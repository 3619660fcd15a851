#pragma once

#include "core/error.h"

#include <stdlib.h>

/** Points in their own units, one after another. The owner frees `at`. */
struct points {
    uint32_t objectives;
    size_t count;
    double *at;
};

static inline bool points_create(struct points *points, size_t count, uint32_t objectives,
                                 struct error *error) {
    points->objectives = objectives;
    points->count = count;
    points->at = (double *)calloc(count * objectives + 1, sizeof(double));
    return points->at || out_of_memory(error);
}

static inline double *point_at(const struct points *points, size_t i) {
    return points->at + i * points->objectives;
}

/** Solutions' real variables, one solution after another. The owner frees `at`. */
struct vectors {
    uint32_t count;
    float *at;
};
