/* A model as the join sees it: independent choices under a few dense rows. */
#pragma once

#include "core/arena.h"
#include "core/solution.h"

/** The item count and the objective are rows too. Their limits are a plane's and a pass's. */
enum { COUNT_ROW, VALUE_ROW, FIRST_RESOURCE, MOST_JOIN_ROWS = FIRST_RESOURCE + 256 };

/** One item, to be taken any number of times within its range, or a group. */
struct choice {
    uint32_t first, end; /* its items */
    bool takes_one;      /* a group of which exactly one is taken, and not at most one */
};

/** Its items are those that the model leaves open, and count from their lower bounds. */
struct join_problem {
    const struct model *model;
    bool infeasible; /* by its bounds alone */
    uint32_t items, rows, choice_count, group_count;
    uint32_t *origins; /* each item's number in the model */
    int64_t *ranges;
    int64_t *weights; /* all of an item's together */
    int64_t low[MOST_JOIN_ROWS], high[MOST_JOIN_ROWS];
    double sizes[MOST_JOIN_ROWS]; /* no sum of a row's terms is larger */
    int64_t constant;             /* the value with no open item taken */
    int64_t least_value;          /* of any solution */
    struct choice *choices;       /* the groups come first */
    struct arena arena;
};

/** What keeps the join from taking the model, such as "over 256 rules", or NULL. It also gives NULL
 * if memory runs out, and then sets `*failed`. Call join_problem_close either way. */
const char *join_problem_open(struct join_problem *problem, const struct model *model,
                              bool *failed);
void join_problem_close(struct join_problem *problem);

static inline const int64_t *item_weights(const struct join_problem *problem, uint32_t item) {
    return problem->weights + (size_t)item * problem->rows;
}

/** From counts of its items to the model's. False if memory runs out. */
bool join_solution(const struct join_problem *problem, const int64_t *counts,
                   struct solution *solution);
