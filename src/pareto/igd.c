#include "pareto/indicators.h"
#include "pareto/keyed.h"

#include <math.h>

/* Walks away from `start` until the first objective alone is too far. */
static double nearest_along(const struct points *sorted, const double *point, size_t start,
                            size_t step, double least) {
    for (size_t i = start; i < sorted->count; i += step) {
        const double *other = point_at(sorted, i);
        double square = (other[0] - point[0]) * (other[0] - point[0]);
        if (square >= least)
            break;
        for (uint32_t k = 1; k < sorted->objectives; k++)
            square += (other[k] - point[k]) * (other[k] - point[k]);
        least = square < least ? square : least;
    }
    return least;
}

bool measure_igd(const struct points *front, const struct points *reference, double *igd,
                 struct error *error) {
    struct points sorted = {0};
    struct keyed *order = calloc(front->count + 1, sizeof *order);
    bool ok = (order || out_of_memory(error)) &&
              points_create(&sorted, front->count, front->objectives, error);
    for (size_t i = 0; ok && i < front->count; i++)
        order[i] = (struct keyed){rising_real_key(*point_at(front, i)), (uint32_t)i};
    if (ok)
        keyed_sort(order, front->count);
    for (size_t i = 0; ok && i < front->count; i++)
        memcpy(point_at(&sorted, i), point_at(front, order[i].index),
               front->objectives * sizeof(double));
    double sum = 0;
    for (size_t i = 0; ok && i < reference->count; i++) {
        const double *point = point_at(reference, i);
        size_t below = 0;
        for (size_t step = (size_t)1 << 31; step > 0; step /= 2)
            if (below + step <= sorted.count && *point_at(&sorted, below + step - 1) < point[0])
                below += step;
        double least = nearest_along(&sorted, point, below, 1, INFINITY);
        sum += sqrt(nearest_along(&sorted, point, below - 1, SIZE_MAX, least));
    }
    *igd = sum / (double)reference->count;
    free(order);
    free(sorted.at);
    return ok;
}
