/* One iteration on a CPU. trajectory.c is compiled once for each instruction set below. */
#pragma once

#include "core/cpu.h"
#include "methods/tabu/plan.h"

typedef struct finding trajectory_function(const struct pool *pool, const struct arm *arm,
                                           uint64_t iteration);

trajectory_function tabu_trajectory_portable;
#ifdef __x86_64__
trajectory_function tabu_trajectory_avx2;
#endif

/** Adds a span of the epoch to `outcome`. */
void tabu_run(const struct pool *pool, const struct epoch *epoch, struct span span, int64_t target,
              struct outcome *outcome);
