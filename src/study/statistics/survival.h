/* Times to a target, of which some are censored. */
#pragma once

#include "study/statistics/sample.h"

/** A point of Kaplan and Meier's curve. Start from survival_start. */
struct survival {
    size_t passed;    /* observations */
    double time;      /* of a hit */
    double share;     /* of runs that have not hit by then */
    double greenwood; /* the variance of its logarithm */
};

static inline struct survival survival_start(void) {
    return (struct survival){.share = 1};
}

/** Moves to the next time at which a run hit; false if there is none. */
bool survival_step(struct sample sample, struct survival *point);

/** Where the curve falls to a half, after moving it `z` standard errors on the log-log scale. */
double survival_median(struct sample sample, double z);

/** No run hits before `shift`; the time beyond it is exponential with the mean `scale`. */
struct exponential {
    double shift, scale;
};

/** By maximum likelihood; NAN if no run hit. */
struct exponential exponential_fit(struct sample sample);

/** The chance of a hit by `time`. */
double exponential_chance(struct exponential fit, double time);

/** The largest gap between the fit and Kaplan and Meier's curve, up to the last hit. */
double exponential_distance(struct exponential fit, struct sample sample);

/** The fit from which to predict. The likeliest shift is the shortest run, which is too long by
 * the scale over the number of runs: more than a whole run on many ranks. So the shift is here the
 * time of a run of no work, from a line through work and time that minimises relative errors. */
struct exponential exponential_fit_by_work(struct sample sample);

/** The mean time until the first of `copies` independent searches hits. */
static inline double exponential_mean(struct exponential fit, double copies) {
    return fit.shift + fit.scale / copies;
}
