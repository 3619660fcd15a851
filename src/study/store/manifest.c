#include "study/store/manifest.h"

#include "core/reading_change.h"
#include "io/json_document.h"
#include "io/output.h"
#include "report/parts.h"
#include "study/complete.h"
#include "study/store/fields.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ENTRIES = 1 << 20 };

static const struct field head_fields[] = {
    {FIELD(study, format), FIELD_COUNT, .required = true},
    {FIELD(study, repeats), FIELD_COUNT, .required = true},
    {0},
};

static const struct field protocol_fields[] = {
    {FIELD(protocol, preset), FIELD_CHOICE, .choices = preset_names},
    {FIELD(protocol, seed), FIELD_LARGE, .required = true},
    {FIELD(protocol, iterations), .type = FIELD_LARGE},
    {FIELD(protocol, time_limit), .type = FIELD_REAL},
    {FIELD(protocol, memory_limit), .type = FIELD_LARGE},
    {FIELD(protocol, range_size), .type = FIELD_LARGE},
    {FIELD(protocol, weak), .type = FIELD_FLAG},
    {FIELD(protocol, schedule), FIELD_CHOICE, .choices = schedule_names},
    {FIELD(protocol, placement), FIELD_CHOICE, .choices = placement_names},
    {0},
};

/* `places` comes before the values that need it. From `hash` on they identify the study. */
enum { INSTANCE_IDENTITY = 8 };
static const struct field instance_fields[] = {
    {FIELD(study_instance, file), FIELD_TEXT, .required = true},
    {FIELD(study_instance, index), .type = FIELD_COUNT},
    {FIELD(study_instance, items), FIELD_COUNT, .required = true},
    {FIELD(study_instance, constraints), .type = FIELD_COUNT},
    {FIELD(study_instance, places), .type = FIELD_COUNT},
    {FIELD(study_instance, minimised), .type = FIELD_FLAG},
    {FIELD(study_instance, general), .type = FIELD_FLAG},
    {FIELD(study_instance, optimum), .type = FIELD_VALUE},
    [INSTANCE_IDENTITY] = {FIELD(study_instance, hash), FIELD_NAME, .required = true},
    {FIELD(study_instance, target), .type = FIELD_VALUE},
    {0},
};

static const struct field launch_fields[] = {
    {FIELD(study_launch, version), .type = FIELD_NAME},
    {FIELD(study_launch, command), .type = FIELD_TEXT},
    {FIELD(study_launch, started), .type = FIELD_NAME},
    {FIELD(study_launch, mpi), .type = FIELD_NAME},
    {0},
};

static const struct field node_fields[] = {
    {FIELD(node, host), .type = FIELD_NAME},  {FIELD(node, ranks), .type = FIELD_COUNT},
    {FIELD(node, cpu), .type = FIELD_NAME},   {FIELD(node, cores), .type = FIELD_COUNT},
    {FIELD(node, cpus), .type = FIELD_COUNT}, {FIELD(node, gpu), .type = FIELD_NAME},
    {FIELD(node, gpus), .type = FIELD_COUNT}, {0},
};

/* Only an instance has values, which are scaled by its places. */
static uint32_t places_of(const struct field *field, const void *record) {
    return field->type == FIELD_VALUE ? ((const struct study_instance *)record)->places : 0;
}

static void put_member(struct json *json, const struct field *field, const void *record) {
    char room[DECIMAL_TEXT_SIZE];
    const char *text = record ? field_format(field, record, places_of(field, record), room) : "";
    if (field->type == FIELD_FLAG)
        json_put_flag(json, field->name, *text == '1');
    else if (field_is_number(field) && isdigit((unsigned char)text[*text == '-']))
        json_put_raw(json, field->name, text);
    else
        json_put_text(json, field->name, *text ? text : NULL);
}

/* Leaves the record's object open. */
static void open_record(struct json *json, const char *key, const struct field *fields,
                        const void *record) {
    json_open_object(json, key);
    for (const struct field *field = fields; field->name; field++)
        put_member(json, field, record);
}

static void put_list(struct json *json, const char *key, const struct field *fields,
                     const void *records, uint32_t count, size_t size) {
    json_break(json, 1);
    json_open_list(json, key);
    for (uint32_t i = 0; i < count; i++) {
        json_break(json, 2);
        open_record(json, NULL, fields, (const char *)records + i * size);
        json_close_object(json);
    }
    json_close_list(json);
}

