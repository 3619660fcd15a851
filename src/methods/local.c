#include "methods/local.h"

#include "methods/epochs.h"

#include <string.h>

static const double PIECE_SECONDS = 0.01; /* between two looks at the brake */

struct local_lane {
    const struct search *search;
    const struct local_run *run;
    const struct backend *backend;
    void *state;
    uint64_t piece;
};

static bool run_task(const struct local_lane *lane, struct task task, struct outcome *outcome,
                     struct error *error) {
    for (uint64_t end = task.span.end; task.span.first < end && !must_stop(lane->run->brake);
         task.span.first = task.span.end) {
        task.span.end = task.span.first + min_u64(lane->piece, end - task.span.first);
        if (!lane->backend->run(lane->state, &task, outcome, error))
            return false;
    }
    struct solution *best = lane->run->best;
    if (!best || outcome->best.iteration == NO_ITERATION || reaches(best, outcome->best.score))
        return true;
    solution_free(best);
    return lane->search->method->replay(lane->search, task.epoch, outcome->best.iteration, best,
                                        error);
}

static bool run_epochs(const struct local_lane *lane, struct error *error) {
    const struct local_run *run = lane->run;
    struct epochs epochs;
    bool ok = epochs_open(&epochs, lane->search, run->open_epochs, error);
    uint32_t last = epochs.count - 1;
    while (ok && epochs.oldest < run->count) {
        struct open_epoch *epoch = epochs_at(&epochs, 0);
        ok = run_task(lane, (struct task){epoch->plan->span, epoch->plan}, epoch->outcome, error);
        if (!ok || must_stop(run->brake))
            break;
        ok = epochs_learn(&epochs, error) &&
             (epochs.oldest + last >= run->count || epochs_plan(&epochs, last, error));
    }
    if (ok && run->learnt)
        memcpy(run->learnt, epochs_at(&epochs, last)->learnt,
               lane->search->learnt_words * sizeof(uint64_t));
    epochs_close(&epochs);
    return ok;
}

bool run_locally(const struct search *search, const struct local_run *run, struct error *error) {
    const struct method *method = search->method;
    struct job job = search->job;
    job.target = NO_TARGET;
    bool on_cpu = run->device == NO_DEVICE;
    struct local_lane lane = {search, run, on_cpu ? method->cpu : method->gpu, NULL, UINT64_MAX};
    uint64_t width;
    if (!(lane.state =
              lane.backend->open(&job, (struct launch){.device = run->device}, &width, error)))
        return false;
    if (on_cpu)
        lane.piece = width * (uint64_t)fmin(
                                 1 + PIECE_SECONDS / (job.iteration_seconds * (double)width), 1e6);
    bool ok = method->learning ? run_epochs(&lane, error)
                               : run_task(&lane, (struct task){{0, run->count}, NULL},
                                          &(struct outcome){no_best(), 0}, error);
    lane.backend->close(lane.state);
    return ok;
}
