/* A seeded random instance with random settings, prepared for the classic search. */
#pragma once

#include "methods/classic/classic.h"
#include "support/testing.h"

struct classic_case {
    struct instance instance;
    struct ranking ranking;
    struct classic_plan *plan;
    uint64_t first; /* an iteration to start from; some cases cross 2^32 */
};

struct classic_case classic_case_open(uint64_t number, uint32_t most_items);
void classic_case_close(struct classic_case *sample);
