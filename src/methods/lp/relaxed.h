/* An instance's matrix and its relaxation. A search and a proof share them, and the first that asks
 * has them solved. */
#pragma once

#include "core/solution.h"
#include "methods/lp/relaxation.h"

/** It begins as all zeros. */
struct relaxed {
    bool solved;
    struct matrix matrix;
    struct relaxation relaxation;
};

/** If the brake acts, only relaxed_start may be used afterwards. */
bool relaxed_solve(struct relaxed *relaxed, const struct instance *instance, struct brake brake,
                   struct error *error);

/** A solution and a bound that need no search, however far the relaxation got. */
bool relaxed_start(const struct relaxed *relaxed, const struct instance *instance,
                   struct solution *start, int64_t *bound, struct error *error);

/** The rounded solution, except that the matrix's `items` are taken as their `flags` say. */
bool relaxed_solution_with(const struct relaxed *relaxed, const struct instance *instance,
                           const uint32_t *items, const bool *flags, uint32_t count,
                           struct solution *solution, struct error *error);

void relaxed_free(struct relaxed *relaxed);
