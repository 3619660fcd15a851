/* The door through which every instance comes in, checked once. */
#pragma once

#include "core/input.h"
#include "io/options.h"
#include "io/source.h"

/** Reads `path`, or standard input for "-". After success, call input_free. */
bool read_input(const char *path, const struct input_options *options,
                const struct warnings *warnings, struct input *input, struct error *error);

/** The same for text that is loaded already, which it may change. */
bool read_source(struct source *source, const struct input_options *options,
                 const struct warnings *warnings, struct input *input, struct error *error);
