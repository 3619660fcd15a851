/* Rewriting rows so that they allow the same whole counts, and fewer fractional ones. */
#pragma once

#include "presolve/program.h"

/** A row whose limits may lie anywhere. Its entries are the reserved ones of a list. */
struct loose_row {
    struct entry *entries;
    size_t size;
    int128 low, high;
};

/** Commits the row in its tightest form, for counts from 0 to `upper`, unless it can never bind.
 * False if it can never hold. */
bool add_tightened(struct row_list *list, struct loose_row row, const int64_t *upper);

/** Merges tightened rows that have the same entries. False if memory runs out. */
bool merge_parallel_rows(struct row_list *list, bool *infeasible, struct budget *budget);

static inline int128 floor_divide(int128 number, int128 divisor) {
    return number / divisor - (number % divisor < 0);
}
