/* runs.csv and improvements.csv, which grow as a study goes on. */
#pragma once

#include "study/study.h"

#include <stdio.h>

#define RUNS_NAME "runs.csv"
#define IMPROVEMENTS_NAME "improvements.csv"

struct journal_state {
    FILE *file;
    /* What reading it found, and must be put right before rows are added. */
    bool exists;
    bool foreign;      /* another program has saved it in its own way */
    bool has_orphans;  /* rows of runs that never ended */
    size_t sound_size; /* bytes before any damaged last row */
};

struct journal {
    struct journal_state runs, improvements;
    const char *folder;
    double last_sync;
};

/** Adds both files' rows to a completed study, and changes neither file. A damaged last row is
 * dropped with a warning. */
bool journal_read(struct journal *journal, const char *folder, struct study *study,
                  const struct warnings *warnings, struct error *error);

/** Opens both for more rows. A foreign file is kept under another name, and written anew. */
bool journal_open(struct journal *journal, const char *folder, const struct study *study,
                  const struct warnings *warnings, struct error *error);

/** Writes a run, and the study's improvements from `first_improvement` on. */
bool journal_add(struct journal *journal, const struct study *study, const struct run *run,
                 size_t first_improvement, struct error *error);

void journal_close(struct journal *journal);
