/* The independent parts of a programme: sets of items that no row joins. */
#pragma once

#include "core/arena.h"
#include "presolve/program.h"

struct parts {
    const struct program *program;
    uint32_t count;
    uint32_t *items, *rows;             /* part after part, the one with most items last */
    uint32_t *item_starts, *row_starts; /* count + 1 of each */
    uint32_t *places;                   /* of each item within its part */
    struct arena arena;
};

/** Call parts_free either way. */
bool parts_find(struct parts *parts, const struct program *program, struct budget *budget);
void parts_free(struct parts *parts);

/** One part by itself, with no constant, in time for its own size. */
bool part_program(const struct parts *parts, uint32_t part, struct program *program,
                  struct budget *budget);
