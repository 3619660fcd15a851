#include "study/statistics/sample.h"

#include <stdlib.h>

static int compare_reals(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static int compare_observations(const void *first, const void *second) {
    const struct observation *a = first, *b = second;
    int order = compare_reals(&a->value, &b->value);
    return order ? order : a->censored - b->censored;
}

void sample_sort(struct sample sample) {
    if (sample.count > 1)
        qsort(sample.at, sample.count, sizeof *sample.at, compare_observations);
}

size_t sample_events(struct sample sample) {
    size_t events = 0;
    for (size_t i = 0; i < sample.count; i++)
        events += !sample.at[i].censored;
    return events;
}

void sort_reals(double *numbers, size_t count) {
    qsort(numbers, count, sizeof *numbers, compare_reals);
}

double quantile_of(const double *sorted, size_t count, double share) {
    if (count == 0)
        return NAN;
    double place = share * (double)(count - 1);
    size_t below = (size_t)place;
    double part = place - (double)below;
    return part > 0 ? sorted[below] + part * (sorted[below + 1] - sorted[below]) : sorted[below];
}
