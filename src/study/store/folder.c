#include "study/store/folder.h"

#include "core/clock.h"
#include "io/output.h"
#include "study/complete.h"
#include "study/statistics/sample.h"
#include "study/store/manifest.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHECKPOINT_HEAD_BYTES = 200, CHECKPOINT_TRIALS = 3 };

static bool has_manifest(const char *folder) {
    char path[PATH_MAX];
    return access(path_in(folder, MANIFEST_NAME, path), F_OK) == 0;
}

bool study_load(const char *path, struct study *study, const struct warnings *warnings,
                struct error *error) {
    if (!has_manifest(path))
        return FAIL(error, ERROR_INPUT, "%s is not a study's folder: %s: %s", path, MANIFEST_NAME,
                    strerror(errno));
    return manifest_read(path, study, error) &&
           journal_read(&(struct journal){0}, path, study, warnings, error);
}

static bool take_lock(struct folder *folder, const struct warnings *warnings, struct error *error) {
    char path[PATH_MAX];
    return file_lock_take(&folder->lock, path_in(folder->path, MANIFEST_NAME, path), warnings,
                          error);
}

/* A study killed while it made the folder leaves only its lock and temporary files. */
static bool check_unused(const char *path, struct error *error) {
    DIR *entries = opendir(path);
    if (!entries)
        return errno == ENOENT || FAIL(error, ERROR_INPUT, "--out %s: %s", path, strerror(errno));
    bool ok = true;
    for (struct dirent *entry; ok && (entry = readdir(entries)) != NULL;)
        ok = strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0 ||
             strcmp(entry->d_name, "." MANIFEST_NAME ".lock") == 0 ||
             strncmp(entry->d_name, ".mochila-", strlen(".mochila-")) == 0 ||
             FAIL(error, ERROR_INPUT,
                  "--out %s has files, such as %s, and is no study's folder; choose a new one",
                  path, entry->d_name);
    closedir(entries);
    return ok;
}

static bool inherit(struct study *study, struct study *stored, struct error *error) {
    struct study_launch *all = realloc(stored->launches, (stored->launch_count + 1) * sizeof *all);
    if (!all)
        return out_of_memory(error);
    all[stored->launch_count] = study->launches[0];
    free(study->launches);
    study->launches = all;
    study->launch_count = stored->launch_count + 1;
    stored->launches = NULL;
    stored->launch_count = 0;
    for (uint32_t i = 0; i < study->instance_count; i++) {
        struct study_instance *ours = &study->instances[i], *theirs = &stored->instances[i];
        if (ours->optimum == NO_VALUE)
            ours->optimum = theirs->optimum;
        free(ours->file); /* so that all rows have one name for it */
        ours->file = theirs->file;
        theirs->file = NULL;
    }
    study->repeats = max_u32(study->repeats, stored->repeats);
    return study_complete(study, error);
}

void folder_recall_forms(const struct folder *folder, struct study *study) {
    struct study stored = {0};
    bool ok =
        has_manifest(folder->path) && manifest_read(folder->path, &stored, &(struct error){0});
    for (uint32_t i = 0; ok && i < stored.setting_count; i++) {
        const struct setting *setting = &stored.settings[i];
        bool is_first = i == stored.instances[setting->instance].first_setting;
        if (setting->instance < study->instance_count &&
            (is_first || setting->method == DEFAULT_METHOD))
            study->instances[setting->instance].form = form_of(method_search(setting->search));
    }
    study_free(&stored);
}

bool folder_inspect(struct folder *folder, struct study *study, const struct warnings *warnings,
                    struct error *error) {
    if (!has_manifest(folder->path))
        return check_unused(folder->path, error);
    struct study stored = {0};
    struct error difference;
    bool ok = manifest_read(folder->path, &stored, error) &&
              (manifest_match(&stored, study, &difference) ||
               FAIL(error, ERROR_INPUT,
                    "--out %s holds another study, and a new one needs a new folder: %s",
                    folder->path, difference.message)) &&
              take_lock(folder, warnings, error) && inherit(study, &stored, error) &&
              journal_read(&folder->journal, folder->path, study, warnings, error);
    study_free(&stored);
    return ok;
}

bool folder_open(struct folder *folder, const struct study *study, const struct warnings *warnings,
                 struct error *error) {
    /* Another study may have taken a new folder since it was inspected. */
    bool ours = folder->lock.held ||
                (output_make_folder(folder->path, error) && take_lock(folder, warnings, error) &&
                 check_unused(folder->path, error));
    return ours && manifest_write(folder->path, study, error) &&
           journal_open(&folder->journal, folder->path, study, warnings, error);
}

/* A checkpoint is a short head and two solutions, at a bit for each item. */
static void write_dummy(FILE *file, const void *items) {
    for (uint32_t i = 0; i < CHECKPOINT_HEAD_BYTES + *(const uint32_t *)items / 4; i++)
        putc_unlocked((int)(i * i >> 8), file);
}

double folder_time_checkpoint(const struct folder *folder, uint32_t items) {
    char path[PATH_MAX];
    struct error ignored;
    double seconds[CHECKPOINT_TRIALS];
    bool ok = true;
    path_in(folder->path, ".mochila-checkpoint", path);
    for (int trial = 0; trial < CHECKPOINT_TRIALS; trial++) {
        double start = clock_seconds();
        ok &= output_write(path, write_dummy, &items, &ignored);
        seconds[trial] = clock_seconds() - start;
    }
    unlink(path);
    sort_reals(seconds, CHECKPOINT_TRIALS);
    return ok ? seconds[CHECKPOINT_TRIALS / 2] : (double)NAN;
}

void folder_close(struct folder *folder) {
    journal_close(&folder->journal);
    file_lock_release(&folder->lock);
}
