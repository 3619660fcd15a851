/* A programme as groups of options, of which exactly one each is chosen, under one capacity. */
#pragma once

#include "core/arena.h"
#include "presolve/program.h"

struct group_option {
    int64_t weight, value;
    uint32_t item; /* or NO_INDEX, for taking none */
};

/** From one option of a group's upper hull to the next. Both differences are positive. */
struct upgrade {
    int64_t weight, value;
    uint32_t group, option; /* that it leads to */
};

struct hulls {
    int64_t capacity;
    uint32_t group_count, upgrade_count;
    uint32_t *starts;             /* of each group's options, and then their end */
    struct group_option *options; /* rising in weight and in value */
    struct upgrade *upgrades;     /* by falling value for their weight */
};

/** False if the programme has another shape, or if the budget says that memory ran out. */
bool hulls_find(struct hulls *hulls, const struct program *program, struct arena *arena,
                struct budget *budget);
