/* Building JSON with json-c. Running out of memory here ends the program with a message, as a
 * document with a piece missing must never be printed. */
#pragma once

#include "core/input.h"

#include <json-c/json.h>
#include <stdio.h>

json_object *new_object(void);
json_object *new_array(void);
json_object *new_count(uint64_t count);
json_object *new_real(double number);
/** To the microsecond. */
json_object *new_seconds(double seconds);
/** The "seconds" of a result. */
json_object *new_phase_times(double read, double prepare, double search, double total);
/** Exact: scaled / 10^places. */
json_object *new_decimal(int64_t scaled, int places);
/** Always valid UTF-8, with '?' for control characters. */
json_object *new_text(const char *text);
/** The same, but with those escaped. */
json_object *new_name(const char *text);

/* These borrow what they are given, and make no object for each item. Numbers count from 1. */
json_object *new_item_list(const struct selection *selection);
json_object *new_count_list(const struct choice *choice);
json_object *new_name_list(const struct names *names, const struct selection *selection);

/** These take over `value`, where NULL is JSON's null, and return it. */
json_object *put(json_object *object, const char *key, json_object *value);
json_object *append(json_object *array, json_object *value);

/** Prints the document on one line, and frees it. */
void print_json(FILE *file, json_object *document);
