/* Runs the first iterations of a prepared search on the calling thread, with no master. */
#pragma once

#include "methods/method.h"

struct local_run {
    uint64_t count;        /* of epochs if the method learns, and otherwise of iterations */
    uint32_t open_epochs;  /* OPEN_EPOCHS gives the iterations that a master would deal */
    int device;            /* or NO_DEVICE */
    struct brake brake;    /* it ends the run early, which is no failure */
    struct solution *best; /* replaced by any iteration that is better; or NULL */
    void *learnt;          /* gets all that was learnt; or NULL */
};

bool run_locally(const struct search *search, const struct local_run *run, struct error *error);
