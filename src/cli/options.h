/* The command line. Each option is described once, in option_table.c; parsing, range checks and the
 * help all read that table. */
#pragma once

#include "core/error.h"

#include <stdio.h>

enum command { COMMAND_SOLVE, COMMAND_VERIFY, COMMAND_GENERATE, COMMAND_INFO, NO_COMMAND };

enum option_id {
    OPTION_METHOD,
    OPTION_SEED,
    OPTION_RCL,
    OPTION_ALPHA,
    OPTION_ITERATIONS,
    OPTION_TIME_LIMIT,
    OPTION_TARGET,
    OPTION_BACKEND,
    OPTION_THREADS,
    OPTION_BLOCKS,
    OPTION_BLOCK_SIZE,
    OPTION_SCHEDULE,
    OPTION_MEMORY_LIMIT,
    OPTION_INSTANCE,
    OPTION_FORMAT,
    OPTION_CAPACITY,
    OPTION_DECIMALS,
    OPTION_CLASS,
    OPTION_ITEMS,
    OPTION_RANGE,
    OPTION_NUMBER,
    OPTION_SERIES,
    OPTION_CONSTRAINTS,
    OPTION_TIGHTNESS,
    OPTION_GROUPS,
    OPTION_FRACTION,
    OPTION_EPSILON,
    OPTION_NOISE,
    OPTION_JSON,
    OPTION_OUTPUT,
    OPTION_CHECKPOINT,
    OPTION_TRACE,
    OPTION_QUIET,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT
};

enum { MAX_OPERANDS = 2, NANO_PLACES = 9 };

struct option_value {
    bool given;
    const char *text; /* as given, or the default, or NULL */
    /* A whole number; a choice's index; bytes; or seconds or a fraction, times 10^NANO_PLACES. */
    uint64_t number;
};

struct arguments {
    enum command command;
    const char *operands[MAX_OPERANDS];
    struct option_value options[OPTION_COUNT];
};

/** With --help or --version it asks for no operands, nor even for a command. */
bool parse_arguments(int count, char **words, struct arguments *arguments, struct error *error);

static inline double option_real(struct option_value value) {
    return (double)value.number / 1e9;
}

const char *option_name(enum option_id option);

void print_help(FILE *file, enum command command);
