/* The GRASP of Campos (2018) for one constraint; docs/classic.md defines it. */
#pragma once

#include "core/span.h"
#include "methods/classic/plan.h"
#include "methods/classic/ranking.h"

/** O(n), or O(n log n) for a wide list. The caller frees the plan. */
struct classic_plan *classic_prepare(const struct ranking *ranking,
                                     struct classic_settings settings, struct error *error);

/** One thread's means to run iterations. It borrows the plan, and is released with free. */
struct classic_runner;

struct classic_runner *classic_open(const struct classic_plan *plan, int64_t target,
                                    struct error *error);
struct best classic_run(struct classic_runner *runner, struct span span);

/** Iterations that cost a runner no more than one does. */
uint64_t classic_width(const struct classic_plan *plan);

/** Roughly what an iteration costs on this core, in seconds. */
double classic_time_iteration(const struct classic_plan *plan);

/** Runs one iteration again, keeping its items. */
bool classic_replay(const struct classic_plan *plan, const struct ranking *ranking,
                    const struct instance *instance, uint64_t iteration,
                    struct selection *selection, int64_t *value, struct error *error);
