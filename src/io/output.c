#include "io/output.h"

#include "io/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct destination {
    char path[PATH_MAX]; /* with links resolved, so that the rename keeps them */
    char folder[PATH_MAX];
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
    const char *slash = strrchr(destination->path, '/');
    snprintf(destination->folder, sizeof destination->folder, "%.*s.",
             slash ? (int)(slash + 1 - destination->path) : 0, destination->path);
    return true;
}

/* Makes the rename outlast a loss of power. Some file systems cannot, and that is no failure. */
static void sync_folder(const char *path) {
    int folder = open(path, O_RDONLY | O_DIRECTORY);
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
    struct temporary temporary;
    temporary_remove_stale(destination.folder);
    if (!temporary_open(&temporary, destination.folder))
        return cannot_write(path, ERROR_INPUT, errno, error);
    temporary_discard(&temporary);
    return true;
}

static bool write_in_place(const char *path, void (*write)(FILE *file, const void *content),
                           const void *content) {
    FILE *file = fopen(path, "w");
    if (!file)
        return false;
    write(file, content);
    bool written = !ferror(file);
    return fclose(file) == 0 && written;
}

static bool replace(const struct destination *destination,
                    void (*write)(FILE *file, const void *content), const void *content) {
    struct temporary temporary;
    if (!temporary_open(&temporary, destination->folder))
        return false;
    if (destination->exists)
        fchmod(fileno(temporary.file), destination->mode);
    write(temporary.file, content);
    if (!temporary_commit(&temporary, destination->path))
        return false;
    sync_folder(destination->folder);
    return true;
}

bool output_write(const char *path, void (*write)(FILE *file, const void *content),
                  const void *content, struct error *error) {
    struct destination destination;
    return (locate(path, &destination) &&
            (destination.in_place ? write_in_place(path, write, content)
                                  : replace(&destination, write, content))) ||
           cannot_write(path, ERROR_RUN, errno, error);
}
