/* Every expected number is from SciPy 1.17, NumPy 2.4 or statsmodels 0.15, by the call named. */
#include "study/statistics/distributions.h"
#include "study/statistics/estimates.h"
#include "study/statistics/rank_tests.h"
#include "study/statistics/survival.h"
#include "support/testing.h"

enum { MOST = 2000 };

static const double A[] = {2.31, 1.07, 4.62, 0.58, 3.14, 1.93, 7.45, 0.91, 2.76, 5.08, 1.42, 3.87};
static const double B[] = {1.21, 0.34, 2.05, 0.77, 1.66, 0.49, 3.02, 0.95, 1.38};
/* A minus marks a censored time. */
static const double C[] = {0.8,  1.1, 1.1, -1.1, 1.9, 2.4,  -2.6, 3.0, 3.7, 4.4,
                           -5.0, 5.9, 6.3, 7.7,  8.1, -9.0, -9.0, 1.5, 2.2, 0.95};
static const double D[] = {0.5, 0.6, 1.1, -1.3, 1.4, 1.9, 2.1, -2.5, 2.8, 3.3, 0.7, 4.0};

static struct observation rooms[2][MOST];

static struct sample sample_of(int room, const double *values, size_t count) {
    struct sample sample = {rooms[room], count};
    for (uint32_t i = 0; i < count; i++)
        sample.at[i] = (struct observation){fabs(values[i]), values[i] < 0, i, 0};
    sample_sort(sample);
    return sample;
}

#define SAMPLE(room, values) sample_of(room, values, COUNT_OF(values))

static struct sample ramp(int room, double first, double step, size_t count) {
    double values[MOST];
    for (size_t i = 0; i < count; i++)
        values[i] = first + step * (double)i;
    return sample_of(room, values, count);
}

static void assert_within(double found, double expected, double relative) {
    if (!(fabs(found - expected) <= relative * fabs(expected)))
        fail_msg("%.15g is not %.15g", found, expected);
}

static void assert_close(double found, double expected) {
    assert_within(found, expected, 1e-9);
}

static void assert_estimate(struct interval found, double value, double low, double high) {
    assert_close(found.value, value);
    assert_close(found.low, low);
    assert_close(found.high, high);
}

/* t.ppf, norm.ppf, norm.sf, gamma.ppf and numpy.quantile */
static void quantiles(void **state) {
    (void)state;
    static const struct {
        size_t freedom;
        double t;
    } students[] = {{1, 12.706204736174694},    {2, 4.302652729749462}, {3, 3.1824463052837078},
                    {4, 2.7764451051977934},    {9, 2.262157162798205}, {99, 1.9842169515864174},
                    {99999, 1.9599877077718442}};
    for (size_t i = 0; i < COUNT_OF(students); i++)
        assert_close(student_bound(0.95, students[i].freedom), students[i].t);
    assert_close(normal_tails(NORMAL_BOUND), 1 - CONFIDENCE);
    assert_close(normal_tails(-6), 1.973175290075389e-09);
    assert_close(gamma_quantile(0.025, 1), 0.025317807984289876);
    assert_close(gamma_quantile(0.975, 7), 13.059474022518685);
    assert_close(gamma_quantile(0.025, 5000), 4862.359188694899);
    double sorted[COUNT_OF(A)];
    for (size_t i = 0; i < COUNT_OF(A); i++)
        sorted[i] = A[i];
    sort_reals(sorted, COUNT_OF(A));
    assert_close(quantile_of(sorted, COUNT_OF(A), 0.025), 0.67075);
    assert_close(quantile_of(sorted, COUNT_OF(A), 0.975), 6.79825);
    assert_close(quantile_of(sorted, COUNT_OF(A), 1), 7.45);
}

/* t.interval */
static void the_mean(void **state) {
    (void)state;
    assert_estimate(mean_estimate(SAMPLE(0, A)), 2.928333333333333, 1.6348013550251435,
                    4.221865311641523);
    assert_true(isnan(mean_estimate(sample_of(0, A, 1)).low));
    assert_true(isnan(mean_estimate(sample_of(0, A, 0)).value));
}

