/* A table of known optima, as `--optima` takes it. */
#pragma once

#include "io/table/sheet.h"
#include "study/study.h"

/** Sets the optimum of each instance that the table lists, and warns of the others. With no path it
 * does nothing. */
bool optima_read(struct sheet_file file, struct study *study, const struct warnings *warnings,
                 struct error *error);
