/* On the master: which question is asked next, and how long it gets.
 *
 * They are first asked in waves, one to a thread. A wave starts from what the earlier ones found
 * and from nothing else, so where all are proved the answers do not depend on the hardware. Those
 * that are still open then get the time that is left. */
#pragma once

#include "whatif/answers.h"

enum wave {
    WAVE_SAMPLE, /* every few, so that the others have neighbours */
    WAVE_REST,
    WAVE_AGAIN,   /* those that ran out of time, if they are many */
    WAVE_IN_TURN, /* or else one after another, each on all of the hardware */
    WAVES_OVER
};

struct question_schedule {
    const struct questions *questions;
    struct answers *answers;
    struct request request; /* that each question's is made of */
    double deadline;        /* of them all, or INFINITY */
    double longest;         /* that any gets, or INFINITY */
    uint32_t threads;       /* of the job */
    enum wave wave;
    uint32_t next, open; /* where the wave goes on, and how many of all are yet to be asked */
    uint32_t done;       /* with at least one reply, or with no need of one */
    bool *asked;         /* in this wave */
};

/** `request` is that of the solve itself, whose limit is for both together. */
bool schedule_open(struct question_schedule *schedule, const struct questions *questions,
                   struct answers *answers, const struct request *request, struct error *error);
void schedule_close(struct question_schedule *schedule);

/** False if this wave has none left, or the time is up. */
bool next_question(struct question_schedule *schedule, struct question *question);

/** Once all replies of a wave are in: shares what they found, and begins the next. */
bool end_wave(struct question_schedule *schedule, struct error *error);

/** What the solve itself gets of its time limit, if questions follow. Both count from before the
 * seconds that are `spent`. */
double limit_before_questions(double time_limit, double spent);