/* quantile_test(...).confidence_interval, and binom.cdf for what it covers */
static void the_median(void **state) {
    (void)state;
    static const struct {
        size_t count;
        double low, high, confidence;
    } cases[] = {{6, 1, 6, 0.96875},
                 {9, 2, 8, 0.9609375},
                 {12, 3, 10, 0.96142578125},
                 {100, 40, 61, 0.9647997997822951},
                 {2000, 956, 1045, 0.9534471795082164},
                 {3, 1, 3, 0.75}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double confidence;
        assert_estimate(median_estimate(ramp(0, 1, 1, cases[i].count), &confidence),
                        (double)(cases[i].count + 1) / 2, cases[i].low, cases[i].high);
        assert_close(confidence, cases[i].confidence);
    }
    assert_close(sample_median(SAMPLE(0, A)), 2.535);
    assert_close(sample_median(SAMPLE(0, B)), 1.21);
}

/* binomtest(...).proportion_ci(method="wilson") */
static void success_rates(void **state) {
    (void)state;
    assert_estimate(share_estimate(0, 10), 0, 0, 0.27753279986288926);
    assert_estimate(share_estimate(7, 10), 0.7, 0.39677814746114526, 0.892208732593699);
    assert_estimate(share_estimate(100, 100), 1, 0.9630065017930143, 1);
}

static void karp_flatt_recovers_amdahls_serial_fraction(void **state) {
    (void)state;
    for (int workers = 2; workers < 2000; workers *= 3)
        assert_close(karp_flatt(1 / (0.07 + 0.93 / workers), workers), 0.07);
    assert_true(isnan(karp_flatt(1, 1)));
}

static void assert_test(struct rank_test test, double expected_statistic, double p) {
    assert_close(test.statistic, expected_statistic);
    assert_close(test.p, p);
}

/* mannwhitneyu, with method="exact" or "asymptotic" */
static void mann_and_whitney(void **state) {
    (void)state;
    struct sample a = SAMPLE(0, A), b = SAMPLE(1, B);
    assert_test(mann_whitney(a, b), 83, 0.04089409042969415);
    assert_test(mann_whitney(b, a), 25, 0.04089409042969415);
    for (size_t i = 0; i < a.count; i++) {
        rooms[0][i].value = round(rooms[0][i].value);
        rooms[1][i].value = round(rooms[1][i].value);
    }
    assert_test(mann_whitney(a, b), 83, 0.036210736188361514);
    assert_test(mann_whitney(ramp(0, 0, 2, 49), ramp(1, 15, 2, 49)), 861, 0.015546031479292318);
    assert_test(mann_whitney(ramp(0, 0, 2, 50), ramp(1, 15, 2, 50)), 903, 0.016907707503191156);
    assert_test(mann_whitney(ramp(0, 0, 1, 49), ramp(1, 100, 1, 49)), 0, 7.850029192963322e-29);
    assert_test(mann_whitney(ramp(0, 5, 0, 4), ramp(1, 5, 0, 4)), 8, 1);
}

/* logrank */
static void the_log_rank_test(void **state) {
    (void)state;
    assert_test(log_rank(SAMPLE(0, C), SAMPLE(1, D)), -2.3409698535327403, 0.019233720085088248);
}

/* multipletests(method="holm") */
static void holms_correction(void **state) {
    (void)state;
    double p[] = {0.01, 0.04, NAN, 0.03, 0.005, 0.6, 0.7};
    const double expected[] = {0.05, 0.12, NAN, 0.12, 0.03, 1, 1};
    holm_adjust((double *[]){p, p + 1, p + 2, p + 3, p + 4, p + 5, p + 6}, COUNT_OF(p));
    for (size_t i = 0; i < COUNT_OF(p); i++)
        assert_true(isnan(expected[i]) ? isnan(p[i]) : fabs(p[i] - expected[i]) < 1e-15);
}

