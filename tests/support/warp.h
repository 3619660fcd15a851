/* A warp on the CPU, so that code for 32 lanes is tested with no GPU. Each lane runs alone until it
 * calls one of CUDA's warp functions, which shows up a missing synchronisation. */
#pragma once

#include "core/portable.h"

enum { WARP_LANES = 32 };

/** Runs the function once on each lane, from the first to the last or the other way. */
void run_warp(void (*function)(void *context), void *context, bool backwards);

uint32_t warp_lane(void);

/** Waits for all lanes, and gives what each has passed. They must all come from one call site. */
const int64_t *warp_exchange(int64_t number, int site);
