/* Seeded random instances, prepared for simulated annealing. */
#pragma once

#include "methods/anneal/planner.h"
#include "methods/method.h"
#include "support/testing.h"

struct anneal_case {
    struct instance instance;
    struct relaxed relaxed;
    struct search search;
    const struct anneal_plan *plan;
};

/** It takes the instance over. */
struct anneal_case *anneal_case_of(struct instance instance, uint64_t seed, uint32_t stages);

/** Successive numbers run through every shape of one constraint, and 2 to 256 constraints. */
struct anneal_case *anneal_case_open(uint64_t number);

void anneal_case_close(struct anneal_case *sample);

/** An iteration as docs/anneal.md defines it, with nothing kept from one step to the next but the
 * items. It answers as `cool` does. */
int64_t anneal_oracle(const struct anneal_plan *plan, uint64_t iteration, bool *best_items);
