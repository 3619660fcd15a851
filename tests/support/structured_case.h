/* Seeded random models for `assign`, `swap` and `flip`, prepared searches of them, and the plain
 * versions of their iterations. */
#pragma once

#include "methods/epochs.h"
#include "methods/population/cpu.h"
#include "methods/population/search.h"
#include "presolve/linear_form.h"
#include "support/testing.h"

enum structure { STRUCTURE_ASSIGN, STRUCTURE_SWAP, STRUCTURE_FLIP, STRUCTURES };

extern const char *const structure_methods[STRUCTURES];

/** It has about so many decisions, and numbers of any size. The structure varies with the dice:
 * several rows, demands, groups, quantities, conflicts, elements and pairs, as the method allows.
 */
struct model random_structured_model(struct dice *dice, enum structure structure, uint32_t size);

struct structured_case {
    struct model model;
    struct linear_form form;
    struct search search;
    struct epochs epochs; /* one is open */
};

/** It takes over the model, and prepares it as `auto` would, or for a structure's own method. */
struct structured_case *structured_case_of(struct model model, const char *method, uint64_t seed);

/** NULL if presolve has left nothing that suits that method. */
struct structured_case *structured_case_open(enum structure structure, uint64_t number,
                                             uint32_t size);
void structured_case_close(struct structured_case *sample);

static inline const struct epoch *case_epoch(const struct structured_case *sample) {
    return epochs_at(&sample->epochs, 0)->plan;
}

/** Runs the open epoch on the CPU, learns from it and plans the next. Gives its best. */
struct best run_case_epoch(struct structured_case *sample);

/** Fails unless the function gives the CPU's findings for the first iterations of the open epoch.
 * Gives how many of them were solutions. */
unsigned assert_same_findings(const struct structured_case *sample, trial_function *function,
                              unsigned iterations);

trial_function assign_oracle, swap_oracle, flip_oracle;
