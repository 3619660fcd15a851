#include "pareto/history.h"

#include "core/arrays.h"
#include "pareto/indicators.h"

bool record_generation(struct front_history *history, uint32_t generation,
                       const struct front *front, struct error *error) {
    struct points costs;
    struct hypervolume volume;
    double utility;
    if (!points_create(&costs, front->count, front->objectives, error))
        return false;
    for (size_t i = 0; i < front->count * front->objectives; i++)
        costs.at[i] = cost_of_key(front->points[i]);
    while (history->count > 0 && history->rows[history->count - 1].generation >= generation)
        history->count--;
    bool ok = measure_hypervolume(&costs, history->corner, false, HURRIED_EFFORT, NO_BRAKE, &volume,
                                  error) &&
              measure_utility(&costs, &utility, error) &&
              (GROW(history->rows, history->room, history->count + 1) || out_of_memory(error));
    if (ok)
        history->rows[history->count++] =
            (mochila_generation){generation, front->count, volume.value, utility};
    free(costs.at);
    return ok;
}
