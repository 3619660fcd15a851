/* The classic GRASP, as the engine sees it. */
#include "methods/classic/bound.h"
#include "methods/classic/classic.h"
#include "methods/local.h"

#include <stdlib.h>

/* A warm start takes a millisecond or so. */
enum { WARM_START_ITERATIONS = 2048, WARM_START_ITEM_VISITS = 20000000 };

enum { RCL, ALPHA };

struct classic_state {
    struct ranking ranking;
    struct classic_plan *plan;
};

static bool accepts(const struct model *model, struct error *error) {
    return model->row_count == 1 ||
           FAIL(
               error, ERROR_INPUT,
               "--method classic is for one constraint, and this instance has %u; use tabu or auto",
               model->row_count);
}

static bool prepare(struct search *search, struct brake brake, struct error *error) {
    struct classic_state *classic = search->state = calloc(1, sizeof *classic);
    struct solution *start = &search->start;
    if (!(classic || out_of_memory(error)) ||
        !ranking_create(&classic->ranking, search->instance, error) ||
        !ranking_greedy(&classic->ranking, search->instance, &start->selection, &start->value,
                        error))
        return false;
    start->found = true;
    search->bound = upper_bound(&classic->ranking);
    if (must_stop(brake))
        return true;
    struct classic_settings settings = {search->seed, (uint32_t)search->settings[RCL],
                                        (uint32_t)search->settings[ALPHA]};
    if (!(classic->plan = classic_prepare(&classic->ranking, settings, error)))
        return false;
    search->job = (struct job){.iteration_seconds = classic_time_iteration(classic->plan),
                               .plan_size = classic->plan->size,
                               .plan = classic->plan};
    return true;
}

static bool replay(const struct search *search, const struct epoch *epoch, uint64_t iteration,
                   struct solution *solution, struct error *error) {
    (void)epoch;
    const struct classic_state *classic = search->state;
    return solution->found =
               classic_replay(classic->plan, &classic->ranking, search->instance, iteration,
                              &solution->selection, &solution->value, error);
}

static bool warm_start(const struct search *search, enum effort effort, struct brake brake,
                       struct solution *solution, struct error *error) {
    (void)effort;
    const struct classic_plan *plan = search->job.plan;
    size_t visits = plan->usual_cells * (has_wide_list(&plan->settings) ? 100 : plan->settings.rcl);
    struct local_run run = {min_u64(WARM_START_ITERATIONS, WARM_START_ITEM_VISITS / visits),
                            .device = NO_DEVICE, .brake = brake, .best = solution};
    return run_locally(search, &run, error);
}

static void close_state(void *state) {
    struct classic_state *classic = state;
    ranking_free(&classic->ranking);
    free(classic->plan);
    free(classic);
}

static void *open_on_cpu(const struct job *job, struct launch launch, uint64_t *width,
                         struct error *error) {
    (void)launch;
    *width = classic_width(job->plan);
    return classic_open(job->plan, job->target, error);
}

static bool run_on_cpu(void *runner, const struct task *task, struct outcome *outcome,
                       struct error *error) {
    (void)error;
    outcome->best = better_of(outcome->best, classic_run(runner, task->span));
    return true;
}

static const struct backend classic_on_cpu = {open_on_cpu, run_on_cpu, free};
extern const struct backend classic_on_gpu;

const struct method classic_method = {
    .revision = 1,
    .options = {[RCL] = {"rcl", "K", TYPE_WHOLE,
                         .help = "classic: pick among the best K items that fit", .initial = "10",
                         .least = 1, .most = MAX_ITEMS},
                [ALPHA] = {"alpha", "A", TYPE_FRACTION,
                           .help = "classic: pick by ratio instead; 0 is greedy, 1 is random"}},
    .either_option = true,
    .default_iterations = 1024,
    .accepts = accepts,
    .wants_knapsack = true,
    .prepare = prepare,
    .replay = replay,
    .warm_start = warm_start,
    .close = close_state,
    .cpu = &classic_on_cpu,
    .gpu = IF_CUDA(&classic_on_gpu),
};
