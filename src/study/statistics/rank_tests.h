/* Whether two samples differ, with no assumption about their distribution. */
#pragma once

#include "study/statistics/sample.h"

struct rank_test {
    const char *name;
    double statistic;
    double p; /* two-sided; NAN if a sample is empty */
};

/** The statistic is the first sample's U. It is exact where both have under 50 values and no two
 * are equal, and otherwise normal, corrected for ties and continuity. */
struct rank_test mann_whitney(struct sample first, struct sample second);

/** For censored values. The statistic is normal, and positive if the first sample hits sooner. */
struct rank_test log_rank(struct sample first, struct sample second);

/** Holm's correction of `count` p-values for one another, in place. A NAN is no test. It overwrites
 * the list of their addresses. */
void holm_adjust(double **p, size_t count);