static void write_manifest(FILE *file, const void *content) {
    const struct study *study = content;
    struct field room[SETTING_FIELD_ROOM];
    const struct field *options = setting_fields(room) + FIRST_OPTION_FIELD;
    struct json json = {file, .tight = true};
    open_record(&json, NULL, head_fields, study);
    json_break(&json, 1);
    open_record(&json, "options", protocol_fields, &study->protocol);
    for (size_t i = 0; options[i].name; i++) /* with a value if the study has just one */
        put_member(&json, &options[i], study->swept[i] ? NULL : study->with_option[i]);
    json_close_object(&json);
    json_break(&json, 1);
    put_options(&json, "reading", study->reading);
    put_list(&json, "instances", instance_fields, study->instances, study->instance_count,
             sizeof *study->instances);
    put_list(&json, "settings", room, study->settings, study->setting_count,
             sizeof *study->settings);
    json_break(&json, 1);
    json_open_list(&json, "launches");
    for (uint32_t i = 0; i < study->launch_count; i++) {
        const struct study_launch *launch = &study->launches[i];
        json_break(&json, 2);
        open_record(&json, NULL, launch_fields, launch);
        put_list(&json, "nodes", node_fields, launch->nodes, launch->node_count,
                 sizeof *launch->nodes);
        json_close_object(&json);
    }
    json_close_list(&json);
    json_close_object(&json);
}

bool manifest_write(const char *folder, const struct study *study, struct error *error) {
    char path[PATH_MAX];
    return output_write(path_in(folder, MANIFEST_NAME, path), write_manifest, study, error);
}

static bool read_fields(json_object *object, const char *part, const struct field *fields,
                        void *record, struct error *error) {
    if (!json_object_is_type(object, json_type_object))
        return FAIL(error, ERROR_INPUT, "%s: an object is missing", part);
    for (const struct field *field = fields; field->name; field++) {
        json_object *value = json_object_object_get(object, field->name);
        const char *text = value ? json_object_get_string(value) : "";
        if (places_of(field, record) > DECIMAL_MAX_PLACES)
            return FAIL(error, ERROR_INPUT, "%s: too many places", part);
        const char *needed = field_parse(field, text, places_of(field, record), record);
        if (needed)
            return FAIL(error, ERROR_INPUT, "%s: \"%s\" must be %s, not \"%.40s\"", part,
                        field->name, needed, text);
    }
    return true;
}

/* `*records` gets the entries, for the caller to free also after a failure. */
static bool read_list(json_object *object, const char *key, const struct field *fields,
                      void **records, uint32_t *count, size_t size, struct error *error) {
    json_object *list = json_object_object_get(object, key);
    size_t length = json_object_is_type(list, json_type_array) ? json_object_array_length(list) : 0;
    if (length == 0 || length > MOST_ENTRIES)
        return FAIL(error, ERROR_INPUT, "\"%s\" must be a list of 1 to %d entries", key,
                    MOST_ENTRIES);
    bool ok = (*records = calloc(length, size)) != NULL || out_of_memory(error);
    for (*count = 0; ok && *count < length; ++*count)
        ok = read_fields(json_object_array_get_idx(list, *count), key, fields,
                         (char *)*records + *count * size, error);
    return ok;
}

#define READ_LIST(object, key, fields, array, count, error) \
    read_list(object, key, fields, (void **)&(array), &(count), sizeof *(array), error)

static json_object *entry_of(json_object *object, const char *key, size_t index) {
    return json_object_array_get_idx(json_object_object_get(object, key), index);
}

/* A method such as auto picks a search for each instance. Where the manifest does not say which,
 * it goes by the number of constraints. */
static bool find_search(const struct study *study, struct setting *setting, struct error *error) {
    if (setting->instance >= study->instance_count)
        return FAIL(error, ERROR_INPUT, "a setting names instance %u of %u", setting->instance + 1,
                    study->instance_count);
    if (method_search(setting->method))
        setting->search = setting->method;
    else if (!method_search(setting->search))
        setting->search =
            method_id(study->instances[setting->instance].constraints == 1 ? "classic" : "tabu");
    method_default_settings(method_search(setting->search), setting->options);
    return true;
}

