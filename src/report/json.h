/* Writes JSON as it goes, so it needs no memory. Write errors are left on the stream.
 *
 * A document starts as `struct json json = {.file = file}`. Each value takes its `key`, which is
 * NULL for the document itself and inside a list. Closing the document ends the line. */
#pragma once

#include "core/portable.h"

#include <stdio.h>

struct json {
    FILE *file;
    bool tight; /* [1, 2], and not [ 1, 2 ] */
    /* The rest is the writer's own. */
    bool follows_value, breaks;
    uint32_t depth, indent;
};

void json_open_object(struct json *json, const char *key);
void json_close_object(struct json *json);
void json_open_list(struct json *json, const char *key);
void json_close_list(struct json *json);

/** Starts a new line before the next value or closing bracket. */
void json_break(struct json *json, uint32_t indent);

void json_put_null(struct json *json, const char *key);
void json_put_flag(struct json *json, const char *key, bool flag);
void json_put_count(struct json *json, const char *key, uint64_t count);
/** Exact: scaled / 10^places. */
void json_put_decimal(struct json *json, const char *key, int64_t scaled, int places);
void json_put_decimals(struct json *json, const char *key, const int64_t *list, size_t count,
                       int places);
/** With 15 digits, or null if it is not finite. */
void json_put_real(struct json *json, const char *key, double number);
/** To the microsecond. */
void json_put_seconds(struct json *json, const char *key, double seconds);
/** A number that the caller has formatted. With "", the caller then writes the value to the file.
 */
void json_put_raw(struct json *json, const char *key, const char *number);

/** NULL is null. In texts and keys alike, whatever could control a terminal is escaped, and a byte
 * that is no UTF-8 becomes '?'. */
void json_put_text(struct json *json, const char *key, const char *text);
