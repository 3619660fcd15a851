/* Chooses the decimal places of one row or objective, and scales its numbers. */
#pragma once

#include "io/reading.h"
#include "io/written_row.h"

struct row_scaling {
    struct reading *reading;
    struct written_row written;
    bool is_column; /* which has a cell for each item and no terms, and has noted its digits */
    const char *const *cells;
    struct digits digits;
    uint32_t objective; /* from 1, or 0 in a rule */
    int64_t *numbers;   /* with room for each term */
    /* The outcome. A rule's constants have moved into its limits. */
    int64_t low, high, constant;
    struct scale scale;
};

bool scale_row(struct row_scaling *scaling);

/** The largest size that an item's bounds allow, as far as it has them. */
int64_t known_count(const struct model *model, uint32_t item);

/** Records bad input at a number of the row, and gives false. */
__attribute__((format(printf, 3, 4))) bool refuse_row(const struct row_scaling *scaling,
                                                      const char *number, const char *format, ...);

/** The same for numbers that add up too far. */
bool refuse_sum(const struct row_scaling *scaling);

static inline bool add_within_63_bits(int64_t *sum, int64_t number) {
    return !__builtin_add_overflow(*sum, number, sum) && *sum != INT64_MIN;
}
