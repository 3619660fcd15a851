/* The stream stays locked while a document is open, which makes each byte cheap. */
#include "report/json.h"

#include "core/decimal.h"
#include "core/text.h"

#include <math.h>

static void write_bytes(FILE *file, const char *text) {
    for (; *text; text++)
        putc_unlocked(*text, file);
}

static void write_quoted(FILE *file, const char *text) {
    putc_unlocked('"', file);
    for (size_t length; *text; text += max_u64(length, 1)) {
        uint32_t code;
        length = text_decode(text, &code);
        if (length == 0)
            putc_unlocked('?', file);
        else if (code == '\n' || code == '"' || code == '\\')
            write_bytes(file, code == '\n' ? "\\n" : code == '"' ? "\\\"" : "\\\\");
        else if (!text_printable_length(text))
            fprintf(file, "\\u%04x", code);
        else
            for (size_t i = 0; i < length; i++)
                putc_unlocked(text[i], file);
    }
    putc_unlocked('"', file);
}

static void write_gap(struct json *json, bool spaced) {
    if (json->breaks)
        fprintf(json->file, "\n%*s", (int)json->indent, "");
    else if (spaced)
        putc_unlocked(' ', json->file);
    json->breaks = false;
}

void json_put_raw(struct json *json, const char *key, const char *number) {
    if (json->follows_value)
        putc_unlocked(',', json->file);
    write_gap(json, json->follows_value || (json->depth > 0 && !json->tight));
    if (key) {
        write_quoted(json->file, key);
        write_bytes(json->file, ": ");
    }
    write_bytes(json->file, number);
    json->follows_value = true;
}

static void open_bracket(struct json *json, const char *key, const char *bracket) {
    if (json->depth == 0)
        flockfile(json->file);
    json_put_raw(json, key, bracket);
    json->depth++;
    json->follows_value = false;
}

static void close_bracket(struct json *json, char bracket) {
    write_gap(json, !json->tight);
    putc_unlocked(bracket, json->file);
    json->follows_value = --json->depth > 0;
    if (json->depth == 0) {
        putc_unlocked('\n', json->file);
        funlockfile(json->file);
    }
}

void json_open_object(struct json *json, const char *key) {
    open_bracket(json, key, "{");
}

void json_close_object(struct json *json) {
    close_bracket(json, '}');
}

void json_open_list(struct json *json, const char *key) {
    open_bracket(json, key, "[");
}

void json_close_list(struct json *json) {
    close_bracket(json, ']');
}

void json_break(struct json *json, uint32_t indent) {
    json->breaks = true;
    json->indent = indent;
}

void json_put_null(struct json *json, const char *key) {
    json_put_raw(json, key, "null");
}

void json_put_flag(struct json *json, const char *key, bool flag) {
    json_put_raw(json, key, flag ? "true" : "false");
}

void json_put_count(struct json *json, const char *key, uint64_t count) {
    char text[sizeof "18446744073709551615"], *start = text + sizeof text - 1;
    *start = '\0';
    do
        *--start = (char)('0' + count % 10);
    while ((count /= 10) > 0);
    json_put_raw(json, key, start);
}

void json_put_decimal(struct json *json, const char *key, int64_t scaled, int places) {
    char text[DECIMAL_TEXT_SIZE];
    json_put_raw(json, key, decimal_format(scaled, places, text));
}

void json_put_decimals(struct json *json, const char *key, const int64_t *list, size_t count,
                       int places) {
    json_open_list(json, key);
    for (size_t i = 0; i < count; i++)
        json_put_decimal(json, NULL, list[i], places);
    json_close_list(json);
}

void json_put_real(struct json *json, const char *key, double number) {
    char text[32];
    snprintf(text, sizeof text, number == 0 ? "%.1f" : "%.15g", number);
    json_put_raw(json, key, isfinite(number) ? text : "null");
}

void json_put_seconds(struct json *json, const char *key, double seconds) {
    json_put_real(json, key, round(seconds * 1e6) / 1e6);
}

void json_put_text(struct json *json, const char *key, const char *text) {
    json_put_raw(json, key, text ? "" : "null");
    if (text)
        write_quoted(json->file, text);
}
