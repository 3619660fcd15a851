#include "study/run/plan.h"

#include "core/arrays.h"
#include "io/pisinger.h"
#include "mochila/version.h"
#include "presolve/identity.h"
#include "presolve/knapsack.h"
#include "study/labels.h"
#include "study/store/optima.h"
#include "study/thesis.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Quoted for a shell, so that the recorded command can be run again. */
static void write_shell_word(FILE *file, const char *word) {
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

static bool begin_launch(const struct study_plan *plan, struct study *study) {
    struct study_launch *launch = study->launches = calloc(1, sizeof *launch);
    size_t size;
    FILE *command = launch ? open_memstream(&launch->command, &size) : NULL;
    if (!command)
        return false;
    study->launch_count = 1;
    fputs("mochila", command);
    for (char *const *word = plan->words + 1; *word; word++)
        write_shell_word(command, *word);
    time_t now = time(NULL);
    struct tm parts;
    strftime(launch->started, sizeof launch->started, "%FT%TZ", gmtime_r(&now, &parts));
    snprintf(launch->version, sizeof launch->version, "%s", MOCHILA_VERSION);
    return fclose(command) == 0;
}

/* Takes over the input's model. They are kept in order of size, as a shell's pattern lists 1000
 * items before 200. */
static bool add_instance(struct study *study, const char *file, struct input *input,
                         struct error *error) {
    struct study_instance *instance = &study->instances[study->instance_count++];
    for (; instance > study->instances && instance[-1].data.items > input->model.items; instance--)
        *instance = instance[-1];
    *instance = (struct study_instance){.file = strdup(file),
                                        .index = input->index,
                                        .items = input->model.items,
                                        .constraints = input->model.row_count,
                                        .places = (uint32_t)input->model.objectives[0].scale.places,
                                        .minimised = input->model.objectives[0].minimised,
                                        .general = !has_knapsack_shape(&input->model),
                                        .target = NO_VALUE,
                                        .optimum = NO_VALUE,
                                        .data = input->model};
    snprintf(instance->hash, sizeof instance->hash, "%016" PRIx64, model_hash(&input->model));
    input->model = (struct model){0};
    return instance->file || out_of_memory(error);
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
                  add_instance(study, path, &input, error);
        input_free(&input);
        if (!ok)
            return false;
    }
    return true;
}

static bool make_thesis_instances(struct study *study, struct error *error) {
    for (uint32_t i = 0; i < THESIS_INSTANCES; i++) {
        struct input input = {.index = 1};
        struct pisinger_recipe recipe = {.kind = 1,
                                         .items = thesis_instances[i].items,
                                         .range = 1000,
                                         .number = 1,
                                         .series = 100};
        if (!pisinger_generate(&recipe, &input.model, error) ||
            !add_instance(study, thesis_instances[i].name, &input, error))
            return false;
        study->instances[i].optimum = thesis_instances[i].optimum;
    }
    return true;
}

bool plan_read(const struct study_plan *plan, struct study *study, const struct warnings *warnings,
               struct error *error) {
    bool preset = plan->protocol.preset == PRESET_THESIS;
    size_t count =
        preset ? THESIS_INSTANCES : (size_t)plan->file_count * max_u32(plan->indexes.count, 1);
    if (count > MAX_SETTINGS)
        return FAIL(error, ERROR_INPUT, "the grid has %zu instances; the most is %d", count,
                    MAX_SETTINGS);
    *study = (struct study){plan->protocol, STUDY_FORMAT, .repeats = plan->repeats,
                            .reading = plan->reading};
    if (!NEW_ARRAY(study->instances, count) || !begin_launch(plan, study))
        return out_of_memory(error);
    bool ok = !preset || make_thesis_instances(study, error);
    for (uint32_t file = 0; ok && file < plan->file_count; file++)
        ok = read_file(plan, file, study, warnings, error);
    if (ok && plan->optima.path)
        label_study(study);
    return ok && optima_read(plan->optima, study, warnings, error);
}

static bool set_target(const struct study_plan *plan, struct study_instance *instance,
                       struct error *error) {
    if (strcmp(plan->target, TARGET_OPTIMUM) == 0) {
        instance->target = instance->optimum;
        return instance->target != NO_VALUE ||
               FAIL(error, ERROR_INPUT, "--target " TARGET_OPTIMUM ": --optima gives none for %s",
                    instance->file);
    }
    if (!scale_target(plan->target, &instance->data, &instance->target, error))
        return false;
    instance->target = in_own_sign(&instance->data.objectives[0], instance->target);
    bool limited = plan->protocol.iterations || !isnan(plan->protocol.time_limit);
    return limited || instance->optimum == NO_VALUE ||
           merit_of(instance, instance->target) <= merit_of(instance, instance->optimum) ||
           FAIL(error, ERROR_INPUT, "--target is %s the optimum of %s, so no run would end",
                instance->minimised ? "below" : "above", instance->file);
}

bool plan_set_targets(const struct study_plan *plan, struct study *study, struct error *error) {
    bool ok = true;
    for (uint32_t i = 0; ok && plan->target && i < study->instance_count; i++)
        ok = set_target(plan, &study->instances[i], error);
    return ok;
}