static bool read_lists(json_object *document, struct study *study, struct error *error) {
    struct field room[SETTING_FIELD_ROOM];
    const struct field *options = setting_fields(room) + FIRST_OPTION_FIELD;
    bool ok =
        READ_LIST(document, "instances", instance_fields, study->instances, study->instance_count,
                  error) &&
        READ_LIST(document, "settings", room, study->settings, study->setting_count, error) &&
        READ_LIST(document, "launches", launch_fields, study->launches, study->launch_count, error);
    /* The search tells which options a setting has. One that it leaves out has the study's value.
     */
    for (uint32_t i = 0; ok && i < study->setting_count; i++) {
        struct setting *setting = &study->settings[i];
        ok = (setting->ranks > 0 || FAIL(error, ERROR_INPUT, "a setting has no ranks")) &&
             find_search(study, setting, error) &&
             read_fields(json_object_object_get(document, "options"), "options", options, setting,
                         error) &&
             read_fields(entry_of(document, "settings", i), "settings", options, setting, error);
    }
    for (uint32_t i = 0; ok && i < study->launch_count; i++)
        ok = READ_LIST(entry_of(document, "launches", i), "nodes", node_fields,
                       study->launches[i].nodes, study->launches[i].node_count, error);
    return ok;
}

static bool read_document(json_object *document, struct study *study, struct error *error) {
    bool ok = read_fields(document, "not a study", head_fields, study, error);
    if (study->format > STUDY_FORMAT || (ok && study->format == 0))
        return FAIL(error, ERROR_INPUT, "the study is of format %u, and this mochila reads %d",
                    study->format, STUDY_FORMAT);
    return ok &&
           ((study->repeats > 0 && study->repeats <= MAX_REPEATS) ||
            FAIL(error, ERROR_INPUT, "\"repeats\" must be from 1 to %d", MAX_REPEATS)) &&
           read_fields(json_object_object_get(document, "options"), "options", protocol_fields,
                       &study->protocol, error) &&
           read_lists(document, study, error) && study_complete(study, error);
}

bool manifest_read(const char *folder, struct study *study, struct error *error) {
    char path[PATH_MAX];
    json_object *document;
    struct error fault;
    bool ok = json_document_load(&document, path_in(folder, MANIFEST_NAME, path), error);
    if (ok && !read_document(document, study, &fault))
        ok = FAIL(error, fault.kind, "%s: %s", path, fault.message);
    json_object_put(document);
    return ok;
}

static bool match_fields(const char *part, const struct field *fields, const void *stored,
                         const void *wanted, struct error *error) {
    for (const struct field *field = fields; field->name; field++) {
        char rooms[2][DECIMAL_TEXT_SIZE];
        const char *theirs = field_format(field, stored, places_of(field, stored), rooms[0]);
        const char *ours = field_format(field, wanted, places_of(field, wanted), rooms[1]);
        if (strcmp(theirs, ours) != 0)
            return FAIL(error, ERROR_INPUT, "%s%s is %.40s, not %.40s", part, field->name,
                        *theirs ? theirs : "none", *ours ? ours : "none");
    }
    return true;
}

static bool match_instance(const struct study_instance *stored, const struct study_instance *wanted,
                           struct error *error) {
    char hint[OLD_READING_HINT_SIZE];
    if (strcmp(stored->hash, wanted->hash) != 0)
        return FAIL(error, ERROR_INPUT, "an instance's hash is %.40s, not %s%s", stored->hash,
                    wanted->hash, old_reading_hint(wanted->data.reading_changes, hint));
    return match_fields("an instance's ", instance_fields + INSTANCE_IDENTITY, stored, wanted,
                        error);
}

bool manifest_match(const struct study *stored, const struct study *wanted, struct error *error) {
    struct field room[SETTING_FIELD_ROOM];
    bool ok = match_fields("its ", protocol_fields, &stored->protocol, &wanted->protocol, error);
    if (ok && stored->instance_count != wanted->instance_count)
        return FAIL(error, ERROR_INPUT, "its instances number %u, not %u", stored->instance_count,
                    wanted->instance_count);
    for (uint32_t i = 0; ok && i < stored->instance_count; i++)
        ok = match_instance(&stored->instances[i], &wanted->instances[i], error);
    if (ok && stored->setting_count != wanted->setting_count)
        return FAIL(error, ERROR_INPUT, "its settings number %u, not %u", stored->setting_count,
                    wanted->setting_count);
    for (uint32_t i = 0; ok && i < stored->setting_count; i++)
        ok = match_fields("a setting's ", setting_fields(room), &stored->settings[i],
                          &wanted->settings[i], error);
    return ok;
}
