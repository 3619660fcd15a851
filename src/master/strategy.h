/* What the master knows of a method: how to prepare its job, and how to turn the winning iteration
 * back into items. */
#pragma once

#include "master/request.h"

struct strategy {
    enum method method;
    uint32_t revision;
    uint64_t default_iterations; /* when the request sets no limit at all */

    /** Returns the method's state, or NULL. Fills in the job's kind and plan, which it owns. */
    void *(*prepare)(const struct instance *instance, const struct request *request,
                     struct job *job, struct error *error);
    int64_t (*bound)(const void *state);
    /** With NO_ITERATION it gives a solution that needs no search. */
    bool (*replay)(void *state, uint64_t iteration, struct selection *selection, int64_t *value,
                   struct error *error);
    void (*close)(void *state);
};

extern const struct strategy classic_strategy;
