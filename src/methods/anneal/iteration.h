/* One iteration on a CPU. iteration.c is compiled once for each instruction set below. */
#pragma once

#include "methods/anneal/plan.h"

/** As `cool` in cooling.h. */
typedef int64_t anneal_function(const struct anneal_plan *plan, uint64_t iteration,
                                bool *best_items);

anneal_function anneal_iteration_portable;
#ifdef __x86_64__
anneal_function anneal_iteration_avx2;
#endif
