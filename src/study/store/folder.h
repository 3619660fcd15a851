/* A study's folder: loading it, and claiming it for new runs. */
#pragma once

#include "io/lock.h"
#include "study/store/journal.h"

/** Fills an empty study from the folder, which it leaves as it is. Call study_free either way. */
bool study_load(const char *path, struct study *study, const struct warnings *warnings,
                struct error *error);

/** Start from zeros and a path. */
struct folder {
    const char *path;
    struct file_lock lock;
    struct journal journal;
};

/** Gives each instance the form that the folder's study chose for it, if there is one, so that it
 * resumes with the same search. What is wrong with the folder is left to folder_inspect. */
void folder_recall_forms(const struct folder *folder, struct study *study);

/** Checks that the folder is missing, empty or this very study's, and writes nothing. In the last
 * case `study`, which has one launch, gains the earlier ones and their runs. */
bool folder_inspect(struct folder *folder, struct study *study, const struct warnings *warnings,
                    struct error *error);

/** Makes the folder if need be, saves the manifest and opens the journal. */
bool folder_open(struct folder *folder, const struct study *study, const struct warnings *warnings,
                 struct error *error);

/** How long a checkpoint of so many items takes to write here; NAN if it cannot be written. */
double folder_time_checkpoint(const struct folder *folder, uint32_t items);

void folder_close(struct folder *folder);
