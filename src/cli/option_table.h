#pragma once

#include "cli/options.h"

enum option_type {
    TYPE_FLAG,
    TYPE_TEXT,
    TYPE_CHOICE,
    TYPE_WHOLE,
    TYPE_SECONDS,
    TYPE_SIZE,
    TYPE_FRACTION,
    TYPE_DECIMAL
};

struct option_spec {
    const char *name, *argument;
    unsigned commands; /* a bit for each */
    enum option_type type;
    const char *help;
    const char *initial;
    uint64_t least, most;
    const char *const *choices;
};

struct command_spec {
    const char *name, *operands;
    int operand_count;
    const char *help;
};

extern const struct option_spec option_specs[OPTION_COUNT];
extern const struct command_spec command_specs[NO_COMMAND];

/** The choices joined by `separator`, in `text`, which it returns. */
const char *join_choices(const char *const *choices, const char *separator, char text[128]);
