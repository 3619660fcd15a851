/* Seeded random models of every feature, and plain enumeration as their oracle. */
#pragma once

#include "presolve/reduction.h"
#include "support/testing.h"

enum { MOST_CASE_ITEMS = 64 };

#define NO_LIMITS ((struct budget){.limit = INT64_MAX, .brake = NO_BRAKE})

/** Resources, demands, equations, groups, conflicts and implications, with either sign and numbers
 * of any size. It has about 2^bits choices of counts, and is infeasible now and then. */
struct model random_general_model(struct dice *dice, int bits);

/** One resource or demand, with groups. */
struct model random_groups(struct dice *dice, uint32_t items);

/** The model's own rows and bounds, tightened but not presolved. */
struct reduction reduced(const struct model *model);

/** Steps through the solutions, in a plain way that shares nothing with the solver. */
struct enumeration {
    const struct model *model;
    bool begun;
    int64_t counts[MOST_CASE_ITEMS], value;
};

bool next_solution(struct enumeration *enumeration);
bool is_solution(const struct model *model, const int64_t *counts, int64_t *value);

/** NO_VALUE if there is no solution. */
int64_t enumerated_optimum(const struct model *model);

/** A model with the very numbers of a programme, to enumerate that. */
struct model model_of_program(const struct program *program);
