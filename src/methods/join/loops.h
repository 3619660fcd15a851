/* The join's two hot loops on a CPU. loops.c is compiled once for each instruction set below. */
#pragma once

#include "core/span.h"
#include "methods/join/matches.h"
#include "methods/join/table.h"
#include "methods/round.h"

struct join_loops {
    /** The buckets must have been cleared. Other threads may insert other entries meanwhile. */
    void (*insert)(const struct join_plan *plan, struct join_table table, struct span entries);
    /** It gives up, even within a query, once the round has been called off. */
    void (*query)(const struct workplace *workplace, struct join_table table, struct span queries,
                  struct matches *matches);
};

extern const struct join_loops join_loops_portable;
#ifdef __x86_64__
extern const struct join_loops join_loops_avx2;
#endif
