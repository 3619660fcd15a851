/* The search for conflicts, pair values and shared needs, as the engine sees it. */
#include "core/cpu.h"
#include "methods/flip/iteration.h"
#include "methods/flip/planner.h"
#include "methods/population/cpu.h"
#include "methods/population/learning.h"

extern const struct method grasp_method, flip_method;
extern const struct backend flip_on_gpu;

static bool prepare(struct search *search, struct brake brake, struct error *error) {
    struct population_method method = {&flip_method, flip_make_plan, FASTEST(flip_iteration)};
    return population_take_over(search, &method, brake, error);
}

static void *open_on_cpu(const struct job *job, struct launch launch, uint64_t *width,
                         struct error *error) {
    (void)launch;
    *width = 1;
    return trial_runner_open(job, FASTEST(flip_iteration), error);
}

static const struct backend on_cpu = {open_on_cpu, trial_runner_run, trial_runner_close};

const struct method flip_method = {
    .revision = 1,
    .counts_moves = true,
    .refines = &grasp_method,
    .needs = "up to 8,192 yes-or-no items and at most 4 limits beside conflicts. A prerequisite "
             "takes a limit, unless the required item is an element: one with no gain, pairs or "
             "conflicts of its own. An equation takes two, and its weights must add up within 28 "
             "bits. No rule may require both an element and another item, and there is room for "
             "16,384 elements and about 8 million conflicts or pairs",
    .prepare = prepare,
    .replay = population_replay,
    .close = population_close,
    .cpu = &on_cpu,
    .gpu = IF_CUDA(&flip_on_gpu),
    .learning = &learning_from_short_trials,
};
