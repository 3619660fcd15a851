#include "methods/population/cpu.h"

#include "methods/population/findings.h"

#include <stdlib.h>

enum { CACHE_LINE = 64 };

struct trial_runner *trial_runner_open(const struct job *job, trial_function *trial,
                                       struct error *error) {
    const struct population_plan *plan = job->plan;
    struct trial_runner *runner = malloc(sizeof *runner);
    if (runner) {
        *runner = (struct trial_runner){
            job, trial,
            aligned_alloc(CACHE_LINE, divide_up(plan->scratch_size, CACHE_LINE) * CACHE_LINE),
            calloc(1, elite_size(plan->decisions))};
        if (runner->scratch && runner->finding)
            return runner;
        trial_runner_close(runner);
    }
    out_of_memory(error);
    return NULL;
}

bool trial_runner_run(void *state, const struct task *task, struct outcome *outcome,
                      struct error *error) {
    (void)error;
    const struct trial_runner *runner = state;
    const struct population_epoch *epoch = (const struct population_epoch *)task->epoch;
    for (uint64_t iteration = task->span.first; iteration < task->span.end; iteration++) {
        struct trial_result result = run_trial(runner, task->epoch, iteration);
        struct elite *kept = record_trial(outcome, epoch, iteration, result, runner->job->target);
        if (kept)
            memcpy(kept, runner->finding, elite_size(epoch->decisions));
    }
    return true;
}

void trial_runner_close(void *state) {
    struct trial_runner *runner = state;
    free(runner->scratch);
    free(runner->finding);
    free(runner);
}
