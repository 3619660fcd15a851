/* --capacity as NAME=NUMBER,NAME=NUMBER, for formats whose constraints have names. */
#pragma once

#include "core/arena.h"
#include "core/error.h"

struct named_capacities {
    uint32_t count; /* 0 if the option is absent or names nothing */
    const char **names, **numbers;
};

/** The lists and their texts are the arena's. */
bool capacities_parse(struct named_capacities *list, const char *option, struct arena *arena,
                      struct error *error);
