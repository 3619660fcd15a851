#include "study/run/plan.h"

#include "mochila/version.h"
#include "study/labels.h"
#include "study/store/optima.h"
#include "study/thesis.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* As a shell would take it back. */
static void write_word(FILE *file, const char *word) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:";
    bool quoted = !*word || word[strspn(word, plain)];
    fputs(quoted ? " '" : " ", file);
    for (; *word; word++) {
        fputs(*word == '\'' ? "'\\'" : "", file);
        fputc(*word, file);
    }
    fputs(quoted ? "'" : "", file);
}

static bool begin_sitting(const struct study_plan *plan, struct study *study) {
    struct sitting *sitting = study->sittings = calloc(1, sizeof *sitting);
    size_t size;
    FILE *command = sitting ? open_memstream(&sitting->command, &size) : NULL;
    if (!command)
        return false;
    study->sitting_count = 1;
    fputs("mochila", command);
    for (char *const *word = plan->words + 1; *word; word++)
        write_word(command, *word);
    char started[32];
    time_t now = time(NULL);
    struct tm parts;
    strftime(started, sizeof started, "%FT%TZ", gmtime_r(&now, &parts));
    sitting->started = strdup(started);
    sitting->version = strdup(MOCHILA_VERSION);
    return fclose(command) == 0 && sitting->started && sitting->version;
}

/* Takes over the input's instance. */
static bool add_subject(struct study *study, const char *file, struct input *input,
                        struct error *error) {
    char hash[24];
    snprintf(hash, sizeof hash, "%016" PRIx64, input_hash(input));
    struct subject *subject = &study->subjects[study->subject_count++];
    *subject = (struct subject){.file = strdup(file),
                                .hash = strdup(hash),
                                .index = input->index,
                                .items = input_items(input)->items,
                                .constraints = input->instance.constraint_count,
                                .places = (uint32_t)input->instance.value_scale.places,
                                .target = NO_VALUE,
                                .optimum = NO_VALUE,
                                .data = malloc(sizeof *subject->data)};
    if (subject->data) {
        *subject->data = input->instance;
        input->instance = (struct instance){0};
    }
    return (subject->file && subject->hash && subject->data) || out_of_memory(error);
}

static bool read_file(const struct study_plan *plan, uint32_t file, struct study *study,
                      const struct warnings *warnings, struct error *error) {
    const char *path = plan->files[file];
    for (uint32_t earlier = 0; earlier < file; earlier++)
        if (strcmp(path, plan->files[earlier]) == 0)
            return FAIL(error, ERROR_INPUT, "%s is listed twice", path);
    for (uint32_t i = 0; i < max_u32(plan->indexes.count, 1); i++) {
        struct input_options options = plan->input;
        struct input input = {0};
        options.index = plan->indexes.count ? (uint32_t)plan->indexes.at[i] : 0;
        bool ok = read_input(path, &options, warnings, &input, error) &&
                  add_subject(study, path, &input, error);
        input_free(&input);
        if (!ok)
            return false;
    }
    return true;
}

static bool make_thesis_instances(struct study *study, struct error *error) {
    for (uint32_t i = 0; i < THESIS_INSTANCES; i++) {
        struct input input = {.index = 1};
        if (!thesis_generate(i, &input.instance, error) ||
            !add_subject(study, thesis_instances[i].name, &input, error))
            return false;
        study->subjects[i].optimum = thesis_instances[i].optimum;
    }
    return true;
}

/* A shell lists 1000 before 200. Instances of one size keep their order. */
static void sort_by_size(struct study *study) {
    for (uint32_t sorted = 1; sorted < study->subject_count; sorted++) {
        struct subject next = study->subjects[sorted], *place = &study->subjects[sorted];
        for (; place > study->subjects && place[-1].data->items > next.data->items; place--)
            *place = place[-1];
        *place = next;
    }
}

bool plan_read(const struct study_plan *plan, struct study *study, const struct warnings *warnings,
               struct error *error) {
    bool preset = plan->protocol.preset == PRESET_THESIS;
    size_t count =
        preset ? THESIS_INSTANCES : (size_t)plan->file_count * max_u32(plan->indexes.count, 1);
    if (count > MAX_SETTINGS)
        return FAIL(error, ERROR_INPUT, "the grid has %zu instances; the most is %d", count,
                    MAX_SETTINGS);
    study->format = STUDY_FORMAT;
    study->protocol = plan->protocol;
    study->repeats = plan->repeats;
    study->subjects = calloc(count + 1, sizeof *study->subjects);
    if (!study->subjects || !begin_sitting(plan, study))
        return out_of_memory(error);
    bool ok = !preset || make_thesis_instances(study, error);
    for (uint32_t file = 0; ok && file < plan->file_count; file++)
        ok = read_file(plan, file, study, warnings, error);
    if (ok)
        sort_by_size(study);
    if (ok && plan->optima.path)
        label_study(study);
    return ok && optima_read(plan->optima, study, warnings, error);
}

static bool set_target(const struct study_plan *plan, struct subject *subject,
                       struct error *error) {
    struct decimal number;
    if (!decimal_parse(plan->target, &number)) {
        subject->target = subject->optimum;
        return subject->target != NO_VALUE ||
               FAIL(error, ERROR_INPUT, "--target " TARGET_OPTIMUM ": --optima gives none for %s",
                    subject->file);
    }
    if (number.negative) /* every solution reaches it */
        number = (struct decimal){0};
    if (!decimal_scale(&number, (int)subject->places, ROUND_UP, &subject->target) ||
        subject->target == NO_VALUE)
        return FAIL(error, ERROR_INPUT, "--target: %.40s passes 64 bits", plan->target);
    bool limited = plan->protocol.iterations || !isnan(plan->protocol.time_limit);
    return limited || subject->target <= subject->optimum ||
           FAIL(error, ERROR_INPUT, "--target is above the optimum of %s, so no run would end",
                subject->file);
}

bool plan_aim(const struct study_plan *plan, struct study *study, struct error *error) {
    bool ok = true;
    for (uint32_t i = 0; ok && plan->target && i < study->subject_count; i++)
        ok = set_target(plan, &study->subjects[i], error);
    return ok;
}
