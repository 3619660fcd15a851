/* After a solve: the best value at each limit of a sweep, and with each item's choice reversed. */
#pragma once

#include "whatif/schedule.h"

/** For a finished input, which they borrow. `sweep` is the option's text, or NULL. Free
 * questions->sweep.rows either way. */
bool questions_open(struct questions *questions, const struct input *input, const char *sweep,
                    bool explains, struct error *error);

/** Collective. The master gives the questions, the solve's request and its last progress, and
 * answers that it has opened; the other ranks' are not looked at. A halt or the time limit leaves
 * some unanswered, which is no failure. */
bool ask_questions(struct comm *comm, struct session_options options,
                   const struct questions *questions, const struct request *request,
                   mochila_progress progress, struct answers *answers, struct error *error);
