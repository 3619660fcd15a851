#pragma once

#include <time.h>

/** Seconds on a clock that never steps back. */
static inline double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/** Seconds for which the calling thread has run. */
static inline double thread_seconds(void) {
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

static inline struct timespec to_timespec(double seconds) {
    time_t whole = (time_t)seconds;
    return (struct timespec){whole, (long)((seconds - (double)whole) * 1e9)};
}

static inline void sleep_for(double seconds) {
    struct timespec pause = to_timespec(seconds);
    nanosleep(&pause, NULL);
}

/** The pause of a polling loop that has seen nothing for `quiet` seconds: short while an answer is
 * likely, and never so short for long that it takes a core from the search. */
static inline double polling_pause(double quiet, double longest) {
    double pause = 1e-5 + quiet / 4;
    return pause < longest ? pause : longest;
}
