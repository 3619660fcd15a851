/* The JSON instances of docs/formats.md, and the members that both formats have. */
#pragma once

#include "io/json/cursor.h"

bool read_json_format_1(struct reading *reading);
bool read_json_format_2(struct reading *reading);

static inline bool json_read_version(struct json_cursor *cursor) {
    const char *field = json_take_number(cursor);
    return field &&
           (peek_count(field) == 1 || peek_count(field) == 2 ||
            JSON_REFUSE(cursor, "instance format %.*s is unknown; this version reads 1 and 2",
                        shown_length(field), field));
}

static inline bool json_read_comment(struct json_cursor *cursor) {
    return json_take_text(cursor) != NULL;
}

static inline bool json_read_item_name(struct json_cursor *cursor) {
    return json_take_string(cursor, &cursor->reading->input->item_names);
}

static inline bool json_read_constraint_name(struct json_cursor *cursor) {
    return json_take_string(cursor, &cursor->reading->input->row_names);
}

static inline bool json_check_length(const struct reading *reading, size_t values, size_t count,
                                     const char *list) {
    return count == values ||
           FAIL(reading->error, ERROR_INPUT, "%s: there are %zu values, but %zu %s",
                reading->source->name, values, count, list);
}
