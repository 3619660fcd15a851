/* Solutions of real variables, as `pareto --start` and `--evaluate` take them. */
#pragma once

#include "core/points.h"
#include "io/table/sheet.h"

/** Refuses a value that the variable cannot have, with just the cause. */
typedef bool variable_check(const void *context, uint32_t variable, double value,
                            struct error *error);

/** What a robot's returns depend on, as options take it. A text is empty if it is not known. */
struct recorded_run {
    char seed[24], settings[3][32];
};

struct vector_file {
    struct sheet_file file;
    uint32_t variables;
    variable_check *check;
    const void *context;
    struct recorded_run *recorded; /* for a result to fill in; or NULL */
};

/** One vector a row. Under a header with x1, x2 and so on those columns are read, and otherwise all
 * columns in their order. Of a .json result it reads the solutions. The caller frees the vectors
 * either way. */
bool read_vectors(struct vector_file file, const struct warnings *warnings, struct vectors *vectors,
                  struct error *error);
