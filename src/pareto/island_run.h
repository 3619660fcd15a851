/* A search under way on one rank, as migration and checkpoints see it. */
#pragma once

#include "pareto/history.h"
#include "pareto/inbox.h"
#include "pareto/search.h"
#include "session/session.h"

struct island_run {
    struct session *session;
    struct inbox inbox;
    struct island island;
    const struct front_search *search;
    void *state;
    struct front_history *history; /* the result's */
    uint32_t migrations;           /* that are over */
    double patience; /* with a rank that has no thread for heartbeats, or is past its time */
};
