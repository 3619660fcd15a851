#include "io/json/cursor.h"

#include "core/decimal.h"
#include "core/text.h"

#include <json-c/json.h>
#include <limits.h>
#include <string.h>

static bool is_json_blank(char c) {
    return c == ' ' || c == '\n' || c == '\t' || c == '\r';
}

/* The key may come last, as where a program sorts them. No text has these quotes and that colon. */
int json_format_of(const struct source *source) {
    static const char key[] = "\"format\"";
    for (const char *at = source->text; (at = strstr(at, key));) {
        at = next_field(at + strlen(key));
        struct decimal number;
        if (*at == ':' && decimal_scan(next_field(at + 1), &number))
            return number.digits == 2 && number.exponent == 0 ? 2 : 1;
    }
    return 1;
}

static char peek(struct json_cursor *cursor) {
    if (cursor->held)
        return cursor->held;
    while (is_json_blank(*cursor->at))
        cursor->at++;
    return *cursor->at;
}

static bool accept(struct json_cursor *cursor, char wanted) {
    if (peek(cursor) != wanted)
        return false;
    cursor->at++;
    cursor->held = '\0';
    return true;
}

static bool refuse_other(struct json_cursor *cursor, const char *wanted) {
    char found = peek(cursor);
    if (!found)
        return JSON_REFUSE(cursor, "the file ends where %s is expected", wanted);
    return JSON_REFUSE(cursor, "expected %s, but found %c%.*s", wanted, found,
                       (int)min_u64(strcspn(cursor->at + 1, "\r\n"), 20), cursor->at + 1);
}

const char *json_take_number(struct json_cursor *cursor) {
    struct decimal number;
    const char *field = peek(cursor) && !cursor->held ? cursor->at : "";
    const char *end = decimal_scan(field, &number);
    if (!end || !strchr(" \t\r\n,]}", *end)) {
        refuse_other(cursor, "a number");
        return NULL;
    }
    cursor->at += end - field;
    if (!ends_field(end)) {
        cursor->held = *end;
        *cursor->at = ' ';
    }
    return field;
}

bool json_take_string(struct json_cursor *cursor, struct names *into) {
    if (peek(cursor) != '"')
        return refuse_other(cursor, "a text in double quotes");
    /* json-c gets the string alone, or it would go on into what it takes for comments. */
    size_t length = 1;
    while (cursor->at[length] && cursor->at[length] != '"')
        length += cursor->at[length] == '\\' && cursor->at[length + 1] ? 2 : 1;
    if (!cursor->at[length++] || length > INT_MAX)
        return JSON_REFUSE(cursor, "a text has no closing quote");
    if (!memchr(cursor->at, '\\', length)) { /* and so it stands for itself */
        cursor->at += length;
        return names_add(into, cursor->at - length + 1, length - 2, cursor->reading->error);
    }
    json_tokener_reset(cursor->tokener);
    json_object *text = json_tokener_parse_ex(cursor->tokener, cursor->at, (int)length);
    if (!text)
        return JSON_REFUSE(cursor, "a text is broken: %s",
                           json_tokener_error_desc(json_tokener_get_error(cursor->tokener)));
    cursor->at += length;
    bool ok = names_add(into, json_object_get_string(text),
                        (size_t)json_object_get_string_len(text), cursor->reading->error);
    json_object_put(text);
    return ok;
}

bool json_read_list(struct json_cursor *cursor, bool (*read_entry)(struct json_cursor *cursor)) {
    if (!accept(cursor, '['))
        return refuse_other(cursor, "a list");
    if (accept(cursor, ']'))
        return true;
    do {
        if (!read_entry(cursor) || !source_goes_on(cursor->reading->source, cursor->reading->error))
            return false;
    } while (accept(cursor, ','));
    return accept(cursor, ']') || refuse_other(cursor, "a comma or ]");
}

/* A key that we do not know may be a misspelt "quantities", so it is never passed over. */
static bool refuse_key(struct json_cursor *cursor, const char *key, const struct json_key *members,
                       size_t count) {
    char known[128] = "";
    for (size_t i = 0; i < count; i++)
        text_append(known, sizeof known, "%s%s", i ? ", " : "", members[i].key);
    return JSON_REFUSE(cursor, "the key \"%.40s\" is not one of those that format %d has here: %s",
                       key, json_format_of(cursor->reading->source), known);
}

static bool read_member(struct json_cursor *cursor, const struct json_key *members, size_t count,
                        unsigned *seen) {
    const char *key = json_take_text(cursor);
    if (!key)
        return false;
    size_t index = 0;
    while (index < count && strcmp(members[index].key, key) != 0)
        index++;
    if (index == count)
        return refuse_key(cursor, key, members, count);
    if (*seen >> index & 1)
        return JSON_REFUSE(cursor, "the key \"%.40s\" is repeated", key);
    *seen |= 1U << index;
    return (accept(cursor, ':') || refuse_other(cursor, "a colon")) &&
           (members[index].is_list ? json_read_list(cursor, members[index].read)
                                   : members[index].read(cursor));
}

bool json_read_object(struct json_cursor *cursor, const struct json_key *members, size_t count) {
    unsigned seen = 0;
    if (!accept(cursor, '{'))
        return refuse_other(cursor, "an object of lists, as mochila convert --to json writes");
    if (peek(cursor) != '}') {
        do {
            if (!read_member(cursor, members, count, &seen))
                return false;
        } while (accept(cursor, ','));
    }
    if (peek(cursor) != '}')
        return refuse_other(cursor, "a comma or }");
    for (size_t i = 0; i < count; i++)
        if (members[i].required && !(seen >> i & 1))
            return JSON_REFUSE(cursor, "the key \"%s\" is missing", members[i].key);
    return accept(cursor, '}');
}

bool json_take_null(struct json_cursor *cursor) {
    bool is_null = peek(cursor) == 'n' && strncmp(cursor->at, "null", strlen("null")) == 0;
    cursor->at += is_null ? strlen("null") : 0;
    return is_null;
}

const char *json_take_text(struct json_cursor *cursor) {
    cursor->text.count = cursor->text.size = 0;
    return json_take_string(cursor, &cursor->text) ? name_at(&cursor->text, 0) : NULL;
}

bool json_read_document(struct reading *reading, const struct json_key *members, size_t count,
                        void *context) {
    struct json_cursor cursor = {reading, context, reading->source->text,
                                 .tokener = json_tokener_new()};
    if (!cursor.tokener)
        return out_of_memory(reading->error);
    bool ok = json_read_object(&cursor, members, count) &&
              (!peek(&cursor) || refuse_other(&cursor, "the end of the file"));
    names_free(&cursor.text);
    json_tokener_free(cursor.tokener);
    return ok;
}
