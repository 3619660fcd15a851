/* --capacity as NAME=NUMBER,NAME=NUMBER, for formats whose constraints have names. */
#pragma once

#include "presolve/instance.h"

struct named_capacities {
    uint32_t count; /* 0 if the option is absent or names nothing */
    const char *names[MAX_CONSTRAINTS], *numbers[MAX_CONSTRAINTS];
    char *text; /* which holds those; the caller frees it either way */
};

bool capacities_parse(struct named_capacities *list, const char *option, struct error *error);
