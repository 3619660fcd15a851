#include "study/complete.h"

#include "study/labels.h"

#include <stdlib.h>
#include <string.h>

static bool group_settings(struct study *study, struct error *error) {
    uint32_t next = 0;
    for (uint32_t i = 0; i < study->instance_count; i++) {
        struct study_instance *instance = &study->instances[i];
        instance->first_setting = next;
        while (next < study->setting_count && study->settings[next].instance == i)
            next++;
        instance->setting_count = next - instance->first_setting;
        if (instance->setting_count == 0 || instance->setting_count > MAX_SETTINGS_PER_INSTANCE)
            return FAIL(error, ERROR_INPUT, "instance %u has %u settings; 1 to %d are allowed",
                        i + 1, instance->setting_count, MAX_SETTINGS_PER_INSTANCE);
    }
    return (next > 0 && next == study->setting_count) ||
           FAIL(error, ERROR_INPUT, "setting %u is not in the order of the instances", next + 1);
}

static void survey_option(struct study *study, size_t number) {
    const struct option_spec *option = method_option(number);
    const struct setting *owner = NULL;
    for (const struct setting *at = study->settings; at < study->settings + study->setting_count;
         at++) {
        char rooms[2][DECIMAL_TEXT_SIZE];
        if (setting_option_place(at, option) == METHOD_OPTIONS)
            continue;
        owner = owner ? owner : at;
        const char *text = setting_option_text(at, option, rooms[0]);
        study->swept[number] |= strcmp(text, setting_option_text(owner, option, rooms[1])) != 0;
        if (*text && !study->with_option[number])
            study->with_option[number] = at;
    }
}

static void find_families(struct study *study) {
    for (uint32_t first = 0, end; first < study->setting_count; first = end) {
        struct setting *settings = study->settings;
        for (end = first + 1; end < study->setting_count &&
                              same_but_for_ranks(&settings[end], &settings[first]) &&
                              settings[end].ranks > settings[end - 1].ranks;)
            end++;
        for (uint32_t i = first; i < end; i++) {
            settings[i].family = first;
            settings[i].family_end = end;
        }
    }
}

bool study_complete(struct study *study, struct error *error) {
    if (study->setting_count > MAX_SETTINGS || study_size(study) > MAX_RUNS)
        return FAIL(error, ERROR_INPUT,
                    "the grid has %u settings and %zu runs; the most are %d and %d",
                    study->setting_count, study_size(study), MAX_SETTINGS, MAX_RUNS);
    if (!group_settings(study, error))
        return false;
    for (size_t i = 0; method_option(i); i++)
        survey_option(study, i);
    find_families(study);
    label_study(study);
    free(study->runs);
    study->runs = calloc(study_size(study) + 1, sizeof *study->runs);
    return study->runs || out_of_memory(error);
}
