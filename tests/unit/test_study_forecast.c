/* Forecasts from simulated runs, whose true times are known. */
#include "study/complete.h"
#include "study/forecast.h"
#include "support/testing.h"

#include <stdlib.h>
#include <string.h>

enum { REPEATS = 30, TRIALS = 30, TARGET = 100 };

static const double SHIFT = 0.01, SCALE = 1, PACE = 1e-6, TIME_LIMIT = 1.5;

static double uniform(struct dice *dice) {
    return ((double)(roll_word(dice) >> 11) + 0.5) * 0x1p-53;
}

/* On one rank, with a fifth of the runs censored and a pace that wavers by a tenth. */
static struct study simulate(struct dice *dice) {
    struct study study = {.repeats = REPEATS,
                          .instances = calloc(1, sizeof *study.instances),
                          .settings = calloc(1, sizeof *study.settings),
                          .instance_count = 1,
                          .setting_count = 1};
    assert_true(study.instances && study.settings);
    *study.instances = (struct study_instance){strdup("a"), .target = TARGET, .optimum = NO_VALUE};
    *study.settings =
        (struct setting){0,          method_id("classic"), BACKEND_THREADS,
                         .ranks = 1, .threads = 1,         .search = method_id("classic")};
    struct error error;
    assert_true(study_complete(&study, &error));
    for (uint32_t repeat = 0; repeat < REPEATS; repeat++) {
        double needed = -SCALE * log(uniform(dice)), searched = fmin(needed, TIME_LIMIT);
        uint64_t iterations = (uint64_t)(searched / PACE * (0.95 + 0.1 * uniform(dice)));
        study.runs[repeat] = (struct run){.done = true,
                                          .repeat = repeat,
                                          .iterations = iterations + 1,
                                          .best_iteration = iterations,
                                          .value = needed > searched ? TARGET - 1 : TARGET,
                                          .seconds = SHIFT + searched};
    }
    return study;
}

static bool holds(struct interval estimate, double truth) {
    return estimate.low <= truth && truth <= estimate.high;
}

/* The shortest run, as the shift, would add about a thirtieth of the scale: half the truth. */
static void forecasts_are_unbiased_and_their_intervals_hold(void **state) {
    (void)state;
    struct dice dice = {7};
    double truth = SHIFT + SCALE / 16, sum = 0;
    int times_held = 0, speedups_held = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        struct study study = simulate(&dice);
        struct analysis analysis;
        struct error error;
        assert_true(analyse(&study, &analysis, &error) && forecast_all(&analysis, &error));
        const struct forecast *forecast = &analysis.forecasts[3];
        assert_int_equal(forecast->ranks, 16);
        sum += forecast->seconds.value;
        times_held += holds(forecast->seconds, truth);
        speedups_held += holds(forecast->speedup, (SHIFT + SCALE) / truth);
        arena_free(&analysis.arena);
        study_free(&study);
    }
    assert_true(fabs(sum / TRIALS / truth - 1) < 0.08);
    assert_in_range(times_held, TRIALS * 85 / 100, TRIALS);
    assert_in_range(speedups_held, TRIALS * 85 / 100, TRIALS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(forecasts_are_unbiased_and_their_intervals_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
