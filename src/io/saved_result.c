#include "io/saved_result.h"

#include "core/arrays.h"
#include "core/decimal.h"
#include "core/sort.h"

#include <inttypes.h>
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

/* Of an optional list that is parallel to "items". */
static bool find_list(const struct saved_result *saved, const char *key, json_object **list,
                      struct error *error) {
    *list = saved_member(saved, key);
    return !*list ||
           (json_object_is_type(*list, json_type_array) &&
            json_object_array_length(*list) == saved->choice.count) ||
           FAIL(error, ERROR_INPUT, "%s: \"%s\" must be a list as long as \"items\"", saved->path,
                key);
}

static bool read_whole(const struct saved_result *saved, const char *key, size_t place,
                       int64_t *number, struct error *error) {
    return scale_json_number(json_object_array_get_idx(saved_member(saved, key), place), 0,
                             number) ||
           FAIL(error, ERROR_INPUT, "%s: entry %zu of \"%s\" is not a whole number", saved->path,
                place + 1, key);
}

static bool read_knapsacks(struct saved_result *saved, const struct input *input,
                           struct error *error) {
    uint32_t knapsacks = knapsack_count(input), *items = saved->choice.items;
    json_object *list;
    if (!find_list(saved, "knapsacks", &list, error))
        return false;
    if (!list && knapsacks > 1 && saved->choice.count > 0)
        return FAIL(error, ERROR_INPUT,
                    "%s: with several knapsacks, a result needs a list \"knapsacks\"", saved->path);
    for (uint32_t i = 0; list && i < saved->choice.count; i++) {
        int64_t knapsack;
        if (!read_whole(saved, "knapsacks", i, &knapsack, error))
            return false;
        if (knapsack < 1 || knapsack > knapsacks)
            return FAIL(error, ERROR_RUN,
                        "%s is wrong: there is no knapsack %" PRId64 ": the instance has %u",
                        saved->path, knapsack, knapsacks);
        if (items[i] >= input->model.items / knapsacks)
            return FAIL(error, ERROR_RUN, "%s is wrong: there is no item %u: the instance has %u",
                        saved->path, items[i] + 1, input->model.items / knapsacks);
        items[i] = items[i] * knapsacks + (uint32_t)(knapsack - 1);
    }
    return true;
}

static bool read_counts(struct saved_result *saved, struct error *error) {
    struct selection *choice = &saved->choice;
    json_object *list;
    bool ok = find_list(saved, "counts", &list, error) &&
              (!list || NEW_ARRAY(choice->counts, choice->count) || out_of_memory(error));
    for (uint32_t i = 0; ok && list && i < choice->count; i++)
        ok = read_whole(saved, "counts", saved->places[i], &choice->counts[i], error);
    return ok;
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
    return true;
}

bool saved_status_is(const struct saved_result *saved, const char *status) {
    const char *stated = json_object_get_string(saved_member(saved, "status"));
    return stated && strcmp(stated, status) == 0;
}

bool saved_read_choice(struct saved_result *saved, const struct input *input, struct error *error) {
    return read_items(saved, error) && read_knapsacks(saved, input, error) &&
           sort_items(saved, error) && read_counts(saved, error);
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
        uint32_t item = selection->items[i] / knapsack_count(input);
        const char *actual = name_at(&input->item_names, item);
        if (!stated || strcmp(stated, actual) != 0)
            return FAIL(error, ERROR_RUN,
                        "item %u is \"%.40s\", not \"%.40s\"; have the rows been moved or renamed?",
                        item + 1, actual, stated ? stated : "");
    }
    return true;
}

const char *saved_reading_hint(const struct saved_result *saved, const struct input *input,
                               char text[OLD_READING_HINT_SIZE]) {
    const char *version = json_object_get_string(saved_member(saved, "version"));
    bool is_old = version && strncmp(version, "0.1.", strlen("0.1.")) == 0;
    return old_reading_hint(is_old ? input->model.reading_changes : 0, text);
}
