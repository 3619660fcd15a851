/* Whole solves on ranks that are threads of this process. */
#pragma once

#include "master/solve.h"
#include "support/testing.h"

enum { MOST_RANKS = 4 };

struct test_job {
    const struct model *model;
    struct request request;
    struct hardware_options hardware;
    size_t memory_limit;
    mochila_progress_callback *on_progress;
    struct mochila_canceller signals[MOST_RANKS];
    struct test_rank {
        struct test_job *job;
        struct comm comm;
        bool ok, has_mail;
        struct error error;
    } ranks[MOST_RANKS];
    struct result result;
    uint64_t items_hash, iterations[MOST_RANKS];
};

/** With one thread on each rank, and no limit but the iterations. */
struct test_job job_for(const struct model *model, uint32_t method, uint64_t iterations);

/** Checks that every rank ends alike, with no message left under way. Of the result, only the
 * numbers last. */
bool run_job(struct test_job *job, uint32_t count);
