/* Walks a JSON instance. json-c reads the strings. The brackets and numbers are walked here, which
 * keeps every digit, gives a fault its line and makes no object for a cell. */
#pragma once

#include "io/reading.h"

struct json_cursor {
    struct reading *reading;
    void *context;
    char *at;
    char held; /* the punctuation at `at`, where a blank has replaced it to end a number */
    struct json_tokener *tokener;
    struct names text; /* the last key, or other text that is not kept */
};

struct json_key {
    const char *key;
    bool (*read)(struct json_cursor *cursor);
    bool required, is_list; /* `read` is then for each entry */
};

#define JSON_REFUSE(cursor, ...) REFUSE_AT((cursor)->reading, (cursor)->at, __VA_ARGS__)

/** 2 if the instance says so, and otherwise 1. */
int json_format_of(const struct source *source);

/** Reads the source as one object. */
bool json_read_document(struct reading *reading, const struct json_key *members, size_t count,
                        void *context);
bool json_read_object(struct json_cursor *cursor, const struct json_key *members, size_t count);
bool json_read_list(struct json_cursor *cursor, bool (*read_entry)(struct json_cursor *cursor));

/** The number as a field that a column can take, or NULL after a failure. */
const char *json_take_number(struct json_cursor *cursor);
/** Passes a null, if one comes next. */
bool json_take_null(struct json_cursor *cursor);
bool json_take_string(struct json_cursor *cursor, struct names *into);
/** A string that lasts until the next key, or NULL after a failure. */
const char *json_take_text(struct json_cursor *cursor);
