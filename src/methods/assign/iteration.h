/* One iteration on a CPU. iteration.c is compiled once for each instruction set. */
#pragma once

#include "methods/population/trial.h"

trial_function assign_iteration_portable, assign_iteration_avx2;
