/* Measures of a front's quality. */
#pragma once

#include "core/brake.h"
#include "core/points.h"

struct hypervolume {
    double value;
    bool exact;
    double standard_error; /* of an estimate */
};

/** Operations that an exact hypervolume may take: about a second's. */
#define USUAL_VOLUME_EFFORT 4e8

/** Operations that a measure may still take once its brake is on. */
#define HURRIED_EFFORT 4e7

/** Of the region between the points and `corner`. It is exact for two and three objectives, in
 * O(n log n), and for more if that takes no more than `effort`. */
bool measure_hypervolume(const struct points *points, const double *corner, bool maximised,
                         double effort, struct brake brake, struct hypervolume *volume,
                         struct error *error);

/** The mean distance from a point of `reference` to the nearest of `front`, or NaN if the brake
 * left too little time. */
bool measure_igd(const struct points *front, const struct points *reference, struct brake brake,
                 double *igd, struct error *error);

/** The expected utility: the mean, over evenly spread weights, of the best weighted sum of a
 * point's negated costs. There must be a point. */
bool measure_utility(const struct points *costs, double *utility, struct error *error);
