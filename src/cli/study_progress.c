#include "cli/study_progress.h"

#include "core/clock.h"

#include <stdio.h>
#include <unistd.h>

/* In seconds. A launcher's ranks have no terminal, so the first line of a log comes early. */
static const double TERMINAL_INTERVAL = 0.2, FIRST_LOG_DELAY = 2, LONGEST_LOG_INTERVAL = 60;

void study_progress_clear(struct study_progress *progress) {
    if (progress->line_is_shown)
        fputs("\r\033[K", stderr);
    progress->line_is_shown = false;
}

void study_progress_show(const struct study *study, void *context) {
    struct study_progress *progress = context;
    double now = clock_seconds();
    size_t done = study->runs_done, left = study_size(study) - done;
    if (!progress->begun) {
        *progress = (struct study_progress){true, false, done, now, now};
        if (done > 0)
            fprintf(stderr, "mochila: resuming, with %zu of %zu runs done\n", done, done + left);
        return;
    }
    bool terminal = isatty(STDERR_FILENO);
    double interval = FIRST_LOG_DELAY + progress->last_shown - progress->start;
    interval = terminal                          ? TERMINAL_INTERVAL
               : interval < LONGEST_LOG_INTERVAL ? interval
                                                 : LONGEST_LOG_INTERVAL;
    if (now < progress->last_shown + interval)
        return;
    study_progress_clear(progress);
    fprintf(stderr, "mochila: %zu of %zu runs, %.0f s left%s", done, done + left,
            (now - progress->start) / (double)(done - progress->runs_before) * (double)left,
            terminal ? "" : "\n");
    progress->last_shown = now;
    progress->line_is_shown = terminal;
}
