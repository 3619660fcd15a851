/* The columnar JSON instance of docs/formats.md. json-c reads the strings. The brackets and numbers
 * are walked here, which keeps every digit, gives a fault its line and makes no object for a cell.
 */
#include "core/decimal.h"
#include "io/format.h"

#include <json-c/json.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

struct json_cursor {
    struct reading *reading;
    char *at;
    char held; /* the punctuation at `at`, where a blank has replaced it to end a number */
    json_tokener *tokener;
    struct names texts; /* the keys and the comment */
};

struct json_key {
    const char *key;
    bool (*read)(struct json_cursor *cursor);
    bool required, is_list; /* `read` is then for each entry */
};

#define REFUSE(cursor, ...) REFUSE_AT((cursor)->reading, (cursor)->at, __VA_ARGS__)

static char peek(struct json_cursor *cursor) {
    if (cursor->held)
        return cursor->held;
    cursor->at += strspn(cursor->at, " \t\r\n");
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
        return REFUSE(cursor, "the file ends where %s is expected", wanted);
    return REFUSE(cursor, "expected %s, but found %c%.*s", wanted, found,
                  (int)min_u64(strcspn(cursor->at + 1, "\r\n"), 20), cursor->at + 1);
}

/* Returns the number as a field that a column can take, or NULL. */
static const char *take_number(struct json_cursor *cursor) {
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

static bool take_string(struct json_cursor *cursor, struct names *into) {
    if (peek(cursor) != '"')
        return refuse_other(cursor, "a text in double quotes");
    /* json-c gets the string alone, or it would go on into what it takes for comments. */
    size_t length = 1;
    while (cursor->at[length] && cursor->at[length] != '"')
        length += cursor->at[length] == '\\' && cursor->at[length + 1] ? 2 : 1;
    if (!cursor->at[length++] || length > INT_MAX)
        return REFUSE(cursor, "a text has no closing quote");
    json_tokener_reset(cursor->tokener);
    json_object *text = json_tokener_parse_ex(cursor->tokener, cursor->at, (int)length);
    if (!text)
        return REFUSE(cursor, "a text is broken: %s",
                      json_tokener_error_desc(json_tokener_get_error(cursor->tokener)));
    cursor->at += length;
    bool ok = names_add(into, json_object_get_string(text),
                        (size_t)json_object_get_string_len(text), cursor->reading->error);
    json_object_put(text);
    return ok;
}

static bool read_list(struct json_cursor *cursor, bool (*read_entry)(struct json_cursor *cursor)) {
    if (!accept(cursor, '['))
        return refuse_other(cursor, "a list");
    if (accept(cursor, ']'))
        return true;
    do {
        if (!read_entry(cursor))
            return false;
    } while (accept(cursor, ','));
    return accept(cursor, ']') || refuse_other(cursor, "a comma or ]");
}

/* A key that we do not know may be a misspelt "quantities", so it is never passed over. */
static bool read_member(struct json_cursor *cursor, const struct json_key *members, size_t count,
                        unsigned *seen) {
    if (!take_string(cursor, &cursor->texts))
        return false;
    const char *key = name_at(&cursor->texts, cursor->texts.count - 1);
    size_t index = 0;
    while (index < count && strcmp(members[index].key, key) != 0)
        index++;
    if (index == count || *seen >> index & 1)
        return REFUSE(cursor, "the key \"%.40s\" is %s", key,
                      index == count ? "not one of an instance's" : "repeated");
    *seen |= 1U << index;
    return (accept(cursor, ':') || refuse_other(cursor, "a colon")) &&
           (members[index].is_list ? read_list(cursor, members[index].read)
                                   : members[index].read(cursor));
}

static bool read_object(struct json_cursor *cursor, const struct json_key *members, size_t count) {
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
            return REFUSE(cursor, "the key \"%s\" is missing", members[i].key);
    return accept(cursor, '}');
}

static bool read_value(struct json_cursor *cursor) {
    return add_value(cursor->reading, 0, take_number(cursor));
}

static bool read_weight(struct json_cursor *cursor) {
    return add_weight(cursor->reading, cursor->reading->constraints - 1, take_number(cursor));
}

static bool read_copies(struct json_cursor *cursor) {
    return add_quantity(cursor->reading, take_number(cursor));
}

static bool read_item_name(struct json_cursor *cursor) {
    return take_string(cursor, &cursor->reading->input->item_names);
}

static bool read_constraint_name(struct json_cursor *cursor) {
    return take_string(cursor, &cursor->reading->input->row_names);
}

static bool read_capacity(struct json_cursor *cursor) {
    return (cursor->reading->weights[cursor->reading->constraints - 1].capacity =
                take_number(cursor)) != NULL;
}

static bool read_constraint(struct json_cursor *cursor) {
    static const struct json_key members[] = {
        {"name", .read = read_constraint_name},
        {"capacity", read_capacity, .required = true},
        {"weights", read_weight, .required = true, .is_list = true}};
    struct names *names = &cursor->reading->input->row_names;
    if (cursor->reading->constraints == MAX_ROWS)
        return REFUSE(cursor, "over the limit of %u constraints", MAX_ROWS);
    return reserve_constraints(cursor->reading, ++cursor->reading->constraints) &&
           read_object(cursor, members, COUNT_OF(members)) &&
           (names->count == cursor->reading->constraints ||
            names_add(names, "", 0, cursor->reading->error));
}

static bool read_version(struct json_cursor *cursor) {
    const char *field = take_number(cursor);
    return field && (peek_count(field) == JSON_INSTANCE_FORMAT ||
                     REFUSE(cursor, "instance format %.*s is unknown; this version reads %d",
                            shown_length(field), field, JSON_INSTANCE_FORMAT));
}

static bool read_comment(struct json_cursor *cursor) {
    return take_string(cursor, &cursor->texts);
}

static bool read_constraints(struct json_cursor *cursor) {
    return read_list(cursor, read_constraint) &&
           (cursor->reading->constraints > 0 || REFUSE(cursor, "there is no constraint"));
}

static bool check_length(const struct reading *reading, size_t count, const char *list) {
    return count == reading->values->count ||
           FAIL(reading->error, ERROR_INPUT, "%s: there are %zu values, but %zu %s",
                reading->source->name, reading->values->count, count, list);
}

static bool check_lengths(const struct reading *reading, const char *end) {
    size_t names = reading->input->item_names.count;
    bool ok =
        (!names || check_length(reading, names, "names")) &&
        (!reading->quantity_count || check_length(reading, reading->quantity_count, "quantities"));
    for (uint32_t row = 1; ok && row <= reading->constraints; row++) {
        char list[48];
        snprintf(list, sizeof list, "weights in constraint %u", row);
        ok = check_length(reading, reading->weights[row - 1].count, list);
    }
    return ok && (reading->values->count <= MAX_ITEMS ||
                  REFUSE_AT(reading, end, "over the limit of %u items", MAX_ITEMS));
}

static bool read_json(struct reading *reading) {
    static const struct json_key members[] = {
        {"format", .read = read_version},
        {"comment", .read = read_comment},
        {"values", read_value, .required = true, .is_list = true},
        {"constraints", read_constraints, .required = true},
        {"names", read_item_name, .is_list = true},
        {"quantities", read_copies, .is_list = true}};
    struct json_cursor cursor = {reading, reading->source->text, .tokener = json_tokener_new()};
    if (!cursor.tokener)
        return out_of_memory(reading->error);
    reading->constraints = 0;
    bool ok = read_object(&cursor, members, COUNT_OF(members)) &&
              (!peek(&cursor) || refuse_other(&cursor, "the end of the file")) &&
              check_lengths(reading, cursor.at) &&
              given_capacities(reading, reading->constraints, reading->given) &&
              set_capacities(reading);
    names_free(&cursor.texts);
    json_tokener_free(cursor.tokener);
    return ok;
}

const struct format json_format = {"json", .read = read_json};
