/* The centre of a sample, with intervals. Censored values are allowed everywhere. */
#pragma once

#include "study/statistics/sample.h"

/** With censored values it is the mean of the fitted shifted exponential. */
double sample_mean(struct sample sample);

/** With censored values it is Kaplan and Meier's, and NAN if their curve stays above a half. */
double sample_median(struct sample sample);

/** Student's interval; with censored values, the chi-squared interval of the fit's scale. */
struct interval mean_estimate(struct sample sample);

/** The interval between two order statistics that assumes no distribution; with censored values,
 * Brookmeyer and Crowley's. Under six values even their whole range falls short of CONFIDENCE, so
 * `confidence` gets the interval's own. */
struct interval median_estimate(struct sample sample, double *confidence);

/** A share of successes, with Wilson's interval. */
struct interval share_estimate(size_t successes, size_t count);

/** The serial fraction that would explain this speed-up on `workers` times the hardware. */
double karp_flatt(double speedup, double workers);

/** Numbers that are computed from two samples. */
struct statistics {
    void (*compute)(struct sample first, struct sample second, const void *context, double *values);
    const void *context;
    size_t count;
};

/** Each statistic, with a percentile interval from resampling whole blocks. The draws are seeded,
 * so the same data always gives the same intervals. There are none for under five values. */
bool bootstrap(struct statistics statistics, struct sample first, struct sample second,
               struct interval *estimates, struct error *error);
