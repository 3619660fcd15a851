/* What a study's runs say. docs/study.md defines each figure. */
#pragma once

#include "core/arena.h"
#include "study/statistics/rank_tests.h"
#include "study/statistics/survival.h"
#include "study/study.h"

/** Of one setting. */
struct summary {
    uint32_t runs, nodes;
    bool counts_work;  /* every run did some iterations, and was stopped by a limit */
    bool ran_out_time; /* some run was stopped by the time limit */
    /* The samples: seconds, censored where a target or a proof was missed; seconds for an
     * iteration; values in the instance's units; and seconds until the instance's goal, if it has
     * one. */
    struct sample times, paces, values, to_goal;
    struct sample curve; /* `to_goal`, with no miss before the last hit */

    struct interval median, mean; /* of `times` */
    double median_confidence;
    double rate;       /* iterations a second, at the median */
    uint32_t baseline; /* the setting that the speed-up and the p-values refer to */
    uint32_t peer;     /* that the efficiency refers to; for a GPU, the first of its family */
    struct interval speedup, efficiency, serial_fraction;
    double p_time, p_value; /* corrected */

    int64_t best; /* or NO_VALUE */
    struct interval mean_value;
    double best_deviation, mean_deviation; /* short of the optimum, in per cent */
    struct interval success;
    struct exponential fit; /* of `to_goal` */
    double fit_distance;
};

enum measure { MEASURE_SECONDS, MEASURE_PACE, MEASURE_VALUE };

/** Two settings of one instance. */
struct comparison {
    uint32_t first, second;
    enum measure measure;
    struct rank_test test;
    double corrected; /* by Holm's method, over the instance's tests of time, or of value */
};

/** The mean time to the goal on more ranks than `basis` has, from that setting's runs. */
struct forecast {
    uint32_t basis, base; /* the speed-up is over `base`, the same setting on its fewest ranks */
    uint32_t ranks;
    struct exponential fit; /* the shift on those ranks, and the basis's scale */
    struct interval seconds, speedup;
    double measured_seconds; /* NAN unless the study also ran on those ranks */
};

struct analysis {
    const struct study *study;
    struct arena arena;
    struct summary *summaries; /* one for each setting */
    struct comparison *comparisons;
    struct forecast *forecasts;
    size_t comparison_count, forecast_count;
    double mean_overhead;             /* seconds between runs */
    struct observation *observations; /* of all samples */
};

/** It borrows the study, and leaves the forecasts to forecast_all. Free its arena either way. */
bool analyse(const struct study *study, struct analysis *analysis, struct error *error);

/** Whether a setting's times to its goal are worth showing. The master hears of the optimum when a
 * range ends, and the thesis's runs are one range long. */
static inline bool has_times_to_goal(const struct analysis *analysis, uint32_t setting) {
    return analysis->summaries[setting].to_goal.count > 0 &&
           analysis->study->protocol.preset == PRESET_NONE;
}
