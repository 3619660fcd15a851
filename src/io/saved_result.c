#include "io/saved_result.h"

#include "core/arrays.h"
#include "core/decimal.h"
#include "core/sort.h"

#include <stdlib.h>
#include <string.h>

json_object *saved_member(const struct saved_result *saved, const char *key) {
    return json_object_object_get(saved->document, key);
}

json_object *saved_instance_member(const struct saved_result *saved, const char *key) {
    return json_object_object_get(saved_member(saved, "instance"), key);
}

static bool is_number(json_object *value) {
    return json_object_is_type(value, json_type_int) ||
           json_object_is_type(value, json_type_double);
}

/* json-c keeps a decimal's text, and clamps a huge integer to one that is refused here. */
bool scale_json_number(json_object *number, int places, int64_t *scaled) {
    struct decimal decimal;
    return is_number(number) && decimal_parse(json_object_get_string(number), &decimal) &&
           decimal_places(&decimal) <= places &&
           decimal_scale(&decimal, places, ROUND_NEAREST, scaled);
}

static bool read_items(struct saved_result *saved, struct error *error) {
    json_object *items = saved_member(saved, "items");
    if (!json_object_is_type(items, json_type_array))
        return FAIL(error, ERROR_INPUT, "%s: a result needs a list \"items\"", saved->path);
    size_t count = json_object_array_length(items);
    if (!NEW_ARRAY(saved->choice.items, count))
        return out_of_memory(error);
    for (size_t i = 0; i < count; i++) {
        json_object *entry = json_object_array_get_idx(items, i);
        int64_t item = json_object_get_int64(entry);
        if (!json_object_is_type(entry, json_type_int) && !scale_json_number(entry, 0, &item))
            return FAIL(error, ERROR_INPUT, "%s: entry %zu of \"items\" is not a whole number",
                        saved->path, i + 1);
        if (item < 1 || item > MAX_ITEMS)
            return FAIL(error, ERROR_RUN, "%s is wrong: there is no item %s; items count from 1",
                        saved->path, json_object_get_string(entry));
        saved->choice.items[saved->choice.count++] = (uint32_t)(item - 1);
    }
    return true;
}

static bool read_counts(struct saved_result *saved, struct error *error) {
    json_object *list = saved_member(saved, "counts");
    size_t length = saved->choice.count;
    if (!list)
        return true;
    if (!json_object_is_type(list, json_type_array) || json_object_array_length(list) != length)
        return FAIL(error, ERROR_INPUT, "%s: \"counts\" must be a list as long as \"items\"",
                    saved->path);
    int64_t *counts = saved->choice.counts = calloc(length + 1, sizeof *counts);
    if (!counts)
        return out_of_memory(error);
    for (size_t i = 0; i < length; i++)
        if (!scale_json_number(json_object_array_get_idx(list, saved->places[i]), 0, &counts[i]))
            return FAIL(error, ERROR_INPUT, "%s: entry %u of \"counts\" is not a whole number",
                        saved->path, saved->places[i] + 1);
    return true;
}

static uint64_t item_at(const void *items, uint32_t place) {
    return ((const uint32_t *)items)[place];
}

/* Other programs list their items in any order. */
static bool sort_items(struct saved_result *saved, struct error *error) {
    struct selection *selection = &saved->choice;
    uint32_t *sorted;
    if (!NEW_ARRAY(saved->places, selection->count) ||
        !order_by_key(saved->places, selection->count, item_at, selection->items) ||
        !NEW_ARRAY(sorted, selection->count))
        return out_of_memory(error);
    for (uint32_t i = 0; i < selection->count; i++)
        sorted[i] = selection->items[saved->places[i]];
    free(selection->items);
    selection->items = sorted;
    return true;
}

bool saved_result_load(struct saved_result *saved, const char *path, struct error *error) {
    *saved = (struct saved_result){.path = source_name(path)};
    if (!json_document_load(&saved->document, path, error))
        return false;
    json_object *format = saved_member(saved, "format");
    int64_t version = 0;
    if (format &&
        !(scale_json_number(format, 0, &version) && version >= 1 && version <= RESULT_FORMAT))
        return FAIL(error, ERROR_INPUT, "%s: result format %.20s is unknown; this version reads %d",
                    saved->path, json_object_to_json_string(format), RESULT_FORMAT);
    return read_items(saved, error) && sort_items(saved, error) && read_counts(saved, error);
}

void saved_result_free(struct saved_result *saved) {
    json_object_put(saved->document);
    selection_free(&saved->choice);
    free(saved->places);
}

bool saved_names_agree(const struct saved_result *saved, const struct input *input,
                       struct error *error) {
    const struct selection *selection = &saved->choice;
    json_object *names = saved_member(saved, "names");
    if (!names || input->item_names.count == 0)
        return true;
    if (!json_object_is_type(names, json_type_array) ||
        json_object_array_length(names) != selection->count)
        return FAIL(error, ERROR_RUN, "\"names\" is not a list as long as \"items\"");
    for (uint32_t i = 0; i < selection->count; i++) {
        const char *stated =
            json_object_get_string(json_object_array_get_idx(names, saved->places[i]));
        const char *actual = name_at(&input->item_names, selection->items[i]);
        if (!stated || strcmp(stated, actual) != 0)
            return FAIL(error, ERROR_RUN,
                        "item %u is \"%.40s\", not \"%.40s\"; have the rows been moved or renamed?",
                        selection->items[i] + 1, actual, stated ? stated : "");
    }
    return true;
}

const char *saved_reading_hint(const struct saved_result *saved, const struct input *input,
                               char text[OLD_READING_HINT_SIZE]) {
    const char *version = json_object_get_string(saved_member(saved, "version"));
    bool is_old = version && strncmp(version, "0.1.", strlen("0.1.")) == 0;
    return old_reading_hint(is_old ? input->model.reading_changes : 0, text);
}
