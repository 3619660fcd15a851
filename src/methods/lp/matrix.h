/* The part of an instance of any number of constraints that is worth deciding on. */
#pragma once

#include "core/brake.h"
#include "core/solution.h"
#include "core/sort.h"
#include "presolve/instance.h"

/** Every item has a positive value, fits alone and weighs something in some row. Every row would
 * overflow with all the items in. */
struct matrix {
    uint32_t items, rows;
    int64_t *values;
    int64_t *weights; /* all of an item's together */
    int64_t capacities[MAX_CONSTRAINTS];
    uint32_t *origins;  /* each item's place in the instance */
    bool *always;       /* for each item of the instance: every solution takes it */
    int64_t free_value; /* of those */
    bool incomplete;
};

/** If the brake acts on a large instance, the matrix is left incomplete, and is only to be freed.
 */
bool matrix_create(struct matrix *matrix, const struct instance *instance, struct brake brake,
                   struct error *error);
void matrix_free(struct matrix *matrix);

static inline const int64_t *weights_of(const struct matrix *matrix, size_t item) {
    return matrix->weights + item * matrix->rows;
}

static inline bool fits_in(const struct matrix *matrix, uint32_t item, const int64_t *room) {
    for (uint32_t row = 0; row < matrix->rows; row++)
        if (weights_of(matrix, item)[row] > room[row])
            return false;
    return true;
}

/** `sign` is 1 as the item goes in and -1 as it comes out. */
static inline void take_room(const struct matrix *matrix, uint32_t item, int sign, int64_t *room) {
    for (uint32_t row = 0; row < matrix->rows; row++)
        room[row] -= sign * weights_of(matrix, item)[row];
}

/** The instance's solution that has these flags for the matrix's items. */
bool matrix_solution(const struct matrix *matrix, const struct instance *instance,
                     const bool *taken, struct solution *solution, struct error *error);

/** The reverse: flags for the matrix's items, which the caller frees. NULL if memory runs out. */
bool *matrix_flags(const struct matrix *matrix, const struct selection *selection);

/** Sorts item numbers by falling score, and by number on a tie. */
void sort_by_score(uint32_t *items, size_t count, const double *scores);
