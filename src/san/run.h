/* Solves a model, once or at every point of a sweep, and writes its report. */
#pragma once

#include "san/report.h"
#include "session/session.h"

struct san_run {
    struct session *session; /* with its cores divided; only this rank works */
    struct source source;
    struct san_sweep sweep;
    struct san_options options; /* the memory is the session's */
    struct warnings failures;   /* hears of each point that failed, except the last */
    double start;               /* on clock_seconds */
    bool json;
    size_t failure_count;
};

/** True if the report is whole. A point of a sweep that cannot be solved is only counted and left
 * without results; `error` is then that of the last such point. */
bool san_run(struct san_run *run, FILE *file, struct error *error);
