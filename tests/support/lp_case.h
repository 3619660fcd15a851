/* A dense relaxation that takes Clp some dozens of pivots. */
#pragma once

#include "methods/lp/lp.h"

enum { LP_ITEMS = 60, LP_ROWS = 12 };

struct lp_case {
    struct matrix matrix;
    int64_t values[LP_ITEMS], weights[LP_ITEMS * LP_ROWS];
    uint32_t items[LP_ITEMS];
};

void lp_case_fill(struct lp_case *sample, uint64_t seed);
struct lp *lp_case_open(const struct lp_case *sample);
