#include "study/statistics/distributions.h"

#include <math.h>

/* Where a rising function of x >= 0 reaches `share`. */
static double invert(double (*rising)(double x, size_t parameter), size_t parameter, double share) {
    double low = 0, high = 1;
    while (rising(high, parameter) < share) {
        low = high;
        high *= 2;
    }
    while (high - low > 1e-13 * high) {
        double middle = (low + high) / 2;
        *(rising(middle, parameter) < share ? &low : &high) = middle;
    }
    return high;
}

double normal_tails(double z) {
    return erfc(fabs(z) / M_SQRT2);
}

/* A series in the cosine of the angle whose tangent is t over the root of the freedom. */
static double student_within(double t, size_t freedom) {
    double angle = atan(t / sqrt((double)freedom)), cosine = cos(angle);
    double term = freedom % 2 ? cosine : 1, sum = 0;
    for (size_t power = freedom % 2; power + 2 <= freedom; power += 2) {
        sum += term;
        term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
    }
    return freedom % 2 ? (angle + sin(angle) * sum) * M_2_PI : sin(angle) * sum;
}

double student_bound(double confidence, size_t freedom) {
    return invert(student_within, freedom, confidence);
}

/* The sum is below x if a Poisson process has had `shape` events by then. */
static double gamma_below(double x, size_t shape) {
    double fewer = 0, log_term = -x;
    for (size_t events = 0; events < shape; events++) {
        fewer += exp(log_term);
        log_term += log(x / (double)(events + 1));
    }
    return 1 - fewer;
}

double gamma_quantile(double share, size_t shape) {
    return invert(gamma_below, shape, share);
}

double coin_chance(size_t heads, size_t tosses) {
    double n = (double)tosses, k = (double)heads;
    return exp(lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) - n * M_LN2);
}
