#include "io/temporary.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define PREFIX ".mochila-"

enum { ENDING_SIZE = 80, STALE_SECONDS = 24 * 60 * 60 };

/* The one named file that an exit removes; the command line writes no two at once. Whoever moves
 * the state to BUSY owns the path. */
enum { VACANT, BUSY, REGISTERED };
static atomic_int unfinished_state;
static char unfinished_path[sizeof(struct temporary){0}.path];

/* How the names of this system's files end. A process id means something only within one boot of
 * one machine, and one container. False if those are not known. */
static bool own_ending(char ending[ENDING_SIZE]) {
    char boot[40] = "";
    struct stat space = {0};
    FILE *file = fopen("/proc/sys/kernel/random/boot_id", "re");
    bool known =
        file && fscanf(file, "%36[0-9a-f-]", boot) == 1 && stat("/proc/self/ns/pid", &space) == 0;
    if (file)
        fclose(file);
    snprintf(ending, ENDING_SIZE, "-%s-%lx.tmp", boot, (unsigned long)space.st_ino);
    return known;
}

static void note_name(struct temporary *temporary) {
    temporary->has_name = true;
    temporary->is_registered =
        atomic_compare_exchange_strong(&unfinished_state, &(int){VACANT}, BUSY);
    if (temporary->is_registered) {
        memcpy(unfinished_path, temporary->path, sizeof unfinished_path);
        atomic_store(&unfinished_state, REGISTERED);
    }
}

static void forget_name(const struct temporary *temporary) {
    if (temporary->is_registered)
        atomic_compare_exchange_strong(&unfinished_state, &(int){REGISTERED}, VACANT);
}

void temporary_discard_unfinished(void) {
    if (atomic_compare_exchange_strong(&unfinished_state, &(int){REGISTERED}, BUSY))
        unlink(unfinished_path);
}

bool temporary_open(struct temporary *temporary, const char *folder) {
    char ending[ENDING_SIZE];
    struct timespec now;
    bool has_proc = own_ending(ending); /* through which a nameless file gets its name */
    clock_gettime(CLOCK_REALTIME, &now);
    *temporary = (struct temporary){0};
    snprintf(temporary->path, sizeof temporary->path, "%s/" PREFIX "%ld-%ld%s", folder,
             (long)getpid(), now.tv_nsec, ending);
    int file = has_proc ? open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666) : -1;
    if (file < 0) {
        if ((file = open(temporary->path, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666)) < 0)
            return false;
        note_name(temporary);
    }
    if ((temporary->file = fdopen(file, "w")) == NULL) {
        close(file);
        temporary_discard(temporary);
    }
    return temporary->file != NULL;
}

void temporary_discard(struct temporary *temporary) {
    int cause = errno;
    if (temporary->file)
        fclose(temporary->file);
    if (temporary->has_name)
        unlink(temporary->path);
    forget_name(temporary);
    errno = cause;
}

/* A link cannot replace a file, so this one goes by its temporary name for a moment. */
static bool give_name(struct temporary *temporary) {
    char link[40];
    snprintf(link, sizeof link, "/proc/self/fd/%d", fileno(temporary->file));
    if (linkat(AT_FDCWD, link, AT_FDCWD, temporary->path, AT_SYMLINK_FOLLOW) != 0)
        return false;
    note_name(temporary);
    return true;
}

bool temporary_commit(struct temporary *temporary, const char *path) {
    FILE *file = temporary->file;
    bool ok = fflush(file) == 0 && !ferror(file) && fsync(fileno(file)) == 0 &&
              (temporary->has_name || give_name(temporary));
    if (ok) {
        temporary->file = NULL;
        ok = fclose(file) == 0 && rename(temporary->path, path) == 0;
    }
    if (ok)
        forget_name(temporary);
    else
        temporary_discard(temporary);
    return ok;
}

static bool has_dead_owner(const char *name, const char *ending) {
    long owner = strtol(name + strlen(PREFIX), NULL, 10);
    return strstr(name, ending) && owner > 0 && owner <= INT_MAX && kill((pid_t)owner, 0) != 0 &&
           errno == ESRCH;
}

void temporary_remove_stale(const char *folder) {
    DIR *entries = opendir(folder);
    if (!entries)
        return;
    char ending[ENDING_SIZE];
    bool knows_system = own_ending(ending);
    for (struct dirent *entry; (entry = readdir(entries)) != NULL;) {
        struct stat status;
        if (fnmatch(PREFIX "[0-9]*-[0-9]*.tmp", entry->d_name, 0) == 0 &&
            fstatat(dirfd(entries), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
            (time(NULL) - status.st_mtime > STALE_SECONDS ||
             (knows_system && has_dead_owner(entry->d_name, ending))))
            unlinkat(dirfd(entries), entry->d_name, 0);
    }
    closedir(entries);
}
