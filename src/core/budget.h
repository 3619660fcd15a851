/* Work that is counted and not timed, so that a limit on it gives one result everywhere. A unit is
 * about one coefficient visited, or a nanosecond. */
#pragma once

#include "core/brake.h"

enum { WORK_BETWEEN_LOOKS = 1 << 20 };

struct budget {
    int64_t used, limit;
    struct brake brake;
    int64_t next_look;
    bool stopped, out_of_memory; /* once set, they stay */
};

static inline void spend(struct budget *budget, size_t work) {
    budget->used += (int64_t)work;
}

static inline bool is_interrupted(const struct budget *budget) {
    return budget->stopped || budget->out_of_memory;
}

static inline bool is_spent(struct budget *budget) {
    if (budget->used >= budget->next_look) {
        budget->next_look = budget->used + WORK_BETWEEN_LOOKS;
        budget->stopped |= must_stop(budget->brake);
    }
    return budget->used >= budget->limit || is_interrupted(budget);
}

/** Allows at most `work` more. Returns the limit that the caller puts back afterwards. */
static inline int64_t budget_narrow(struct budget *budget, int64_t work) {
    int64_t limit = budget->limit;
    if (work < limit - budget->used)
        budget->limit = budget->used + work;
    return limit;
}

/** Passes on whether an allocation worked, and records it if not. */
static inline bool allocated(struct budget *budget, bool ok) {
    budget->out_of_memory |= !ok;
    return ok;
}
