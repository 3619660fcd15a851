#include "master/request.h"

const char *const stop_names[] = {"proof",  "iterations", "time", "target",
                                  "signal", "memory",     NULL};
const char *const schedule_names[] = {"dynamic", "static", NULL};
