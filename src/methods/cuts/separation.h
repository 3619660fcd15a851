/* Cuts: rows that every solution in the domain keeps, and that the relaxation's solution breaks.
 * Floating point only chooses which to make. Each is derived in integers. */
#pragma once

#include "methods/simplex/simplex.h"

struct separation {
    struct domain *domain;
    const struct program *program;
    struct budget *budget;
    uint32_t original_rows; /* the rest are earlier cuts */
    double *shares;
    struct row_list cuts; /* each has a high limit alone */
    struct arena arena;
};

static inline bool is_fractional(double share) {
    return fabs(share - rint(share)) > 1e-6;
}

/** Room for the entries of the next cut, or NULL. */
static inline struct entry *begin_cut(struct separation *separation, size_t size) {
    struct entry *entries = row_list_reserve(&separation->cuts, size);
    return allocated(separation->budget, entries) ? entries : NULL;
}

/** From a knapsack row: items that cannot all be taken, with the others lifted in. */
void separate_covers(struct separation *separation);

/** Choices of which any two clash. */
void separate_cliques(struct separation *separation);

/** Gomory's mixed-integer cuts, from single rows and from the simplex's equations. */
void separate_roundings(struct separation *separation, struct simplex *simplex);
