#include "methods/population/cuda/launcher.h"
#include "methods/swap/search.h"

extern "C" const struct backend swap_on_gpu = {open_launcher<swap_search>, run_trials,
                                               close_launcher};
