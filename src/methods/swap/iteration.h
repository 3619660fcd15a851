/* One iteration on a CPU. iteration.c is compiled once for each instruction set. */
#pragma once

#include "methods/population/trial.h"

trial_function swap_iteration_portable, swap_iteration_avx2;
