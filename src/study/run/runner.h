/* Runs a study: checks its grid and folder, warms up, and makes every run that is missing. */
#pragma once

#include "study/run/plan.h"

struct study_hooks {
    const struct mochila_canceller *canceller; /* ends the study, and drops the run in progress */
    const struct warnings *warnings;
    /** On the master, before the first run, when `seconds` is 0, and after each. */
    void (*observe)(const struct study *study, double seconds, double seconds_left, void *context);
    void *context;
};

/** Collective; on failure every rank has the same error. The master gives the study of plan_read,
 * which gains its settings and runs. */
bool study_execute(struct comm *world, const struct study_plan *plan,
                   const struct study_hooks *hooks, struct study *study, struct error *error);

/** The order of a repeat's `count` runs: a shuffle, so that drift favours no setting. */
void shuffle_settings(uint64_t seed, uint32_t repeat, uint32_t *order, uint32_t count);
