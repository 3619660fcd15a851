/* The search for resources and groups, as the engine sees it. */
#include "core/cpu.h"
#include "methods/population/cpu.h"
#include "methods/population/learning.h"
#include "methods/swap/iteration.h"
#include "methods/swap/planner.h"

extern const struct method grasp_method, swap_method;
extern const struct backend swap_on_gpu;

static bool accepts(const struct model *model, struct error *error) {
    return !has_pairs(model) ||
           FAIL(error, ERROR_INPUT, "--method swap cannot take pair values; use auto or exact");
}

static bool prepare(struct search *search, struct brake brake, struct error *error) {
    struct population_method method = {&swap_method, swap_make_plan, FASTEST(swap_iteration)};
    return population_take_over(search, &method, brake, error);
}

static void *open_on_cpu(const struct job *job, struct launch launch, uint64_t *width,
                         struct error *error) {
    (void)launch;
    *width = 1;
    return trial_runner_open(job, FASTEST(swap_iteration), error);
}

static const struct backend on_cpu = {open_on_cpu, trial_runner_run, trial_runner_close};

const struct method swap_method = {
    .revision = 1,
    .counts_moves = true,
    .refines = &grasp_method,
    .needs = "1 to 128 limits of long rules, short rules that tie only a few items together, "
             "groups of up to 256 items, no equation whose weights add up past 28 bits, and up to "
             "100,000 items with a relaxation that the simplex solves",
    .accepts = accepts,
    .prepare = prepare,
    .replay = population_replay,
    .close = population_close,
    .cpu = &on_cpu,
    .gpu = IF_CUDA(&swap_on_gpu),
    .learning = &learning_from_short_trials,
};