/* ecdf(CensoredData).sf, and where its confidence_interval(method="log-log") falls to a half */
static void kaplan_and_meier(void **state) {
    (void)state;
    struct sample sample = SAMPLE(0, C);
    double shares[MOST] = {0}, confidence;
    size_t count = 0;
    for (struct survival point = survival_start(); survival_step(sample, &point);)
        shares[count++] = point.share;
    assert_int_equal(count, 14);
    assert_close(shares[2], 0.8);
    assert_close(shares[7], 0.528);
    assert_close(shares[13], 0.136888888889);
    assert_estimate(median_estimate(sample, &confidence), 3.7, 1.5, 6.3);
    assert_close(sample_median(sample_of(0, (double[]){1, 2, 3, -4}, 4)), 2.5);
    assert_true(isnan(sample_median(sample_of(0, (double[]){1, -2, -2}, 3))));
}

/* expon.fit, kstest and chi2.ppf. SciPy fits censored data by a numerical search. */
static void the_shifted_exponential(void **state) {
    (void)state;
    struct exponential fit = exponential_fit(SAMPLE(0, A));
    assert_close(fit.shift, 0.58);
    assert_close(fit.scale, 2.3483333333333327);
    assert_close(exponential_distance(fit, SAMPLE(0, A)), 0.10478207446310661);
    fit = exponential_fit(SAMPLE(0, C));
    assert_close(fit.shift, 0.8);
    assert_within(fit.scale, 4.116664, 1e-5);
    struct interval mean = mean_estimate(SAMPLE(0, C));
    assert_within(mean.low, 3.428819, 1e-5);
    assert_within(mean.high, 8.155226, 1e-5);
    assert_true(isnan(exponential_fit(sample_of(0, (double[]){-1, -2}, 2)).scale));
}

/* numpy.polyfit(work, A, 1, w=1/A) */
static void the_shift_from_work(void **state) {
    (void)state;
    static const double work[] = {2100, 800, 4300, 330,  2950, 1650,
                                  7300, 700, 2450, 4900, 1130, 3600};
    struct sample sample = SAMPLE(0, A);
    assert_close(exponential_fit_by_work(sample).shift, 0.58); /* with no work to go by */
    for (size_t i = 0; i < sample.count; i++)
        sample.at[i].work = work[sample.at[i].block];
    assert_close(exponential_fit_by_work(sample).shift, 0.248482274486);
    assert_close(exponential_fit_by_work(sample).scale, 2.6798510588469404);
}

static void ratio_of_means(struct sample first, struct sample second, const void *context,
                           double *ratio) {
    (void)context;
    *ratio = sample_mean(first) / sample_mean(second);
}

/* bootstrap(paired=True, method="percentile", n_resamples=200000); unpaired, it is 1.769 to 1.913
 */
static void the_bootstrap_keeps_seeds_together(void **state) {
    (void)state;
    double slow[40], fast[40];
    for (int i = 0; i < 40; i++) {
        slow[i] = 10 + i * 7 % 13 * 0.3;
        fast[i] = slow[i] / 2 + i * 5 % 11 * 0.1;
    }
    struct interval ratio;
    struct error error;
    assert_true(bootstrap((struct statistics){ratio_of_means, NULL, 1}, SAMPLE(0, slow),
                          SAMPLE(1, fast), &ratio, &error));
    assert_close(ratio.value, 1.8403131115459883);
    assert_within(ratio.low, 1.80945, 0.002);
    assert_within(ratio.high, 1.87138, 0.002);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantiles),
        cmocka_unit_test(the_mean),
        cmocka_unit_test(the_median),
        cmocka_unit_test(success_rates),
        cmocka_unit_test(karp_flatt_recovers_amdahls_serial_fraction),
        cmocka_unit_test(mann_and_whitney),
        cmocka_unit_test(the_log_rank_test),
        cmocka_unit_test(holms_correction),
        cmocka_unit_test(kaplan_and_meier),
        cmocka_unit_test(the_shifted_exponential),
        cmocka_unit_test(the_shift_from_work),
        cmocka_unit_test(the_bootstrap_keeps_seeds_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
