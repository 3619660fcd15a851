/* The door through which every instance comes in, checked once. */
#pragma once

#include "io/column.h"

struct input_options {
    const char *format;   /* NULL: by content */
    uint32_t index;       /* which instance of the file, from 1; 0: not chosen */
    const char *capacity; /* replaces the file's, or NULL */
    int decimals;         /* or AUTOMATIC_DECIMALS */
};

struct input {
    struct instance instance;
    const char *format;
    uint32_t index;
};

/** Reads `path`, or standard input for "-". The caller frees input->instance. */
bool read_input(const char *path, const struct input_options *options,
                const struct warnings *warnings, struct input *input, struct error *error);
