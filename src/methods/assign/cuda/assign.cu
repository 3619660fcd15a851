#include "methods/assign/search.h"
#include "methods/population/cuda/launcher.h"

extern "C" const struct backend assign_on_gpu = {open_launcher<assign_search>, run_trials,
                                                 close_launcher};
