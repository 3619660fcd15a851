/* Simulated annealing, as the engine sees it. */
#include "methods/method.h"

#include "core/cpu.h"
#include "methods/anneal/iteration.h"
#include "methods/anneal/planner.h"

#include <stdlib.h>

enum { STAGES };

static bool prepare(struct search *search, struct brake brake, struct error *error) {
    if (!relaxed_solve(search->relaxed, search->instance, brake, error) ||
        !relaxed_start(search->relaxed, search->instance, &search->start, &search->bound, error))
        return false;
    if (must_stop(brake))
        return true;
    uint32_t stages = (uint32_t)search->settings[STAGES];
    struct anneal_planner *planner = search->state = calloc(1, sizeof *planner);
    if (!(planner || out_of_memory(error)) ||
        !anneal_prepare(planner, search->relaxed, search->seed, stages, brake, error))
        return false;
    if (!must_stop(brake))
        search->job = (struct job){.iteration_seconds = stages * STAGE_SECONDS,
                                   .plan_size = planner->plan->size,
                                   .plan = planner->plan};
    return true;
}

static bool replay(const struct search *search, const struct epoch *epoch, uint64_t iteration,
                   struct solution *solution, struct error *error) {
    (void)epoch;
    const struct anneal_planner *planner = search->state;
    const struct anneal_plan *plan = planner->plan;
    bool flags[MAX_CORE_ITEMS];
    bool improved = FASTEST(anneal_iteration)(plan, iteration, flags) > plan->start_value;
    uint32_t count = improved ? core_of(plan, iteration)->count - 1 : 0;
    return relaxed_solution_with(search->relaxed, search->instance,
                                 planner->members[iteration % plan->core_count] + 1, flags + 1,
                                 count, solution, error);
}

static void close_state(void *state) {
    struct anneal_planner *planner = state;
    free(planner->plan);
    free(planner);
}

static bool run_on_cpu(void *state, const struct task *task, struct outcome *outcome,
                       struct error *error) {
    (void)error;
    const struct job *job = state;
    anneal_function *iterate = FASTEST(anneal_iteration);
    for (uint64_t iteration = task->span.first; iteration < task->span.end; iteration++)
        offer(&outcome->best, iterate(job->plan, iteration, NULL), job->target, iteration);
    return true;
}

static const struct backend anneal_on_cpu = {open_stateless, run_on_cpu, close_stateless};
extern const struct backend anneal_on_gpu;

const struct method anneal_method = {
    .revision = 1,
    .options = {[STAGES] = {"stages", "N", TYPE_WHOLE,
                            .help = "anneal: cool through N temperatures in each iteration",
                            .initial = "256", .least = 1, .most = 1024}},
    .wants_knapsack = true,
    .prepare = prepare,
    .replay = replay,
    .close = close_state,
    .cpu = &anneal_on_cpu,
    .gpu = IF_CUDA(&anneal_on_gpu),
};
