/* The instances of D. Pisinger, "Where are the hard knapsack problems?" (2005). */
#pragma once

#include "core/model.h"

#define PISINGER_MAX_RANGE 1000000000U

/** The published name of this instance is knapPI_<kind>_<items>_<range>_<number>. */
struct pisinger_recipe {
    uint32_t kind, items, range;
    uint32_t number, series; /* the capacity is number / (series + 1) of the total weight */
};

bool pisinger_generate(const struct pisinger_recipe *recipe, struct model *model,
                       struct error *error);
