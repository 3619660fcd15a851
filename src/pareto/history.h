/* The measures of a population's front in each generation. */
#pragma once

#include "core/model.h"
#include "mochila/mochila_pareto.h"
#include "pareto/front.h"

struct front_history {
    double corner[MAX_OBJECTIVES]; /* of the hypervolumes, as costs */
    mochila_generation *rows;
    size_t count, room;
};

/** Measures a front of cost keys. The row replaces any of its own or a later generation, which a
 * search that has begun again has left. */
bool record_generation(struct front_history *history, uint32_t generation,
                       const struct front *front, struct error *error);
