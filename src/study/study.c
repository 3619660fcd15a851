#include "study/study.h"

#include "core/grow.h"
#include "study/labels.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const placement_names[] = {"pack", "spread", NULL};
const char *const preset_names[] = {"none", "thesis", NULL};

static bool group_settings(struct study *study, struct error *error) {
    uint32_t next = 0;
    for (uint32_t i = 0; i < study->subject_count; i++) {
        struct subject *subject = &study->subjects[i];
        subject->first_setting = next;
        while (next < study->setting_count && study->settings[next].subject == i)
            next++;
        subject->setting_count = next - subject->first_setting;
        if (subject->setting_count == 0 || subject->setting_count > MAX_SETTINGS_PER_INSTANCE)
            return FAIL(error, ERROR_INPUT, "instance %u has %u settings; 1 to %d are allowed",
                        i + 1, subject->setting_count, MAX_SETTINGS_PER_INSTANCE);
    }
    return (next > 0 && next == study->setting_count) ||
           FAIL(error, ERROR_INPUT, "setting %u is not in the order of the instances", next + 1);
}

static bool is_swept(const struct study *study, const struct option_spec *option) {
    char rooms[2][DECIMAL_TEXT_SIZE];
    const char *first = NULL;
    for (const struct setting *at = study->settings; at < study->settings + study->setting_count;
         at++) {
        if (setting_option_place(at, option) == METHOD_OPTIONS)
            continue;
        if (!first)
            first = setting_option_text(at, option, rooms[0]);
        else if (strcmp(first, setting_option_text(at, option, rooms[1])) != 0)
            return true;
    }
    return false;
}

bool study_complete(struct study *study, struct error *error) {
    if (study->setting_count > MAX_SETTINGS || study_size(study) > MAX_RUNS)
        return FAIL(error, ERROR_INPUT,
                    "the grid has %u settings and %zu runs; the most are %d and %d",
                    study->setting_count, study_size(study), MAX_SETTINGS, MAX_RUNS);
    if (!group_settings(study, error))
        return false;
    for (size_t i = 0; method_option(i); i++)
        study->swept[i] = is_swept(study, method_option(i));
    label_study(study);
    free(study->runs);
    study->runs = calloc(study_size(study) + 1, sizeof *study->runs);
    return study->runs || out_of_memory(error);
}

void sitting_free(struct sitting *sitting) {
    for (uint32_t i = 0; i < sitting->node_count; i++) {
        free(sitting->nodes[i].host);
        free(sitting->nodes[i].cpu);
        free(sitting->nodes[i].gpu);
    }
    free(sitting->nodes);
    free(sitting->version);
    free(sitting->command);
    free(sitting->started);
    free(sitting->mpi);
    *sitting = (struct sitting){0};
}

void study_free(struct study *study) {
    for (uint32_t i = 0; i < study->subject_count; i++) {
        free(study->subjects[i].file);
        free(study->subjects[i].hash);
    }
    for (uint32_t i = 0; i < study->sitting_count; i++)
        sitting_free(&study->sittings[i]);
    free(study->subjects);
    free(study->settings);
    free(study->sittings);
    free(study->runs);
    free(study->improvements);
    *study = (struct study){0};
}

double subject_units(const struct subject *subject, double scaled) {
    return scaled / pow(10, subject->places);
}

size_t setting_option_place(const struct setting *setting, const struct option_spec *option) {
    size_t place = 0;
    while (place < METHOD_OPTIONS && option != &method_search(setting->search)->options[place])
        place++;
    return place;
}

void setting_set_option(struct setting *setting, size_t place, uint64_t number) {
    if (method_search(setting->search)->either_option)
        memset(setting->options, 0, sizeof setting->options);
    setting->options[place] = number;
}

const char *setting_option_text(const struct setting *setting, const struct option_spec *option,
                                char room[DECIMAL_TEXT_SIZE]) {
    size_t place = setting_option_place(setting, option);
    if (place == METHOD_OPTIONS ||
        !option_in_force(method_search(setting->search), setting->options, place))
        return "";
    uint64_t number = setting->options[place];
    if (option_is_word(option, (struct option_value){.number = number}))
        return option->word;
    return number < option->least ? ""
                                  : decimal_format((int64_t)number, option_places(option), room);
}

const struct setting *first_with_option(const struct study *study,
                                        const struct option_spec *option) {
    char room[DECIMAL_TEXT_SIZE];
    for (uint32_t i = 0; i < study->setting_count; i++)
        if (*setting_option_text(&study->settings[i], option, room))
            return &study->settings[i];
    return NULL;
}

bool same_search(const struct setting *a, const struct setting *b) {
    return a->subject == b->subject && a->method == b->method &&
           memcmp(a->options, b->options, sizeof a->options) == 0;
}

bool same_but_for_ranks(const struct setting *a, const struct setting *b) {
    return same_search(a, b) && a->backend == b->backend && a->threads == b->threads &&
           a->blocks == b->blocks && a->block_size == b->block_size;
}

bool study_add_improvement(struct study *study, struct improvement improvement) {
    if (!GROW(study->improvements, study->improvement_room, study->improvement_count + 1))
        return false;
    study->improvements[study->improvement_count++] = improvement;
    return true;
}

const char *path_in(const char *folder, const char *name, char path[PATH_MAX]) {
    if (snprintf(path, PATH_MAX, "%s/%s", folder, name) >= PATH_MAX)
        *path = '\0'; /* which names no file, where a path cut short might name another */
    return path;
}
