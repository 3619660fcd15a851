#include "io/output.h"

#include "io/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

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

static bool cannot_write(const char *path, enum error_kind kind, struct error *error) {
    return FAIL(error, kind, "%s: cannot write: %s", path, strerror(errno));
}

bool output_check(const char *path, struct error *error) {
    struct destination destination;
    if (strcmp(path, "-") == 0)
        return FAIL(error, ERROR_INPUT,
                    "cannot write a file named -; without one, results go to standard output");
    if (!locate(path, &destination))
        return cannot_write(path, ERROR_INPUT, error);
    if (destination.in_place)
        return true;
    struct temporary temporary;
    temporary_remove_stale(destination.folder);
    if (!temporary_open(&temporary, destination.folder))
        return cannot_write(path, ERROR_INPUT, error);
    temporary_discard(&temporary);
    return true;
}

static bool ends_in(const char *path, size_t length, const char *end) {
    return length >= strlen(end) && strncasecmp(path + length - strlen(end), end, strlen(end)) == 0;
}

bool output_make_folder(const char *folder, struct error *error) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/", folder);
    for (char *slash = path; (slash = strchr(slash + 1, '/')) != NULL; *slash = '/') {
        *slash = '\0';
        if (access(path, F_OK) != 0 && mkdir(path, 0777) != 0 && errno != EEXIST)
            return FAIL(error, ERROR_INPUT, "--out %s: cannot make %s: %s", folder, path,
                        strerror(errno));
    }
    return true;
}

bool has_extension(const char *path, const char *extension) {
    size_t length = strlen(path);
    return ends_in(path, length, extension) ||
           (ends_in(path, length, ".gz") && ends_in(path, length - strlen(".gz"), extension));
}

/* To read a stream that is open for writing alone sets its error flag, for which C has no call. */
void output_abandon(FILE *file) {
    (void)fgetc(file);
}

void write_string(FILE *file, const void *text) {
    fputs(text, file);
}

static ssize_t pack(void *packed, const char *bytes, size_t size) {
    return (ssize_t)gzfwrite(bytes, 1, size, packed);
}

/* Closes `stream`, which may be NULL. */
static bool write_and_close(FILE *stream, file_writer *write, const void *content) {
    if (!stream)
        return false;
    write(stream, content);
    bool written = !ferror(stream);
    return fclose(stream) == 0 && written;
}

/* Takes over the descriptor, which may be -1. */
static bool write_packed(int descriptor, file_writer *write, const void *content) {
    gzFile packed = gzdopen(descriptor, "wb");
    if (!packed && descriptor >= 0)
        close(descriptor);
    bool written =
        packed && write_and_close(fopencookie(packed, "w", (cookie_io_functions_t){.write = pack}),
                                  write, content);
    return gzclose(packed) == Z_OK && written;
}

static bool replace(const char *path, bool packed, file_writer *write, const void *content) {
    struct destination destination;
    struct temporary temporary;
    if (!locate(path, &destination))
        return false;
    if (destination.in_place)
        return packed ? write_packed(open(path, O_WRONLY | O_CLOEXEC), write, content)
                      : write_and_close(fopen(path, "we"), write, content);
    if (!temporary_open(&temporary, destination.folder))
        return false;
    if (destination.exists)
        fchmod(fileno(temporary.file), destination.mode);
    if (!packed) {
        write(temporary.file, content);
    } else if (!write_packed(fcntl(fileno(temporary.file), F_DUPFD_CLOEXEC, 0), write, content)) {
        temporary_discard(&temporary);
        return false;
    }
    if (!temporary_commit(&temporary, destination.path))
        return false;
    sync_folder(destination.folder);
    return true;
}

bool output_write(const char *path, file_writer *write, const void *content, struct error *error) {
    return replace(path, false, write, content) || cannot_write(path, ERROR_RUN, error);
}

bool output_write_packed(const char *path, file_writer *write, const void *content,
                         struct error *error) {
    return replace(path, has_extension(path, ".gz"), write, content) ||
           cannot_write(path, ERROR_RUN, error);
}

bool output_overwrite(const char *path, file_writer *write, const void *content,
                      struct error *error) {
    return write_and_close(fopen(path, "we"), write, content) ||
           cannot_write(path, ERROR_RUN, error);
}

/* Names such as .txt, .out and .dat promise no format. */
static const char *const WELL_KNOWN_EXTENSIONS[] = {
    ".json", ".csv",    ".tsv", ".xml",  ".yaml",    ".yml",    ".toml",    ".xlsx",
    ".xlsm", ".xls",    ".ods", ".html", ".htm",     ".md",     ".tex",     ".pdf",
    ".docx", ".doc",    ".odt", ".rtf",  ".pptx",    ".svg",    ".png",     ".jpg",
    ".jpeg", ".gif",    ".eps", ".ps",   ".parquet", ".arrow",  ".feather", ".h5",
    ".hdf5", ".nc",     ".npy", ".npz",  ".pkl",     ".pickle", ".mat",     ".rds",
    ".sql",  ".sqlite", ".db",  ".lp",   ".mps",     ".opb",    ".dzn",     ".mzn",
    ".fzn",  ".zip",    ".tar", ".tgz",  ".bz2",     ".xz",     ".zst",     ".7z"};

bool promises_format(const char *path) {
    for (size_t i = 0; i < COUNT_OF(WELL_KNOWN_EXTENSIONS); i++)
        if (has_extension(path, WELL_KNOWN_EXTENSIONS[i]))
            return true;
    return false;
}
