/* The model as a search that wants a knapsack sees it, and solutions there and back. */
#pragma once

#include "presolve/knapsack.h"
#include "presolve/restate.h"

/** With only `model` set, it leaves the model as it is. */
struct shape {
    const struct model *model;
    struct restatement restated; /* if the model is a knapsack in disguise */
    struct knapsack knapsack;
};

bool shape_as_knapsack(struct shape *shape, struct error *error);
void shape_close(struct shape *shape);

static inline bool is_restated(const struct shape *shape) {
    return shape->restated.base != NULL;
}

/** For a feasible selection. The solution may be worth more, as it drops items that only cost. */
bool shape_from_model(const struct shape *shape, const struct selection *selection,
                      struct solution *shaped, struct error *error);

/** The solution has counts if they are asked for, and otherwise only where they are needed. */
bool shape_to_model(const struct shape *shape, const struct solution *shaped, bool with_counts,
                    struct solution *solution, struct error *error);
