/* A smaller programme that stands for a larger one, and the way back. */
#pragma once

#include "presolve/program.h"

/** A count of the source is its `base`, plus the count of the item that came from it, if any. */
struct reduction {
    bool infeasible; /* proved; the rest then means nothing */
    struct program program;
    uint32_t source_items;
    uint32_t *origins; /* for each item, rising */
    int64_t *base;
};

/* These give false if memory runs out. Call reduction_free either way. */

/** The source within these bounds, or with NULL its own: without its fixed items and idle rows,
 * with its coefficients tightened and its parallel rows merged. It has the very same solutions. */
bool reduce_to_bounds(struct reduction *reduction, const struct program *source,
                      const int64_t *lower, const int64_t *upper, struct budget *budget);

/** The same for a model and its own bounds. */
bool reduce_model(struct reduction *reduction, const struct model *model, struct budget *budget);

/** Takes over `further`, a reduction of this one's programme. */
void reduction_chain(struct reduction *reduction, struct reduction *further);

void reduction_free(struct reduction *reduction);

void reduction_expand(const struct reduction *reduction, const int64_t *counts,
                      int64_t *source_counts);

/** The nearest counts to those of the source. They need not be a solution. */
void reduction_project(const struct reduction *reduction, const int64_t *source_counts,
                       int64_t *counts);
