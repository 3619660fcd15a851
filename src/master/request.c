#include "master/request.h"

#include <stdlib.h>

const char *const method_names[] = {"auto", "classic", NULL};
const char *const stop_names[] = {"proof",  "iterations", "time", "target",
                                  "signal", "memory",     NULL};
const char *const schedule_names[] = {"dynamic", "static", NULL};

void result_free(struct result *result) {
    selection_free(&result->selection);
    free(result->weights);
    free(result->ranks);
    *result = (struct result){0};
}
