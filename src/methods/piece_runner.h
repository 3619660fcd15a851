/* One thread's back end for pieces, which it opens and loads as the rounds require. */
#pragma once

#include "methods/round.h"

/** All zeros has nothing open. */
struct piece_runner {
    const struct piece_backend *backend;
    void *state;
    uint64_t plan_number; /* that is loaded, or 0 */
    uint64_t width;
};

static inline bool has_loaded(const struct piece_runner *runner,
                              const struct piece_backend *backend, const struct round *round) {
    return runner->backend == backend && runner->plan_number == round->plan_number;
}

/** Does nothing if it has_loaded. */
bool piece_runner_load(struct piece_runner *runner, const struct piece_backend *backend,
                       const struct workplace *workplace, const struct round *round,
                       struct error *error);

void piece_runner_close(struct piece_runner *runner);
