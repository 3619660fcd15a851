/* Sorts a programme's rows into conflicts, needs and capacities, and its items into those that are
 * decided and the elements that they need. */
#pragma once

#include "core/arena.h"
#include "methods/flip/plan.h"
#include "presolve/capacity.h"

struct flip_structure {
    uint32_t items, elements;
    uint32_t *origins; /* in the programme, of the items and then the elements */
    uint32_t *numbers; /* the way back */
    uint32_t capacity_count;
    struct capacity capacities[FLIP_ROWS + 2];
    struct links conflicts, needs; /* by item. An element that needs others passes them on */
    struct arena arena;
};

/** False if the programme has another structure, or memory runs out. Free the arena either way. */
bool find_flip_structure(struct flip_structure *structure, const struct program *program,
                         struct pairs pairs, struct budget *budget);
