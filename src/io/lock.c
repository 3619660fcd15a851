#include "io/lock.h"

#include "core/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* A run that was just killed holds its lock until the system has torn it down. */
static const double PATIENCE_SECONDS = 1, RETRY_SECONDS = 0.02;

static void name_lock(struct file_lock *lock, const char *path) {
    char real[PATH_MAX];
    const char *file = realpath(path, real) ? real : path, *slash = strrchr(file, '/');
    int folder_length = slash ? (int)(slash + 1 - file) : 0;
    snprintf(lock->path, sizeof lock->path, "%.*s.%.240s.lock", folder_length, file,
             file + folder_length);
}

/* The last holder removes the file, and a lock on a removed file keeps nobody out. */
static bool is_in_place(const struct file_lock *lock) {
    struct stat opened, named;
    return fstat(lock->descriptor, &opened) == 0 && stat(lock->path, &named) == 0 &&
           opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

bool file_lock_take(struct file_lock *lock, const char *path, const struct warnings *warnings,
                    struct error *error) {
    name_lock(lock, path);
    const struct timespec pause = to_timespec(RETRY_SECONDS);
    for (double end = clock_seconds() + PATIENCE_SECONDS; clock_seconds() < end;
         nanosleep(&pause, NULL)) {
        if ((lock->descriptor = open(lock->path, O_RDWR | O_CREAT | O_CLOEXEC, 0666)) < 0)
            return FAIL(error, ERROR_INPUT, "%s: cannot write: %s", lock->path, strerror(errno));
        int cause = flock(lock->descriptor, LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
        if (cause != 0 && cause != EWOULDBLOCK) /* such as Lustre mounted with noflock */
            warn_user(warnings, "%s cannot be locked (%s), so let no other run use it", path,
                      strerror(cause));
        if ((lock->held = cause == 0 ? is_in_place(lock) : cause != EWOULDBLOCK))
            return true;
        close(lock->descriptor);
    }
    return FAIL(error, ERROR_INPUT, "%s: another run is using this file; it was left untouched",
                path);
}

void file_lock_release(struct file_lock *lock) {
    if (lock->held) {
        unlink(lock->path);
        close(lock->descriptor);
    }
    lock->held = false;
}
