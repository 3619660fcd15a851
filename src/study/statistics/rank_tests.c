#include "study/statistics/rank_tests.h"

#include "study/statistics/distributions.h"

#include <stdlib.h>

enum { MOST_EXACT = 49 }; /* the orders of two such samples number under 2^95 */

/* Both samples in one rising pass, a value at a time. */
struct sample_merge {
    struct sample rest[2];
    double left[2];   /* observations from the current value on */
    double equal[2];  /* those at it */
    double events[2]; /* of which not censored */
};

static bool merge_step(struct sample_merge *merge) {
    double value = INFINITY;
    for (int side = 0; side < 2; side++)
        if (merge->rest[side].count > 0)
            value = fmin(value, merge->rest[side].at->value);
    for (int side = 0; side < 2; side++) {
        struct sample *rest = &merge->rest[side];
        merge->left[side] = (double)rest->count;
        merge->equal[side] = merge->events[side] = 0;
        for (; rest->count > 0 && rest->at->value == value; rest->at++, rest->count--) {
            merge->equal[side]++;
            merge->events[side] += !rest->at->censored;
        }
    }
    return merge->equal[0] + merge->equal[1] > 0;
}

/* The orders with each U are the coefficients of a Gaussian binomial, built factor by factor. */
static double chance_of_at_most(size_t u, size_t m, size_t n) {
    int128 orders[MOST_EXACT * MOST_EXACT / 2 + 1] = {1}, at_most = 0;
    double all = 1;
    for (size_t i = 1; i <= m; i++) {
        for (size_t k = u; k >= n + i; k--)
            orders[k] -= orders[k - n - i];
        for (size_t k = i; k <= u; k++)
            orders[k] += orders[k - i];
        all *= (double)(n + i) / (double)i;
    }
    for (size_t k = 0; k <= u; k++)
        at_most += orders[k];
    return (double)at_most / all;
}

struct rank_test mann_whitney(struct sample first, struct sample second) {
    struct rank_test test = {"Mann-Whitney", NAN, NAN};
    if (first.count == 0 || second.count == 0)
        return test;
    double m = (double)first.count, n = (double)second.count, u = 0, ties = 0;
    for (struct sample_merge merge = {.rest = {first, second}}; merge_step(&merge);) {
        double equal = merge.equal[0] + merge.equal[1];
        u += merge.equal[0] * (n - merge.left[1] + merge.equal[1] / 2);
        ties += equal * (equal * equal - 1);
    }
    test.statistic = u;
    if (ties == 0 && max_u64(first.count, second.count) <= MOST_EXACT) {
        size_t nearer_end = (size_t)fmin(u, m * n - u);
        test.p = fmin(2 * chance_of_at_most(nearer_end, first.count, second.count), 1);
    } else {
        double variance = m * n / 12 * (m + n + 1 - ties / ((m + n) * (m + n - 1)));
        double excess = fabs(u - m * n / 2) - 0.5;
        test.p = excess > 0 ? normal_tails(excess / sqrt(variance)) : 1;
    }
    return test;
}

struct rank_test log_rank(struct sample first, struct sample second) {
    if (first.count == 0 || second.count == 0)
        return (struct rank_test){"log-rank", NAN, NAN};
    double surplus = 0, variance = 0;
    for (struct sample_merge merge = {.rest = {first, second}}; merge_step(&merge);) {
        double at_risk = merge.left[0] + merge.left[1], share = merge.left[0] / at_risk;
        double events = merge.events[0] + merge.events[1];
        surplus += merge.events[0] - events * share;
        if (at_risk > 1)
            variance += events * share * (1 - share) * (at_risk - events) / (at_risk - 1);
    }
    double z = variance > 0 ? surplus / sqrt(variance) : 0;
    return (struct rank_test){"log-rank", z, normal_tails(z)};
}

static int compare_targets(const void *first, const void *second) {
    double a = **(double *const *)first, b = **(double *const *)second;
    return (a > b) - (a < b);
}

void holm_adjust(double **p, size_t count) {
    size_t tests = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(*p[i]))
            p[tests++] = p[i];
    qsort(p, tests, sizeof *p, compare_targets);
    double highest = 0;
    for (size_t i = 0; i < tests; i++)
        *p[i] = highest = fmax(highest, fmin(*p[i] * (double)(tests - i), 1));
}
