/* Instances made to published recipes. The authors' own files cannot be rebuilt, as their seeds are
 * not known; Pisinger's, which can, are in pisinger.h. */
#pragma once

#include "core/model.h"

/** Chu and Beasley (1998): weights from 1 to 1,000, values that follow them, and capacities of
 * `tightness` times each row's sum. */
struct chu_beasley_recipe {
    uint32_t items, constraints;
    double tightness;
    uint64_t seed;
};

bool chu_beasley_generate(const struct chu_beasley_recipe *recipe, struct model *model,
                          struct error *error);

/** Jooken, Leyman and De Causmaecker (2022): groups of items near a half, a quarter and so on of
 * the capacity, and a last group of small ones. */
struct jooken_recipe {
    uint32_t items, groups, noise;
    int64_t capacity;
    double small_share, offset;
    uint64_t seed;
};

bool jooken_generate(const struct jooken_recipe *recipe, struct model *model, struct error *error);
