/* Solves a programme exactly, as far as a budget goes. It presolves, hands each shape to its
 * method, and starts again whenever the best solution lets it fix many items. */
#pragma once

#include "presolve/reduction.h"

struct solver_settings {
    int64_t presolve_work; /* as for presolve */
    uint32_t cut_rounds;
    uint32_t reliable; /* as in a brancher */
};

struct exact_solver {
    /* The caller sets these. */
    const struct program *program;
    struct solver_settings settings;
    struct budget *budget;
    int64_t best;    /* the value to beat, or NO_VALUE; it rises */
    int64_t *counts; /* gets each better solution */
    /** Is called now and then, and may raise `best`. `stalled` says that nothing else will help
     * much. Or NULL. */
    void (*attend)(struct exact_solver *solver, bool stalled);
    void *context;

    bool found;     /* it has written `counts` */
    int64_t bound;  /* no solution is worth more than the greater of this and `best` */
    double settled; /* a rough share of the work */
    size_t bytes;   /* roughly what it holds */
};

/** Looks within the bounds. True if it has proved that nothing there beats `best`. */
bool solve_exactly(struct exact_solver *solver, const int64_t *lower, const int64_t *upper);
