/* A run's progress: a bar on a terminal, lines in a log, and the --trace file. */
#pragma once

#include "core/error.h"

struct display {
    int places; /* of the values */
    bool quiet;
    const char *trace_path; /* or NULL */
    bool resumes;           /* so the trace goes on too */

    FILE *trace;
    int trace_errno;
    bool unshown_improvement, finished;
    double last_shown;
    const char *prefix;  /* of a front's progress, or NULL */
    size_t tenths_shown; /* of a costly generation */
    double generation_began;
};

mochila_progress_callback display_progress; /* whose context is the display */

mochila_progress_callback display_front_progress; /* the same for `pareto` */

/** The bar or the log line alone, in a command's own words. `seconds_left` may be INFINITY. */
void display_status(struct display *display, const char *description, double seconds,
                    double seconds_left);

/** Prints "mochila: KIND: message" on standard error, made safe for a terminal. It can serve as the
 * `say` of warnings. */
void print_notice(const char *message, void *kind);

/** Makes room for a message on the terminal. */
void display_clear_bar(void);

/** Ends the display; later progress is dropped. Fails if the trace could not be written. */
bool display_finish(struct display *display, struct error *error);
