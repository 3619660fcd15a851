/* A list of points, as `pareto --reference` takes it. */
#pragma once

#include "core/points.h"
#include "io/table/sheet.h"

/** One point a row. Under a header with every objective's title those columns are read, and
 * otherwise all columns in their order. The caller frees the points either way. */
bool read_points(struct sheet_file file, uint32_t objectives, const char *const *titles,
                 const struct warnings *warnings, struct points *points, struct error *error);
