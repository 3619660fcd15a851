/* What the steps of an exact solve share: its goal, and what is left of its programme. */
#pragma once

#include "methods/simplex/bound.h"
#include "presolve/reduction.h"

struct solver_settings {
    int64_t presolve_work; /* as for presolve */
    uint32_t cut_rounds;
    uint32_t reliable;       /* as in a brancher */
    int64_t optimistic_work; /* for each try at a value near the bound; 0 for none */
    bool never_gives_up;     /* even where the relaxation has too many tight rows for the simplex */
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
    /** Or NULL. It is told of every solution that beats `best`, perhaps more than once, and may
     * raise that. No step then runs that could lose a solution, and `found` stays false. */
    void (*listed)(struct exact_solver *solver, int64_t value);
    struct long_solve *long_solve; /* or NULL, to stay on this thread */

    bool found;     /* it has written `counts` */
    int64_t bound;  /* no solution is worth more than the greater of this and `best` */
    double settled; /* a rough share of the work */
    size_t bytes;   /* roughly what it holds */
};

enum stage_end { STAGE_SOLVED, STAGE_SHRUNK, STAGE_GOES_ON, STAGE_UNFINISHED };

/* What is left of the programme, from one start to the next. */
struct solver_stage {
    struct exact_solver *solver;
    struct budget *budget;
    struct reduction reduction;
    const struct program *program; /* the reduction's */
    int64_t least_value,
        value_step; /* every solution is worth the first plus a multiple of the second */
    bool groups_failed, optimism_failed; /* they cost too much, and are not tried again */
    double restart_from; /* the best value at which the cuts that were dropped would pay */
    int64_t next_call;   /* of the caller's `attend`, in work */
    bool is_long;        /* it has gone on in rounds, or its parts may have */
    size_t route_start;  /* of its own words in the route of a long solve */
};

/** Sets the least value and the step, for a new programme. */
void measure_values(struct solver_stage *stage);

/** The least value that a better solution can have. */
int64_t needed_value(const struct solver_stage *stage);

void take_solution(struct solver_stage *stage, const int64_t *counts);

/** Returns true if the bound leaves no better solution. */
bool tighten_bound(struct solver_stage *stage, int64_t bound);

void attend_caller(struct solver_stage *stage, bool stalled);

/** Narrows the domain by the prices that `exact` holds. False if nothing better is left. */
bool narrow_by_prices(struct solver_stage *stage, struct exact_bound *exact, struct domain *domain);

static inline bool has_shrunk(const struct domain *domain, double share) {
    return domain->open_count <= share * domain->program->size.items;
}

/** The next stage is the stage's programme within the domain's bounds. */
enum stage_end shrink_to(struct solver_stage *stage, const struct domain *domain);
