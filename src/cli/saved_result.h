/* Reading back what `solve --json` or --output wrote. Only "value" and "items" are required, so
 * that another program's solution can be checked too. */
#pragma once

#include "io/read.h"

#include <json-c/json.h>

struct saved_result {
    const char *path;
    json_object *document; /* owns every string taken from it */
    struct selection selection;
};

/** Call saved_result_free either way. */
bool saved_result_load(struct saved_result *saved, const char *path, struct error *error);
void saved_result_free(struct saved_result *saved);

/** The member `key` of the document, or of its "instance"; NULL if it is absent or null. */
json_object *saved_member(const struct saved_result *saved, const char *key);
json_object *saved_instance_member(const struct saved_result *saved, const char *key);

/** Fills the options that the user left out with those of the run that saved the result. */
void saved_result_default(const struct saved_result *saved, struct input_options *options);

/** True if `number` is a JSON number that is a whole multiple of 10^-places, within 63 bits. */
bool scale_json_number(json_object *number, int places, int64_t *scaled);
