#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

struct destination {
    char path[PATH_MAX]; /* with links resolved, so that the rename keeps them */
    char temporary[PATH_MAX + 64];
    bool exists, in_place;
    mode_t mode;
};

/* These helpers leave the cause of a failure in errno. */
static bool locate(const char *path, struct destination *destination) {
    struct stat status = {0};
    destination->exists = stat(path, &status) == 0;
    if (!destination->exists && (errno != ENOENT || !*path))
        return false;
    if (S_ISDIR(status.st_mode)) {
        errno = EISDIR;
        return false;
    }
    if (destination->exists && access(path, W_OK) != 0)
        return false;
    destination->mode = status.st_mode & 0777;
    destination->in_place = destination->exists && !S_ISREG(status.st_mode);
    if (destination->in_place || !realpath(path, destination->path))
        snprintf(destination->path, sizeof destination->path, "%s", path);
    return true;
}

static FILE *open_destination(struct destination *destination) {
    if (destination->in_place)
        return fopen(destination->path, "w");
    /* The time sets apart processes of one id on hosts that share the folder. */
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    const char *slash = strrchr(destination->path, '/');
    snprintf(destination->temporary, sizeof destination->temporary, "%.*s.mochila-%ld-%ld.tmp",
             slash ? (int)(slash + 1 - destination->path) : 0, destination->path, (long)getpid(),
             now.tv_nsec);
    FILE *file = fopen(destination->temporary, "wx");
    if (file && destination->exists)
        fchmod(fileno(file), destination->mode);
    return file;
}

/* Makes the rename outlast a loss of power. Some file systems cannot, and that is no failure. */
static void sync_folder(char *path) {
    int folder = open(dirname(path), O_RDONLY | O_DIRECTORY);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

static bool cannot_write(const char *path, enum error_kind kind, int cause, struct error *error) {
    return FAIL(error, kind, "%s: cannot write: %s", path, strerror(cause));
}

bool output_check(const char *path, struct error *error) {
    struct destination destination;
    if (strcmp(path, "-") == 0)
        return FAIL(error, ERROR_INPUT,
                    "cannot write a file named -; without one, results go to standard output");
    if (!locate(path, &destination))
        return cannot_write(path, ERROR_INPUT, errno, error);
    if (destination.in_place)
        return true;
    FILE *file = open_destination(&destination);
    if (!file)
        return cannot_write(path, ERROR_INPUT, errno, error);
    fclose(file);
    unlink(destination.temporary);
    return true;
}

bool output_write(const char *path, void (*write)(FILE *file, const void *content),
                  const void *content, struct error *error) {
    struct destination destination;
    FILE *file = locate(path, &destination) ? open_destination(&destination) : NULL;
    if (!file)
        return cannot_write(path, ERROR_RUN, errno, error);
    write(file, content);
    bool ok =
        fflush(file) == 0 && !ferror(file) && (destination.in_place || fsync(fileno(file)) == 0);
    int cause = errno;
    bool closed = fclose(file) == 0;
    if (ok) {
        ok = closed &&
             (destination.in_place || rename(destination.temporary, destination.path) == 0);
        cause = errno;
    }
    if (!ok && !destination.in_place)
        unlink(destination.temporary);
    else if (!destination.in_place)
        sync_folder(destination.path);
    return ok || cannot_write(path, ERROR_RUN, cause, error);
}
