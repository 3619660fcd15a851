/* Keeps the first failure among a team's threads. */
#pragma once

#include "core/error.h"

#include <stdatomic.h>

struct first_error {
    atomic_bool happened;
    struct error error;
};

static inline void keep_first_error(struct first_error *first, const struct error *error) {
    if (!atomic_exchange(&first->happened, true))
        first->error = *error;
}

/** For when the threads are done. */
static inline bool had_no_error(struct first_error *first, struct error *error) {
    if (!atomic_load(&first->happened))
        return true;
    *error = first->error;
    return false;
}
