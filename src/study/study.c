#include "study/study.h"

#include "core/arrays.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const placement_names[] = {"pack", "spread", NULL};
const char *const preset_names[] = {"none", "thesis", NULL};

void study_launch_free(struct study_launch *launch) {
    free(launch->nodes);
    free(launch->command);
}

void study_free(struct study *study) {
    for (uint32_t i = 0; i < study->instance_count; i++) {
        free(study->instances[i].file);
        model_free(&study->instances[i].data);
    }
    for (uint32_t i = 0; i < study->launch_count; i++)
        study_launch_free(&study->launches[i]);
    free(study->instances);
    free(study->settings);
    free(study->launches);
    free(study->runs);
    free(study->improvements);
    *study = (struct study){0};
}

double in_user_units(const struct study_instance *instance, double scaled) {
    return scaled / pow(10, instance->places);
}

size_t setting_option_place(const struct setting *setting, const struct option_spec *option) {
    const struct method *search = method_search(setting->search);
    for (size_t place = 0; search && place < METHOD_OPTIONS; place++)
        if (option == &search->options[place])
            return place;
    return METHOD_OPTIONS;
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

bool same_search(const struct setting *a, const struct setting *b) {
    return a->instance == b->instance && a->method == b->method &&
           memcmp(a->options, b->options, sizeof a->options) == 0;
}

bool same_but_for_ranks(const struct setting *a, const struct setting *b) {
    return same_search(a, b) && a->backend == b->backend && a->threads == b->threads &&
           a->blocks == b->blocks && a->block_size == b->block_size;
}

void study_add_run(struct study *study, struct run run) {
    *study_run(study, run.setting, run.repeat) = run;
    study->runs_done++;
    study->settings[run.setting].oversubscribed |= run.oversubscribed;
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
