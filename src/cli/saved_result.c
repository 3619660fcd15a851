#include "cli/saved_result.h"

#include "cli/report.h"
#include "core/decimal.h"

#include <limits.h>
#include <stdlib.h>

static json_object *member(json_object *object, const char *key) {
    json_object *value = NULL;
    return json_object_object_get_ex(object, key, &value) ? value : NULL;
}

json_object *saved_member(const struct saved_result *saved, const char *key) {
    return member(saved->document, key);
}

json_object *saved_instance_member(const struct saved_result *saved, const char *key) {
    return member(saved_member(saved, "instance"), key);
}

static bool is_number(json_object *value) {
    return json_object_is_type(value, json_type_int) ||
           json_object_is_type(value, json_type_double);
}

/* json-c keeps a decimal's text. An integer that it has saturated is past 63 bits and so refused.
 */
bool scale_json_number(json_object *number, int places, int64_t *scaled) {
    struct decimal decimal;
    return is_number(number) && decimal_parse(json_object_get_string(number), &decimal) &&
           decimal_places(&decimal) <= places &&
           decimal_scale(&decimal, places, ROUND_NEAREST, scaled);
}

static bool parse_document(struct saved_result *saved, const struct source *source,
                           struct error *error) {
    if (source->size >= INT_MAX)
        return FAIL(error, ERROR_INPUT, "%s: a result of 2 GB or more cannot be read",
                    source->name);
    json_tokener *tokener = json_tokener_new();
    if (!tokener)
        return out_of_memory(error);
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
    saved->document = json_tokener_parse_ex(tokener, source->text, (int)source->size + 1);
    enum json_tokener_error status = json_tokener_get_error(tokener);
    const char *end = source->text + min_u64(json_tokener_get_parse_end(tokener), source->size);
    json_tokener_free(tokener);
    return status == json_tokener_success ||
           FAIL_AT(source, end, error, "not a JSON result: %s", json_tokener_error_desc(status));
}

static bool read_items(struct saved_result *saved, struct error *error) {
    json_object *items = saved_member(saved, "items");
    if (!json_object_is_type(items, json_type_array) || !is_number(saved_member(saved, "value")))
        return FAIL(error, ERROR_INPUT,
                    "%s: a result needs a number \"value\" and a list \"items\"", saved->path);
    size_t count = json_object_array_length(items);
    saved->selection.items = malloc((count + 1) * sizeof *saved->selection.items);
    if (!saved->selection.items)
        return out_of_memory(error);
    for (size_t i = 0; i < count; i++) {
        json_object *entry = json_object_array_get_idx(items, i);
        if (!json_object_is_type(entry, json_type_int))
            return FAIL(error, ERROR_INPUT, "%s: entry %zu of \"items\" is not a whole number",
                        saved->path, i + 1);
        int64_t item = json_object_get_int64(entry);
        if (item < 1 || item > MAX_ITEMS)
            return FAIL(error, ERROR_RUN, "%s is wrong: there is no item %s; items count from 1",
                        saved->path, json_object_get_string(entry));
        saved->selection.items[saved->selection.count++] = (uint32_t)(item - 1);
    }
    return true;
}

bool saved_result_load(struct saved_result *saved, const char *path, struct error *error) {
    struct source source;
    *saved = (struct saved_result){0};
    if (!source_load(&source, path, error))
        return false;
    saved->path = source.name;
    bool ok = parse_document(saved, &source, error);
    source_free(&source);
    json_object *format = saved_member(saved, "format");
    int64_t version = 0;
    if (ok && format &&
        !(scale_json_number(format, 0, &version) && version >= 1 && version <= RESULT_FORMAT))
        return FAIL(error, ERROR_INPUT, "%s: result format %.20s is unknown; this version reads %d",
                    saved->path, json_object_get_string(format), RESULT_FORMAT);
    return ok && read_items(saved, error);
}

void saved_result_free(struct saved_result *saved) {
    json_object_put(saved->document);
    selection_free(&saved->selection);
}

void saved_result_default(const struct saved_result *saved, struct input_options *options) {
    json_object *used = saved_instance_member(saved, "options");
    int64_t number;
    if (!options->format)
        options->format = json_object_get_string(saved_instance_member(saved, "format"));
    if (!options->index && scale_json_number(saved_instance_member(saved, "index"), 0, &number) &&
        number > 0 && number <= UINT32_MAX)
        options->index = (uint32_t)number;
    if (!options->capacity)
        options->capacity = json_object_get_string(member(used, "capacity"));
    if (options->decimals == AUTOMATIC_DECIMALS &&
        scale_json_number(member(used, "decimals"), 0, &number) && number >= 0 &&
        number <= DECIMAL_MAX_PLACES)
        options->decimals = (int)number;
}
