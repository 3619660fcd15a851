/* What the simplex keeps from one pivot to the next. */
#pragma once

#include "methods/simplex/basis.h"
#include "presolve/domain.h"

struct simplex {
    const struct domain *domain;
    struct budget *budget;
    struct basis basis;
    double *costs;    /* the values, nudged to break ties */
    double tolerance; /* of a reduced cost */
    /* By variable. Nothing is kept up for a fixed item that is not basic. */
    double *lower, *upper, *level, *reduced;
    double *weights; /* of the steepest edge */
    bool *at_upper;
    double objective;
    uint32_t pivots_since_inversion;

    /* For one pivot. */
    double *sensitivities;
    double *multipliers; /* by row: their sum is the equation of the variable that leaves */
    double *alphas;      /* by variable: how that one moves with it */
    struct heap_entry *candidates;
    struct direction entering, other;
    uint32_t *old_items, *old_rows; /* of a basis that is being rebuilt */
    struct arena arena;
};
