/* A model as a dense 0/1 knapsack, and solutions there and back. */
#pragma once

#include "core/solution.h"
#include "presolve/instance.h"

/** An item with a quantity becomes bundles of 1, 2, 4, ... copies and the rest, of which every
 * count is a sum. Checkpoints depend on that split, so it must never change. */
struct knapsack {
    const struct model *model;
    struct instance instance; /* it borrows from the model wherever the numbers are the same */
    uint32_t *owners;         /* for each bundle, its item; NULL with no quantities */
    int64_t *sizes;
};

/** What keeps knapsack_open from taking a model, such as "a minimised objective", or NULL. It takes
 * one with no constant and no lower bounds, and rows that only fill a capacity of 0 or more. A lone
 * objective is maximised. O(entries). */
const char *packing_obstacle(const struct model *model);

static inline bool has_knapsack_shape(const struct model *model) {
    return model->row_count <= MAX_CONSTRAINTS && !packing_obstacle(model);
}

/** These need a model of that shape. Fails unless what fits adds up as an instance must. */
bool knapsack_check_sums(const struct model *model, struct error *error);

/** It takes the first objective. Call knapsack_close either way, while the model lasts. */
bool knapsack_open(struct knapsack *knapsack, const struct model *model, struct error *error);
void knapsack_close(struct knapsack *knapsack);

/** From a solution of the instance to the model's items. */
bool knapsack_to_model(const struct knapsack *knapsack, const struct selection *packed,
                       struct selection *selection, struct error *error);

/** And back, for a feasible selection. Items of no positive value are left out. */
bool knapsack_from_model(const struct knapsack *knapsack, const struct selection *selection,
                         struct solution *packed, struct error *error);

/** For each item of a model of the knapsack shape, how many copies fit by themselves. The caller
 * frees them. NULL if memory runs out. */
int64_t *fitting_copies(const struct model *model);
