/* One iteration on a CPU. iteration.c is compiled once for each instruction set. */
#pragma once

#include "methods/population/trial.h"

trial_function flip_iteration_portable, flip_iteration_avx2;
