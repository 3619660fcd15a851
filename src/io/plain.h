/* The plain layout: "items capacity", a "value weight" line per item, and perhaps a line of 0s
 * and 1s, the known solution that Pisinger's instances are distributed with. */
#pragma once

#include "io/read.h"

#include <stdio.h>

bool plain_read(const struct source *source, const struct input_options *options,
                const struct warnings *warnings, struct instance *instance, struct error *error);

/** The instance has one constraint. Write errors are left on the stream. */
void plain_write(const struct instance *instance, FILE *file);
