#pragma once

#include "core/model.h"

/** An empty selection with room for so many items, and perhaps for their counts, which are 0. */
bool selection_create(struct selection *selection, uint32_t room, bool has_counts,
                      struct error *error);
/** The items whose entry of `taken` is set. */
bool selection_from_flags(struct selection *selection, const bool *taken, uint32_t items,
                          struct error *error);
/** The items whose entry of `counts` is not 0, with their counts. */
bool selection_from_counts(struct selection *selection, const int64_t *counts, uint32_t items,
                           struct error *error);
bool selection_copy(struct selection *copy, const struct selection *original, struct error *error);
/** The counts of `first` plus `factor` times those of `second`. */
bool selection_sum(struct selection *sum, const struct selection *first, int64_t factor,
                   const struct selection *second, struct error *error);
/** The count of one of the user's items, over all of so many knapsacks. O(log size + knapsacks). */
int64_t selection_item_count(const struct selection *selection, uint64_t item, uint32_t knapsacks);
void selection_free(struct selection *selection);

/** The bound of a model that has no solution, which is below every value. */
#define INFEASIBLE_BOUND (-INT64_MAX)

/** The distance from a value to its bound over the larger of their sizes, or 0. */
double relative_gap(int64_t value, int64_t bound);

/** All zeros for no solution. It owns its selection. */
struct solution {
    bool found;
    int64_t value;
    struct selection selection;
};

static inline bool is_better(const struct solution *solution, const struct solution *other) {
    return solution->found && (!other->found || solution->value > other->value);
}

static inline bool reaches(const struct solution *solution, int64_t value) {
    return solution->found && solution->value >= value;
}

static inline void solution_free(struct solution *solution) {
    selection_free(&solution->selection);
    *solution = (struct solution){0};
}

/** Moves `offered` into `kept` if it is better, and frees the one that loses. */
static inline void keep_better(struct solution *kept, struct solution *offered) {
    if (is_better(offered, kept)) {
        struct solution worse = *kept;
        *kept = *offered;
        *offered = worse;
    }
    solution_free(offered);
}

/** The same with a copy. `offered` may be NULL. */
static inline bool keep_better_copy(struct solution *kept, const struct solution *offered,
                                    struct error *error) {
    if (!offered || !is_better(offered, kept))
        return true;
    solution_free(kept);
    kept->value = offered->value;
    return kept->found = selection_copy(&kept->selection, &offered->selection, error);
}
