/* How far a study has come, on standard error. */
#pragma once

#include "study/study.h"

/** Start from zeros. */
struct study_progress {
    bool begun, line_is_shown;
    size_t runs_before; /* this launch */
    double start, last_shown;
};

/** An observer for study_conduct, whose context is the progress. It redraws a line on a terminal,
 * and adds rare lines to a log. */
void study_progress_show(const struct study *study, void *context);

/** Makes way for other output. */
void study_progress_clear(struct study_progress *progress);
