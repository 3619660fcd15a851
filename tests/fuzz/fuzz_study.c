/* A study's folder. The input is study.json, runs.csv, improvements.csv and a table of optima, with
 * a form feed after each; tests/data/study has the first three. */
#include "study/report/report.h"
#include "study/store/folder.h"
#include "study/store/optima.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_RUNS_ANALYSED = 40 };

static const char *scratch_folder(void) {
    static char folder[] = "/dev/shm/mochila-fuzz-XXXXXX";
    static bool made;
    if (!made && !mkdtemp(folder))
        abort();
    made = true;
    return folder;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const names[] = {"study.json", "runs.csv", "improvements.csv", "optima"};
    const char *folder = scratch_folder();
    char path[PATH_MAX];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const uint8_t *end = size ? memchr(data, '\f', size) : NULL;
        size_t length = end ? (size_t)(end - data) : size;
        FILE *file = fopen(path_in(folder, names[i], path), "wb");
        if (!file || fwrite(data, 1, length, file) != length || fclose(file) != 0)
            abort();
        data += length + (end != NULL);
        size -= length + (end != NULL);
    }
    struct study study = {0};
    FILE *printed = fopen("/dev/null", "w");
    struct error error;
    setenv("PATH", folder, 1); /* so that there is no gnuplot to wait for */
    if (study_load(folder, &study, NULL, &error)) {
        optima_read((struct sheet_file){.path = path}, &study, NULL, &error);
        if (study_size(&study) <= MOST_RUNS_ANALYSED)
            study_report(folder, &study, &(struct prediction_request){0}, printed, NULL, &error);
    }
    fclose(printed);
    study_free(&study);
    return 0;
}
