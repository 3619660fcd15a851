/* Sorts a programme's rows into jobs and knapsacks, whatever their order. A job is a group of
 * items, or an item in no group. A knapsack is a few capacities that share their items. */
#pragma once

#include "core/arena.h"
#include "methods/assign/plan.h"
#include "presolve/capacity.h"

struct knapsack_rows {
    uint32_t count;
    struct capacity capacities[KNAPSACK_ROWS];
};

struct assign_structure {
    uint32_t jobs, knapsacks;
    uint32_t *job_of, *choice_of; /* by item */
    bool *is_due;                 /* by job: it must take one of its items */
    struct knapsack_rows *rows;   /* by choice */
    struct arena arena;
};

/** False if the programme has another structure, or memory runs out. Free the arena either way. */
bool find_assign_structure(struct assign_structure *structure, const struct program *program,
                           struct budget *budget);
