#include "methods/flip/search.h"
#include "methods/population/cuda/launcher.h"

extern "C" const struct backend flip_on_gpu = {open_launcher<flip_search>, run_trials,
                                               close_launcher};
