/* Measurements, and what is estimated from them. */
#pragma once

#include "core/error.h"

#include <math.h>

/** Of every interval, and the z within which a standard normal number lies with that chance. */
#define CONFIDENCE 0.95
#define NORMAL_BOUND 1.959963984540054

struct observation {
    double value;
    bool censored;  /* the true value is larger: the run was stopped before it reached its target */
    uint32_t block; /* observations of one block share a seed, and are resampled together */
    double work;    /* iterations that it took */
};

/** In rising order, with a censored value after any equal one that is not. */
struct sample {
    struct observation *at;
    size_t count;
};

/** An estimate and its confidence interval. NAN stands for what the sample cannot tell. */
struct interval {
    double value, low, high;
};

static inline struct interval no_estimate(void) {
    return (struct interval){NAN, NAN, NAN};
}

/** Puts the observations in the order that every other function needs. */
void sample_sort(struct sample sample);

/** Those that are not censored. */
size_t sample_events(struct sample sample);

void sort_reals(double *numbers, size_t count);

/** Between the two nearest of `count` sorted numbers, as R and NumPy do by default. */
double quantile_of(const double *sorted, size_t count, double share);
