#pragma once

#include "core/instance.h"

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
