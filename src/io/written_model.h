/* A whole model whose numbers are still text, as the readers of LP, MPS and JSON collect it. The
 * input's model has its items and both arrays of bounds already, and its rows have their names. */
#pragma once

#include "io/reading.h"
#include "io/written_row.h"

struct written_model {
    struct written_row objective;
    bool minimised;
    struct written_row *rules;
    uint32_t rule_count;
};

/** For rules that have their counts, and whose terms lie in turn from `terms[first]` on. */
void point_to_terms(struct written_row *rules, uint32_t count, const struct term *terms,
                    size_t first);

/** Sets an item's bounds, rounded inward; NULL is none. `exact` tells if both were whole. */
bool scale_bounds(struct reading *reading, uint32_t item, const char *lower, const char *upper,
                  bool *exact);

/** Replaces the high limits that --capacity names or lists. */
bool apply_capacity_option(struct reading *reading, struct written_model *written);

/** Fills in the model for a first look: with as many places as can be, and no warnings. */
bool preview_model(struct reading *reading, const struct written_model *written);

/** Fills it in for good. */
bool scale_model(struct reading *reading, const struct written_model *written);
