/* Keeps two runs from writing one file. The lock is on a file beside it, as each write replaces the
 * file itself. The system releases it when its process dies. */
#pragma once

#include "core/error.h"

#include <limits.h>

/** All zeros for none. */
struct file_lock {
    bool held;
    int descriptor;
    char path[PATH_MAX + 16];
};

/** Fails if another run, in this process or any other, holds the lock of `path`. */
bool file_lock_take(struct file_lock *lock, const char *path, const struct warnings *warnings,
                    struct error *error);
void file_lock_release(struct file_lock *lock);
