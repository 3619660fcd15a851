#include "pareto/directions.h"
#include "pareto/indicators.h"

/* As in the robots' paper: 100 weight vectors for two objectives, and 105 for three. */
bool measure_utility(const struct points *costs, double *utility, struct error *error) {
    struct points weights;
    if (!directions_create(&weights, costs->objectives, costs->objectives == 2 ? 100 : 105, error))
        return false;
    double total = 0;
    for (size_t w = 0; w < weights.count; w++) {
        double least = INFINITY;
        for (size_t i = 0; i < costs->count; i++) {
            double sum = 0;
            for (uint32_t k = 0; k < costs->objectives; k++)
                sum += point_at(&weights, w)[k] * point_at(costs, i)[k];
            least = sum < least ? sum : least;
        }
        total -= least;
    }
    *utility = total / (double)weights.count;
    free(weights.at);
    return true;
}
