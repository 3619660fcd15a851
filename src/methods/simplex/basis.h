/* A simplex basis and its inverse. The variables are the items, and after them the rows' totals.
 *
 * In a selection problem few rows are tight, and as few items are basic. So only the square matrix
 * where those meet is inverted, and the inverse is kept whole. A pivot then needs no factors, and
 * costs next to nothing where the matrix is small or its inverse sparse. */
#pragma once

#include "core/arena.h"
#include "presolve/program.h"

/** The inverse of so many rows takes 72 MB. */
enum { MOST_TIGHT_ROWS = 3000 };

struct basis {
    const struct program *program;
    struct budget *budget;
    double *row_units;          /* each row is multiplied by this, to a largest coefficient of 1 */
    double *by_row, *by_column; /* those coefficients, parallel to the programme's entries */
    uint32_t size, capacity;
    uint32_t *items, *rows; /* the basic items and the tight rows */
    uint32_t *places;       /* by variable, in those lists; or NO_INDEX */
    double *inverse;        /* a line for each tight row: how the basic items move with its total */
};

/** How the basic variables move. */
struct direction {
    double *items; /* by place */
    double *rows;  /* by row */
};

/** No item is basic at first. */
bool basis_open(struct basis *basis, const struct program *program, struct arena *arena,
                struct budget *budget);
bool direction_open(struct direction *direction, const struct basis *basis, struct arena *arena);
void basis_clear(struct basis *basis);

static inline bool is_basic(const struct basis *basis, uint32_t variable) {
    return (basis->places[variable] != NO_INDEX) == (variable < basis->program->size.items);
}

static inline double movement_of(const struct basis *basis, const struct direction *direction,
                                 uint32_t variable) {
    uint32_t items = basis->program->size.items;
    return variable < items ? direction->items[basis->places[variable]]
                            : direction->rows[variable - items];
}

/** The sum of an item's coefficients times numbers that are given by row. */
static inline double column_product(const struct basis *basis, uint32_t item, const double *rows) {
    const struct program *program = basis->program;
    double sum = 0;
    for (size_t at = program->column_starts[item]; at < program->column_starts[item + 1]; at++)
        sum += basis->by_column[at] * rows[program->column_entries[at].index];
    return sum;
}

/* A direction is made in three steps: it is cleared, nonbasic variables are moved, and the basic
 * ones follow. Its entries for tight rows then mean nothing. */

void direction_clear(const struct basis *basis, struct direction *direction);

static inline void direction_move(const struct basis *basis, struct direction *direction,
                                  uint32_t variable, double step) {
    const struct program *program = basis->program;
    if (variable >= program->size.items) {
        direction->rows[variable - program->size.items] -= step;
        return;
    }
    size_t first = program->column_starts[variable], end = program->column_starts[variable + 1];
    for (size_t at = first; at < end; at++)
        direction->rows[program->column_entries[at].index] += step * basis->by_column[at];
    spend(basis->budget, end - first + 4);
}

void direction_follow(const struct basis *basis, struct direction *direction);

/** Writes how a basic variable moves with the total of each tight row, by place. */
void basis_sensitivities(const struct basis *basis, uint32_t variable, double *sensitivities);

/** Exchanges two variables, given the sensitivities of the one that leaves, and the direction of a
 * unit step of the one that enters. An item can replace a row only below the capacity. */
void basis_exchange(struct basis *basis, uint32_t leaving, uint32_t entering,
                    const double *sensitivities, struct direction *direction);
