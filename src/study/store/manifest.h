/* study.json: all of a study but its runs. */
#pragma once

#include "study/study.h"

#define MANIFEST_NAME "study.json"

bool manifest_write(const char *folder, const struct study *study, struct error *error);

/** Fills an empty study, and completes it. Call study_free either way. */
bool manifest_read(const char *folder, struct study *study, struct error *error);

/** Fails, naming a difference, unless runs of the one study would be runs of the other. Repeats,
 * optima and the names of files may differ. */
bool manifest_match(const struct study *stored, const struct study *wanted, struct error *error);
