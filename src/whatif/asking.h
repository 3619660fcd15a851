/* On the master: which rank works on which question. A silent rank's are asked again elsewhere. */
#pragma once

#include "whatif/schedule.h"

struct asked_question {
    struct question question;
    uint32_t rank; /* or NO_RANK_YET */
};

struct asking {
    struct comm *comm;
    struct question_schedule *schedule;
    uint32_t *idle_threads;       /* of each rank */
    struct asked_question *asked; /* and not yet answered */
    size_t count, room, unplaced;
    uint64_t presence_seen;
};

/** Gives questions to the threads that are idle. */
bool ask_idle_threads(struct asking *asking, struct error *error);

/** False if that question has gone to another rank since. */
bool accept_reply(struct asking *asking, uint32_t rank, uint32_t number);

/** How many replies are still to come, which leaves out the questions of silent ranks. */
size_t replies_due(struct asking *asking);
