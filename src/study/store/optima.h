/* A table of known optima, as `--optima` takes it. */
#pragma once

#include "study/study.h"

/** Sets the optimum of each subject that the table lists, and warns of the others. */
bool optima_read(const char *path, struct study *study, const struct warnings *warnings,
                 struct error *error);
