/* Which columns of a table are objectives, and which way each is better. */
#pragma once

#include "io/read.h"
#include "pareto/problem.h"

enum sense { SENSE_UNSTATED, SENSE_MAXIMISE, SENSE_MINIMISE };

/** Columns by title or number, each with a sense. */
struct objective_columns {
    uint32_t count;
    const char *names[MAX_OBJECTIVES];
    enum sense senses[MAX_OBJECTIVES];
};

bool objective_columns_add(struct objective_columns *columns, const char *name, enum sense sense,
                           struct error *error);

/** Reads a table whose objectives are the options' value columns, and then any others that are
 * `stated`. Its values keep their signs. After success, call input_free. */
bool read_objective_table(struct source *source, struct input_options options,
                          const struct objective_columns *stated, const struct warnings *warnings,
                          struct input *table, bool minimised[MAX_OBJECTIVES], struct error *error);
