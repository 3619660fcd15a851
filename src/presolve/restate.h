/* Knapsacks in disguise. A cheapest choice that meets some demands is a knapsack of what is left
 * out, and mandatory items only use up capacity. Restated so, they get the knapsack methods. */
#pragma once

#include "core/solution.h"

/** A count of the model is its `base`, plus or minus the count of the plain item that came from it.
 * Its value is the plain model's plus the offset. */
struct restatement {
    const char *obstacle; /* such as "a rule with two limits"; the rest then means nothing */
    struct model plain;   /* of the knapsack shape */
    int64_t offset;
    uint32_t source_items;
    int64_t *base, *spans; /* how far each count can move from its base */
    int8_t *directions;    /* by the model's item: 1, -1, or 0 if it is fixed */
};

/** The model's sums must be small. False if memory runs out. Call restatement_free either way. */
bool restate(struct restatement *restatement, const struct model *model, struct error *error);
void restatement_free(struct restatement *restatement);

bool restated_to_model(const struct restatement *restatement, const struct selection *plain,
                       struct selection *selection, struct error *error);

/** For a solution within the model's bounds. */
bool restated_from_model(const struct restatement *restatement, const struct selection *selection,
                         struct selection *plain, struct error *error);
