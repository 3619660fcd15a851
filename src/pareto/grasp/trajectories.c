#include "pareto/grasp/trajectories.h"

#include "core/input.h"
#include "methods/local.h"
#include "methods/lp/relaxed.h"
#include "methods/table.h"

bool run_trajectories(const struct island *island, int64_t *values, uint64_t seed, uint64_t epochs,
                      void *solution, struct error *error) {
    struct instance instance = island->problem->knapsack->instance;
    instance.values = values;
    struct recipe recipe;
    if (!method_recipe(DEFAULT_METHOD, &instance, &recipe, error))
        return false;
    const struct method *method = recipe.search;
    struct relaxed relaxed = {0};
    struct search search = {method, &instance, &relaxed, .seed = seed};
    method_default_settings(method, search.settings);
    /* On one thread no rank can be kept waiting, so each epoch learns from the one just before. */
    struct local_run run = {method->learning ? epochs : method->default_iterations, 1,
                            island->device, island->brake, .best = &search.start};
    bool ok = method->prepare(&search, island->brake, error) &&
              (!search.job.plan || reaches(&search.start, search.bound) ||
               run_locally(&search, &run, error));
    for (uint32_t i = 0; ok && i < search.start.selection.count; i++)
        flip_item(solution, search.start.selection.items[i]);
    search_close(&search);
    relaxed_free(&relaxed);
    return ok;
}
