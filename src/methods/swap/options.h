/* Splits a programme into resources, which are its long rows, and decisions. The short rows and the
 * groups tie items into small parts, and each part's options are its best solutions. */
#pragma once

#include "methods/grasp/guide.h"
#include "presolve/decisions.h"

/** A part that is more than one group must be small beside the whole, or its few options would
 * leave the search too little. */
enum { LARGEST_GROUP = 256, LARGEST_PART = 96, FEWEST_PARTS = 4 };

static inline bool is_resource(const struct program *program, uint32_t row) {
    enum { LONGEST_SHORT_ROW = 4 };
    return row_size(program, row) >
               min_u32(LONGEST_SHORT_ROW, program->size.items / FEWEST_PARTS) &&
           !is_group(program, row);
}

/** It keeps the options that lose least by the relaxation's prices, up to MOST_OPTIONS, and writes
 * their losses. A part with one option left is no decision. False if a part is too large, or memory
 * runs out. */
bool find_options(struct decisions *decisions, float *losses, const struct guide *guide,
                  struct budget *budget);
