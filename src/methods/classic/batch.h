/* The fast path on a CPU. batch.c is compiled once for each instruction set below. */
#pragma once

#include "methods/classic/plan.h"

#define ESCAPED_VALUE (-1)

/** Writes the values of BATCH iterations from `first`, or ESCAPED_VALUE for those that escape. The
 * plan has a window. */
typedef void batch_function(const struct classic_view *view, uint64_t first, int64_t *values);

batch_function classic_batch_portable;
#ifdef __x86_64__
batch_function classic_batch_avx2, classic_batch_avx2_pdep;
#endif

/** Lists the versions that this processor can run, fastest first, and returns how many. */
size_t usable_batch_functions(batch_function *functions[3]);
