/* A what-if question is the model with one change: a limit of the sweep, or one item's choice
 * reversed. */
#pragma once

#include "io/rules/sweep.h"
#include "master/solve.h"

/** What every rank knows. The sweep's questions come first, and then one for each of the user's
 * items if they are to be explained. */
struct questions {
    struct model model; /* with the bounds that the user stated */
    struct sweep sweep;
    uint32_t explained, knapsacks;
};

static inline uint32_t question_count(const struct questions *questions) {
    return questions->sweep.count + questions->explained;
}

/** How to answer one. It is plain bytes, for a message. */
struct question {
    uint32_t number;
    bool takes_item; /* or else leaves it out */
    struct request request;
};

/** What one solve of it gave. */
struct reply {
    uint32_t number;
    bool is_final; /* more time would not change it */
    int64_t bound;
    struct error failure; /* of kind ERROR_NONE if there was none */
    struct solution solution;
};

/** Collective. The master has the question, and a solution to start from, which may be none. It
 * gets the reply, whose solution it frees. Returns false if the ranks were halted. */
bool answer_question(struct comm *comm, struct session_options options,
                     const struct questions *questions, const struct question *question,
                     const struct solution *start, struct reply *reply);
