/* Reading back what `solve --json` or --output wrote. Only "items" is required, so
 * that another program's solution can be checked too. */
#pragma once

#include "core/reading_change.h"
#include "io/json_document.h"
#include "io/read.h"

enum { RESULT_FORMAT = 1 };

struct saved_result {
    const char *path;
    json_object *document; /* owns every string taken from it */
    struct selection choice;
    uint32_t *places; /* of its items, in the document's lists */
};

static inline const char *sense_name(const struct objective *objective) {
    return objective->minimised ? "minimize" : "maximize";
}

/** Call saved_result_free either way. */
bool saved_result_load(struct saved_result *saved, const char *path, struct error *error);
void saved_result_free(struct saved_result *saved);

/** The member `key` of the document, or of its "instance"; NULL if it is absent or null. */
json_object *saved_member(const struct saved_result *saved, const char *key);
json_object *saved_instance_member(const struct saved_result *saved, const char *key);

/** Whether its "status" is this one. */
bool saved_status_is(const struct saved_result *saved, const char *status);

/** Fills in `choice`, as items of the input's model. They may not exist, or may be repeated. */
bool saved_read_choice(struct saved_result *saved, const struct input *input, struct error *error);

/** Where both have names, each item must bear the same in both. The items must exist. */
bool saved_names_agree(const struct saved_result *saved, const struct input *input,
                       struct error *error);

/** For a result that does not suit `input`: old_reading_hint, if mochila 0.1 stored it. */
const char *saved_reading_hint(const struct saved_result *saved, const struct input *input,
                               char text[OLD_READING_HINT_SIZE]);

/** True if `number` is a JSON number that is a whole multiple of 10^-places, within 63 bits. */
bool scale_json_number(json_object *number, int places, int64_t *scaled);
