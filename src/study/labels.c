#include "study/labels.h"

#include "core/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_NAME = 56 };

void label_add(char label[LABEL_SIZE], const char *format, ...) {
    char part[LABEL_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(part, sizeof part, format, arguments);
    va_end(arguments);
    size_t length = strlen(label);
    if (*part &&
        snprintf(label + length, LABEL_SIZE - length, "%s%s", length ? ", " : "", part) > 0)
        text_make_printable(label);
}

/* Folders are shown only to tell files of one name apart. A long name keeps its end. */
static void label_instance(const struct study *study, struct study_instance *instance) {
    const char *name = basename(instance->file);
    bool has_namesake = false, has_sibling = instance->index > 1;
    for (const struct study_instance *other = study->instances;
         other < study->instances + study->instance_count; other++) {
        if (other != instance && strcmp(basename(other->file), name) == 0)
            *(strcmp(other->file, instance->file) == 0 ? &has_sibling : &has_namesake) = true;
    }
    name = has_namesake ? instance->file : name;
    const char *shown = name + (strlen(name) > LONGEST_NAME ? strlen(name) - LONGEST_NAME : 0);
    while (shown > name && (*shown & 0xc0) == 0x80)
        shown++;
    char number[16] = "";
    if (has_sibling)
        snprintf(number, sizeof number, " #%u", instance->index);
    *instance->label = '\0';
    label_add(instance->label, "%s%s%s", shown > name ? "..." : "", shown, number);
}

struct variety {
    bool methods, ranks, threads;
};

static struct variety variety_around(const struct study *study, const struct setting *setting) {
    const struct study_instance *instance = &study->instances[setting->instance];
    const struct setting *first = &study->settings[instance->first_setting];
    struct variety variety = {0};
    for (const struct setting *other = first; other < first + instance->setting_count; other++) {
        variety.methods |= other->method != first->method;
        variety.ranks |= other->ranks > 1;
        variety.threads |= other->threads > 1;
    }
    return variety;
}

static void add_threads(const struct setting *setting, char label[LABEL_SIZE]) {
    if (takes_threads(setting))
        label_add(label, "%u thread%s", setting->threads, plural(setting->threads));
}

void label_family(const struct study *study, const struct setting *setting, bool with_threads,
                  char label[LABEL_SIZE]) {
    struct variety variety = variety_around(study, setting);
    *label = '\0';
    if (variety.methods)
        label_add(label, "%s", method_names[setting->method]);
    const struct option_spec *option;
    for (size_t number = 0; (option = method_option(number)) != NULL; number++) {
        char room[DECIMAL_TEXT_SIZE];
        const char *value = setting_option_text(setting, option, room);
        if (*value && study->swept[number])
            label_add(label, "%s %s", option->name, value);
    }
    const char *backend = backend_names[setting->backend];
    if (setting->blocks && setting->block_size)
        label_add(label, "%s %ux%u", backend, setting->blocks, setting->block_size);
    else if (setting->blocks)
        label_add(label, "%s, %u block%s", backend, setting->blocks, plural(setting->blocks));
    else if (setting->block_size)
        label_add(label, "%s, blocks of %u", backend, setting->block_size);
    else if (setting->backend != BACKEND_THREADS)
        label_add(label, "%s", backend);
    if (with_threads && variety.threads)
        add_threads(setting, label);
}

static void label_setting(const struct study *study, struct setting *setting) {
    struct variety variety = variety_around(study, setting);
    label_family(study, setting, false, setting->label);
    if (variety.ranks)
        label_add(setting->label, "%u rank%s", setting->ranks, plural(setting->ranks));
    if (variety.threads || !variety.ranks)
        add_threads(setting, setting->label);
}

void label_study(struct study *study) {
    for (uint32_t i = 0; i < study->instance_count; i++)
        label_instance(study, &study->instances[i]);
    for (uint32_t i = 0; i < study->setting_count; i++) {
        struct setting *setting = &study->settings[i];
        label_setting(study, setting);
        for (setting->namesake = 0;
             strcmp(study->settings[setting->namesake].label, setting->label) != 0;)
            setting->namesake++;
    }
}
