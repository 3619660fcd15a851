#include "cli/display.h"

#include "core/decimal.h"
#include "core/solution.h"
#include "core/text.h"
#include "report/parts.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* In seconds. A short run shows nothing, and a long one does not flood its log. */
static const double BAR_DELAY = 0.3, BAR_INTERVAL = 0.09;
static const double IMPROVEMENT_INTERVAL = 1, LOG_INTERVAL = 30, LONG_GENERATION = 2;

enum { BAR_CELLS = 10, LINE_SIZE = 256 };

static bool bar_is_shown;

void display_clear_bar(void) {
    if (bar_is_shown)
        fputs("\r\033[K", stderr);
    bar_is_shown = false;
}

void print_notice(const char *message, void *kind) {
    char spare[LINE_SIZE], *whole = strdup(message);
    snprintf(spare, sizeof spare, "%s", message);
    display_clear_bar();
    fprintf(stderr, "mochila: %s: %s\n", (char *)kind, text_make_printable(whole ? whole : spare));
    free(whole);
}

/* Such as 452k: the line must fit 80 columns. */
static const char *abbreviate(double count, char text[16]) {
    const char *prefix = " kMGTPE";
    for (; count >= 999.5 && prefix[1]; prefix++)
        count /= 1000;
    snprintf(text, 16, "%.3g%.*s", count, *prefix != ' ', prefix);
    return text;
}

static void describe_proof(const mochila_progress *progress, char line[LINE_SIZE]) {
    char text[DURATION_TEXT_SIZE];
    text_append(line, LINE_SIZE, ", proof %.1f%%", floor(1000 * progress->proof_done) / 10);
    if (isfinite(progress->proof_seconds_left))
        text_append(line, LINE_SIZE, " (%s to go)",
                    describe_duration(progress->proof_seconds_left, "", text));
}

/* With a proof, the search's figures come last, where a narrow terminal cuts the line. */
static void describe(const struct display *display, const mochila_progress *progress,
                     char line[LINE_SIZE]) {
    char value[DECIMAL_TEXT_SIZE], search[64], done[16], rate[16];
    bool proves = !isnan(progress->proof_done);
    snprintf(search, sizeof search, "%s iterations, %s/s",
             abbreviate((double)progress->iterations, done), abbreviate(progress->rate, rate));
    snprintf(line, LINE_SIZE, "%s%sbest %s", proves ? "" : search, proves ? "" : ", ",
             progress->found ? decimal_format(progress->value, display->places, value) : "none");
    if (progress->found)
        text_append(line, LINE_SIZE, ", gap %.3g%%",
                    100 * relative_gap(progress->value, progress->bound));
    if (proves)
        describe_proof(progress, line);
    if (isfinite(progress->seconds_left))
        text_append(line, LINE_SIZE, ", %.0f s left", fmin(progress->seconds_left, 1e12));
    if (proves && progress->iterations > 0)
        text_append(line, LINE_SIZE, ", %s", search);
}

static void draw_bar(const char *description, double seconds, double seconds_left) {
    char line[LINE_SIZE + 32], cells[BAR_CELLS + 1] = "";
    double share = seconds / (seconds + seconds_left);
    for (int cell = 0; cell < BAR_CELLS; cell++)
        cells[cell] = cell + 0.5 < share * BAR_CELLS ? '#' : '-';
    if (isfinite(seconds_left))
        snprintf(line, sizeof line, "[%s] %s", cells, description);
    else
        snprintf(line, sizeof line, "%.0f s: %s", fmin(seconds, 1e12), description);
    struct winsize size;
    int width = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
    fprintf(stderr, "\r%.*s\033[K", width - 1, line); /* a line that wrapped could not be redrawn */
    bar_is_shown = true;
}

/* Each row is flushed, so that a killed run keeps its trace. */
static void trace(struct display *display, const mochila_progress *progress) {
    if (!display->trace &&
        (display->trace = fopen(display->trace_path, display->resumes ? "a" : "w")) != NULL &&
        ftell(display->trace) <= 0)
        fputs("seconds,iteration,value\n", display->trace);
    char value[DECIMAL_TEXT_SIZE], iteration[24] = "";
    if (progress->best_iteration != MOCHILA_NO_ITERATION)
        snprintf(iteration, sizeof iteration, "%" PRIu64, progress->best_iteration);
    if (display->trace && progress->improved)
        fprintf(display->trace, "%.6f,%s,%s\n", progress->seconds, iteration,
                decimal_format(progress->value, display->places, value));
    if (!display->trace || fflush(display->trace) != 0)
        display->trace_errno = errno;
}

void display_status(struct display *display, const char *description, double seconds,
                    double seconds_left) {
    if (display->finished || display->quiet || seconds < BAR_DELAY)
        return;
    bool terminal = isatty(STDERR_FILENO);
    double interval = terminal                       ? BAR_INTERVAL
                      : display->unshown_improvement ? IMPROVEMENT_INTERVAL
                                                     : LOG_INTERVAL;
    if (seconds < display->last_shown + interval)
        return;
    display->last_shown = seconds;
    display->unshown_improvement = false;
    if (terminal)
        draw_bar(description, seconds, seconds_left);
    else
        fprintf(stderr, "mochila: %.1f s: %s\n", seconds, description);
}

int display_progress(const mochila_progress *progress, void *context) {
    struct display *display = context;
    if (display->finished)
        return 0;
    char description[LINE_SIZE];
    if (progress->what_ifs > 0) {
        snprintf(description, sizeof description, "%zu of %zu what-ifs", progress->what_ifs_done,
                 progress->what_ifs);
        display->unshown_improvement = true;
        display_status(display, description, progress->seconds, progress->seconds_left);
        return 0;
    }
    if (display->trace_path && !display->trace_errno)
        trace(display, progress);
    display->unshown_improvement |= progress->improved;
    describe(display, progress, description);
    /* The bar runs to whichever end comes first. */
    display_status(display, description, progress->seconds,
                   fmin(progress->seconds_left, progress->proof_seconds_left));
    return 0;
}

/* A log gets a line for each tenth of a long generation. */
int display_front_progress(const mochila_progress *progress, void *context) {
    struct display *display = context;
    char description[LINE_SIZE];
    size_t tenths =
        progress->evaluations ? 1 + 10 * progress->evaluated / progress->evaluations : 0;
    snprintf(description, sizeof description, "%sgeneration %" PRIu64,
             display->prefix ? display->prefix : "", progress->iterations);
    if (progress->evaluations > 0)
        text_append(description, sizeof description, ", %zu of %zu evaluated", progress->evaluated,
                    progress->evaluations);
    else
        text_append(description, sizeof description, ", %zu solutions", progress->points);
    if (progress->seconds_left < 1e12)
        text_append(description, sizeof description, ", %.0f s left", progress->seconds_left);
    if (progress->evaluated == progress->evaluations) {
        display->generation_began = progress->seconds;
        display->tenths_shown = 0;
    } else if (progress->seconds >= display->generation_began + LONG_GENERATION &&
               tenths != display->tenths_shown) {
        display->unshown_improvement = true;
        display->tenths_shown = tenths;
    }
    display->unshown_improvement |= progress->improved;
    display_status(display, description, progress->seconds, progress->seconds_left);
    return 0;
}

bool display_finish(struct display *display, struct error *error) {
    display_clear_bar();
    display->finished = true;
    if (display->trace && fclose(display->trace) != 0)
        display->trace_errno = errno;
    display->trace = NULL;
    return !display->trace_errno || FAIL(error, ERROR_RUN, "%s: cannot write: %s",
                                         display->trace_path, strerror(display->trace_errno));
}
