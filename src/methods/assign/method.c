/* The search for several knapsacks, as the engine sees it. */
#include "core/cpu.h"
#include "methods/assign/iteration.h"
#include "methods/assign/planner.h"
#include "methods/population/cpu.h"
#include "methods/population/learning.h"

extern const struct method grasp_method, assign_method;
extern const struct backend assign_on_gpu;

static bool accepts(const struct model *model, struct error *error) {
    return !has_pairs(model) ||
           FAIL(error, ERROR_INPUT, "--method assign cannot take pair values; use auto or exact");
}

static bool prepare(struct search *search, struct brake brake, struct error *error) {
    struct population_method method = {&assign_method, assign_make_plan, FASTEST(assign_iteration)};
    return population_take_over(search, &method, brake, error);
}

static void *open_on_cpu(const struct job *job, struct launch launch, uint64_t *width,
                         struct error *error) {
    (void)launch;
    *width = 1;
    return trial_runner_open(job, FASTEST(assign_iteration), error);
}

static const struct backend on_cpu = {open_on_cpu, trial_runner_run, trial_runner_close};

const struct method assign_method = {
    .revision = 1,
    .counts_moves = true,
    .refines = &grasp_method,
    .needs = "up to 8,192 yes-or-no items that each go into at most one of 2 to 1,024 knapsacks, "
             "with about a million such choices at most, up to 4 capacities on a knapsack, no "
             "negative weights, and no other rules",
    .accepts = accepts,
    .prepare = prepare,
    .replay = population_replay,
    .close = population_close,
    .cpu = &on_cpu,
    .gpu = IF_CUDA(&assign_on_gpu),
    .learning = &learning_from_long_trials,
};
