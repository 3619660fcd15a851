/* The back end of a method with elites on one CPU thread. */
#pragma once

#include "methods/population/trial.h"

struct trial_runner {
    const struct job *job;
    trial_function *trial;
    void *scratch;
    struct elite *finding; /* of the last iteration */
};

/** NULL after a failure. */
struct trial_runner *trial_runner_open(const struct job *job, trial_function *trial,
                                       struct error *error);
bool trial_runner_run(void *state, const struct task *task, struct outcome *outcome,
                      struct error *error);
void trial_runner_close(void *state);

static inline struct trial_result run_trial(const struct trial_runner *runner,
                                            const struct epoch *epoch, uint64_t iteration) {
    return runner->trial(runner->job->plan, (const struct population_epoch *)epoch, iteration,
                         runner->scratch, runner->finding);
}
