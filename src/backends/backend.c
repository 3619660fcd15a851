/* The tables of back ends, and the only place that asks whether CUDA was built. */
#include "backends/backend.h"

#include "exact/single/device_list.h"
#include "search/classic/classic.h"
#include "search/tabu/trajectory.h"

#include <stdlib.h>

const char *const backend_names[] = {"auto", "serial", "threads", "cuda", NULL};

static void *open_classic(const struct job *job, struct launch launch, uint64_t *width,
                          struct error *error) {
    (void)launch;
    *width = classic_width(job->plan);
    return classic_open(job->plan, job->target, error);
}

static bool run_classic(void *state, const struct task *task, struct outcome *outcome,
                        struct error *error) {
    (void)error;
    outcome->best = better_of(outcome->best, classic_run(state, task->span));
    return true;
}

static void *open_tabu(const struct job *job, struct launch launch, uint64_t *width,
                       struct error *error) {
    (void)launch, (void)error;
    *width = 1;
    return (void *)job; /* a trajectory keeps nothing from one iteration to the next */
}

static bool run_tabu(void *state, const struct task *task, struct outcome *outcome,
                     struct error *error) {
    (void)error;
    const struct job *job = state;
    tabu_run(job->plan, task->epoch, task->span, job->target, outcome);
    return true;
}

static void close_tabu(void *state) {
    (void)state;
}

const struct backend *cpu_backend(enum search_kind kind) {
    static const struct backend backends[] = {[SEARCH_CLASSIC] = {open_classic, run_classic, free},
                                              [SEARCH_TABU] = {open_tabu, run_tabu, close_tabu}};
    return &backends[kind];
}

#ifdef MOCHILA_CUDA

extern const struct backend classic_on_gpu, tabu_on_gpu;
extern const struct device_lists lists_on_gpu;

const struct backend *gpu_backend(enum search_kind kind) {
    static const struct backend *const backends[] = {
        [SEARCH_CLASSIC] = &classic_on_gpu, [SEARCH_TABU] = &tabu_on_gpu};
    return backends[kind];
}

const struct device_lists *gpu_lists(void) {
    return &lists_on_gpu;
}

#else

const struct device_lists *gpu_lists(void) {
    return NULL;
}

const struct backend *gpu_backend(enum search_kind kind) {
    (void)kind;
    return NULL;
}

bool gpu_list(struct gpu gpus[MAX_GPUS], uint32_t *count, struct error *error) {
    (void)gpus;
    *count = 0;
    return FAIL(error, ERROR_INPUT, "this mochila was built without CUDA");
}

#endif
