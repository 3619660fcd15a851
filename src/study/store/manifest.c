#include "study/store/manifest.h"

#include "core/reading_change.h"
#include "io/json_document.h"
#include "io/output.h"
#include "report/json.h"
#include "study/store/fields.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { STUDY_FORMAT = 1, MOST_ENTRIES = 1 << 20 };

struct head {
    uint32_t format, repeats;
};

static const struct field head_fields[] = {
    {FIELD(head, format), FIELD_COUNT, .required = true},
    {FIELD(head, repeats), FIELD_COUNT, .required = true},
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
enum { SUBJECT_IDENTITY = 6 };
static const struct field subject_fields[] = {
    {FIELD(subject, file), FIELD_TEXT, .required = true},
    {FIELD(subject, index), .type = FIELD_COUNT},
    {FIELD(subject, items), FIELD_COUNT, .required = true},
    {FIELD(subject, constraints), .type = FIELD_COUNT},
    {FIELD(subject, places), .type = FIELD_COUNT},
    {FIELD(subject, optimum), .type = FIELD_VALUE},
    [SUBJECT_IDENTITY] = {FIELD(subject, hash), FIELD_TEXT, .required = true},
    {FIELD(subject, target), .type = FIELD_VALUE},
    {0},
};

static const struct field setting_fields[] = {
    {"instance", offsetof(struct setting, subject), FIELD_INDEX, .required = true},
    {FIELD(setting, method), FIELD_CHOICE, true, .choices = method_names},
    {FIELD(setting, backend), FIELD_CHOICE, true, .choices = backend_names},
    {FIELD(setting, ranks), FIELD_COUNT, .required = true},
    {FIELD(setting, threads), .type = FIELD_COUNT},
    {FIELD(setting, blocks), .type = FIELD_COUNT},
    {FIELD(setting, block_size), .type = FIELD_COUNT},
    {FIELD(setting, iterations), .type = FIELD_LARGE},
    {FIELD(setting, search), FIELD_CHOICE, .choices = method_names},
    {0},
};

static const struct field sitting_fields[] = {
    {FIELD(sitting, version), .type = FIELD_TEXT},
    {FIELD(sitting, command), .type = FIELD_TEXT},
    {FIELD(sitting, started), .type = FIELD_TEXT},
    {FIELD(sitting, mpi), .type = FIELD_TEXT},
    {0},
};

static const struct field node_fields[] = {
    {FIELD(node, host), .type = FIELD_TEXT},  {FIELD(node, ranks), .type = FIELD_COUNT},
    {FIELD(node, cpu), .type = FIELD_TEXT},   {FIELD(node, cores), .type = FIELD_COUNT},
    {FIELD(node, cpus), .type = FIELD_COUNT}, {FIELD(node, gpu), .type = FIELD_TEXT},
    {FIELD(node, gpus), .type = FIELD_COUNT}, {0},
};

static void put_member(struct json *json, const struct field *field, const void *record,
                       uint32_t places) {
    char room[DECIMAL_TEXT_SIZE];
    const char *text = record ? field_format(field, record, places, room) : "";
    if (field->type == FIELD_FLAG)
        json_put_flag(json, field->name, *text == '1');
    else if (field_is_number(field) && isdigit((unsigned char)*text))
        json_put_raw(json, field->name, text);
    else
        json_put_text(json, field->name, *text ? text : NULL);
}

/* Leaves the record's object open. */
static void open_record(struct json *json, const char *key, const struct field *fields,
                        const void *record, uint32_t places) {
    json_open_object(json, key);
    for (const struct field *field = fields; field->name; field++)
        put_member(json, field, record, places);
}

/* A method's option has its value here if the study has just one. */
static void put_options(struct json *json, const struct study *study) {
    struct field room[ALL_METHODS_OPTIONS + 1];
    open_record(json, "options", protocol_fields, &study->protocol, 0);
    option_fields(room);
    for (size_t i = 0; room[i].name; i++)
        put_member(json, &room[i],
                   study->swept[i] ? NULL : first_with_option(study, room[i].option), 0);
    json_close_object(json);
}

static void put_setting_entry(struct json *json, const struct setting *setting) {
    struct field room[ALL_METHODS_OPTIONS + 1];
    json_break(json, 2);
    open_record(json, NULL, setting_fields, setting, 0);
    for (const struct field *field = option_fields(room); field->name; field++)
        if (setting_option_place(setting, field->option) < METHOD_OPTIONS)
            put_member(json, field, setting, 0);
    json_close_object(json);
}

static void put_entry(struct json *json, const struct field *fields, const void *record,
                      uint32_t places) {
    json_break(json, 2);
    open_record(json, NULL, fields, record, places);
    json_close_object(json);
}

static void put_launch(struct json *json, const struct sitting *sitting) {
    json_break(json, 2);
    open_record(json, NULL, sitting_fields, sitting, 0);
    json_open_list(json, "nodes");
    for (uint32_t node = 0; node < sitting->node_count; node++)
        put_entry(json, node_fields, &sitting->nodes[node], 0);
    json_close_list(json);
    json_close_object(json);
}

static void write_manifest(FILE *file, const void *content) {
    const struct study *study = content;
    struct json json = {file, .tight = true};
    open_record(&json, NULL, head_fields, &(struct head){STUDY_FORMAT, study->repeats}, 0);
    json_break(&json, 1);
    put_options(&json, study);
    json_break(&json, 1);
    json_open_list(&json, "instances");
    for (uint32_t i = 0; i < study->subject_count; i++)
        put_entry(&json, subject_fields, &study->subjects[i], study->subjects[i].places);
    json_close_list(&json);
    json_break(&json, 1);
    json_open_list(&json, "settings");
    for (uint32_t i = 0; i < study->setting_count; i++)
        put_setting_entry(&json, &study->settings[i]);
    json_close_list(&json);
    json_break(&json, 1);
    json_open_list(&json, "launches");
    for (uint32_t i = 0; i < study->sitting_count; i++)
        put_launch(&json, &study->sittings[i]);
    json_close_list(&json);
    json_close_object(&json);
}

bool manifest_write(const char *folder, const struct study *study, struct error *error) {
    char path[PATH_MAX];
    return output_write(path_in(folder, MANIFEST_NAME, path), write_manifest, study, error);
}

static bool read_fields(json_object *object, const char *part, const struct field *fields,
                        void *record, const uint32_t *places, struct error *error) {
    if (!json_object_is_type(object, json_type_object))
        return FAIL(error, ERROR_INPUT, "%s: an object is missing", part);
    for (const struct field *field = fields; field->name; field++) {
        json_object *value = json_object_object_get(object, field->name);
        const char *text = value ? json_object_get_string(value) : "";
        if (places && *places > DECIMAL_MAX_PLACES)
            return FAIL(error, ERROR_INPUT, "%s: too many places", part);
        const char *needed = field_parse(field, text, places ? *places : 0, record);
        if (needed)
            return FAIL(error, ERROR_INPUT, "%s: \"%s\" must be %s, not \"%.40s\"", part,
                        field->name, needed, text);
    }
    return true;
}

/* Returns zeroed room for the entries of a list, or NULL. */
static void *open_list(json_object *object, const char *key, size_t entry_size, json_object **list,
                       uint32_t *count, struct error *error) {
    *list = json_object_object_get(object, key);
    size_t length =
        json_object_is_type(*list, json_type_array) ? json_object_array_length(*list) : 0;
    if (length == 0 || length > MOST_ENTRIES) {
        error_set(error, ERROR_INPUT, "\"%s\" must be a list of 1 to %d entries", key,
                  MOST_ENTRIES);
        return NULL;
    }
    void *entries = calloc(length, entry_size);
    if (entries || out_of_memory(error))
        *count = (uint32_t)length;
    return entries;
}

static bool read_sitting(json_object *object, struct sitting *sitting, struct error *error) {
    json_object *list;
    bool ok = read_fields(object, "launches", sitting_fields, sitting, NULL, error) &&
              (sitting->nodes = open_list(object, "nodes", sizeof *sitting->nodes, &list,
                                          &sitting->node_count, error)) != NULL;
    for (uint32_t i = 0; ok && i < sitting->node_count; i++)
        ok = read_fields(json_object_array_get_idx(list, i), "nodes", node_fields,
                         &sitting->nodes[i], NULL, error);
    return ok;
}

/* A setting without a search has the one for its instance's constraints, and one without a value of
 * an option has the study's. */
static bool read_setting(json_object *object, json_object *options, const struct study *study,
                         struct setting *setting, struct error *error) {
    struct field room[ALL_METHODS_OPTIONS + 1];
    if (!read_fields(object, "settings", setting_fields, setting, NULL, error))
        return false;
    if (setting->ranks == 0)
        return FAIL(error, ERROR_INPUT, "a setting has no ranks");
    if (setting->subject >= study->subject_count)
        return FAIL(error, ERROR_INPUT, "a setting names instance %u of %u", setting->subject + 1,
                    study->subject_count);
    if (method_search(setting->method))
        setting->search = setting->method;
    if (!method_search(setting->search)) {
        struct instance shape = {.constraint_count = study->subjects[setting->subject].constraints};
        struct recipe recipe;
        if (!method_recipe(setting->method, &shape, &recipe, error))
            return false;
        setting->search = recipe.search_id;
    }
    method_default_settings(method_search(setting->search), setting->options);
    return read_fields(options, "options", option_fields(room), setting, NULL, error) &&
           read_fields(object, "settings", room, setting, NULL, error);
}

static bool read_lists(json_object *document, struct study *study, struct error *error) {
    json_object *list;
    bool ok = (study->subjects = open_list(document, "instances", sizeof *study->subjects, &list,
                                           &study->subject_count, error)) != NULL;
    for (uint32_t i = 0; ok && i < study->subject_count; i++)
        ok = read_fields(json_object_array_get_idx(list, i), "instances", subject_fields,
                         &study->subjects[i], &study->subjects[i].places, error);
    ok = ok && (study->settings = open_list(document, "settings", sizeof *study->settings, &list,
                                            &study->setting_count, error)) != NULL;
    for (uint32_t i = 0; ok && i < study->setting_count; i++)
        ok = read_setting(json_object_array_get_idx(list, i),
                          json_object_object_get(document, "options"), study, &study->settings[i],
                          error);
    ok = ok && (study->sittings = open_list(document, "launches", sizeof *study->sittings, &list,
                                            &study->sitting_count, error)) != NULL;
    for (uint32_t i = 0; ok && i < study->sitting_count; i++)
        ok = read_sitting(json_object_array_get_idx(list, i), &study->sittings[i], error);
    return ok;
}

static bool read_document(json_object *document, struct study *study, struct error *error) {
    struct head head = {0};
    bool ok = read_fields(document, "not a study", head_fields, &head, NULL, error);
    if (head.format > STUDY_FORMAT || (ok && head.format == 0))
        return FAIL(error, ERROR_INPUT, "the study is of format %u, and this mochila reads %d",
                    head.format, STUDY_FORMAT);
    study->repeats = head.repeats;
    return ok &&
           ((head.repeats > 0 && head.repeats <= MAX_REPEATS) ||
            FAIL(error, ERROR_INPUT, "\"repeats\" must be from 1 to %d", MAX_REPEATS)) &&
           read_fields(json_object_object_get(document, "options"), "options", protocol_fields,
                       &study->protocol, NULL, error) &&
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
                         const void *wanted, uint32_t places, struct error *error) {
    for (const struct field *field = fields; field->name; field++) {
        char rooms[2][DECIMAL_TEXT_SIZE];
        const char *theirs = field_format(field, stored, places, rooms[0]);
        const char *ours = field_format(field, wanted, places, rooms[1]);
        if (strcmp(theirs, ours) != 0)
            return FAIL(error, ERROR_INPUT, "%s%s is %.40s, not %.40s", part, field->name,
                        *theirs ? theirs : "none", *ours ? ours : "none");
    }
    return true;
}

static bool match_subject(const struct subject *stored, const struct subject *wanted,
                          struct error *error) {
    char hint[OLD_READING_HINT_SIZE];
    if (strcmp(stored->hash, wanted->hash) != 0)
        return FAIL(error, ERROR_INPUT, "an instance's hash is %.40s, not %s%s", stored->hash,
                    wanted->hash, old_reading_hint(wanted->reading_changes, hint));
    return match_fields("an instance's ", subject_fields + SUBJECT_IDENTITY, stored, wanted,
                        stored->places, error);
}

bool manifest_match(const struct study *stored, const struct study *wanted, struct error *error) {
    struct field room[ALL_METHODS_OPTIONS + 1];
    bool ok = match_fields("its ", protocol_fields, &stored->protocol, &wanted->protocol, 0, error);
    if (ok && stored->subject_count != wanted->subject_count)
        return FAIL(error, ERROR_INPUT, "its instances number %u, not %u", stored->subject_count,
                    wanted->subject_count);
    for (uint32_t i = 0; ok && i < stored->subject_count; i++)
        ok = match_subject(&stored->subjects[i], &wanted->subjects[i], error);
    if (ok && stored->setting_count != wanted->setting_count)
        return FAIL(error, ERROR_INPUT, "its settings number %u, not %u", stored->setting_count,
                    wanted->setting_count);
    for (uint32_t i = 0; ok && i < stored->setting_count; i++)
        ok = match_fields("a setting's ", setting_fields, &stored->settings[i],
                          &wanted->settings[i], 0, error) &&
             match_fields("a setting's ", option_fields(room), &stored->settings[i],
                          &wanted->settings[i], 0, error);
    return ok;
}
