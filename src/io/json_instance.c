/* The columnar JSON instance of docs/formats.md. json-c reads the strings. The brackets and numbers
 * are walked here, which keeps every digit, gives a fault its line and makes no object for a cell.
 */
#include "core/decimal.h"
#include "core/grow.h"
#include "io/capacities.h"
#include "io/format.h"

#include <json-c/json.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

struct walk {
    const struct reading *reading;
    struct error *error;
    char *at;
    char held; /* the punctuation at `at`, where a blank has replaced it to end a number */
    json_tokener *tokener;
    struct column columns[1 + MAX_CONSTRAINTS];
    const char *capacities[MAX_CONSTRAINTS];
    uint32_t constraints;
    size_t quantity_count, quantity_room;
};

struct member {
    const char *key;
    bool (*read)(struct walk *walk);
    bool required;
};

#define REFUSE(walk, ...) FAIL_AT((walk)->reading->source, (walk)->at, (walk)->error, __VA_ARGS__)

static char peek(struct walk *walk) {
    if (walk->held)
        return walk->held;
    walk->at += strspn(walk->at, " \t\r\n");
    return *walk->at;
}

static bool accept(struct walk *walk, char wanted) {
    if (peek(walk) != wanted)
        return false;
    walk->at++;
    walk->held = '\0';
    return true;
}

static bool refuse_other(struct walk *walk, const char *wanted) {
    char found = peek(walk);
    if (!found)
        return REFUSE(walk, "the file ends where %s is expected", wanted);
    return REFUSE(walk, "expected %s, but found %c%.*s", wanted, found,
                  (int)min_u64(strcspn(walk->at + 1, "\r\n"), 20), walk->at + 1);
}

/* Returns the number as a field that a column can take, or NULL. */
static const char *take_number(struct walk *walk) {
    struct decimal number;
    const char *field = peek(walk) && !walk->held ? walk->at : "";
    const char *end = decimal_scan(field, &number);
    if (!end || !strchr(" \t\r\n,]}", *end)) {
        refuse_other(walk, "a number");
        return NULL;
    }
    walk->at += end - field;
    if (!ends_field(end)) {
        walk->held = *end;
        *walk->at = ' ';
    }
    return field;
}

static bool take_string(struct walk *walk, struct names *into) {
    if (peek(walk) != '"')
        return refuse_other(walk, "a text in double quotes");
    /* json-c gets the string alone, or it would go on into what it takes for comments. */
    size_t length = 1;
    while (walk->at[length] && walk->at[length] != '"')
        length += walk->at[length] == '\\' && walk->at[length + 1] ? 2 : 1;
    if (!walk->at[length++] || length > INT_MAX)
        return REFUSE(walk, "a text has no closing quote");
    json_tokener_reset(walk->tokener);
    json_object *text = json_tokener_parse_ex(walk->tokener, walk->at, (int)length);
    if (!text)
        return REFUSE(walk, "a text is broken: %s",
                      json_tokener_error_desc(json_tokener_get_error(walk->tokener)));
    walk->at += length;
    bool ok = names_add(into, json_object_get_string(text),
                        (size_t)json_object_get_string_len(text), walk->error);
    json_object_put(text);
    return ok;
}

static bool read_list(struct walk *walk, bool (*read_entry)(struct walk *walk)) {
    if (!accept(walk, '['))
        return refuse_other(walk, "a list");
    if (accept(walk, ']'))
        return true;
    do {
        if (!read_entry(walk))
            return false;
    } while (accept(walk, ','));
    return accept(walk, ']') || refuse_other(walk, "a comma or ]");
}

/* A key that we do not know may be a misspelt "quantities", so it is never passed over. */
static bool read_member(struct walk *walk, const struct member *members, size_t count,
                        unsigned *seen) {
    struct names key = {0};
    size_t index = 0;
    bool ok = take_string(walk, &key);
    while (ok && index < count && strcmp(members[index].key, key.text) != 0)
        index++;
    if (ok && (index == count || *seen >> index & 1))
        ok = REFUSE(walk, "the key \"%.40s\" is %s", key.text,
                    index == count ? "not one of an instance's" : "repeated");
    names_free(&key);
    *seen |= 1U << index;
    return ok && (accept(walk, ':') || refuse_other(walk, "a colon")) && members[index].read(walk);
}

static bool read_object(struct walk *walk, const struct member *members, size_t count) {
    unsigned seen = 0;
    if (!accept(walk, '{'))
        return refuse_other(walk, "an object of lists, as mochila convert --to json writes");
    if (peek(walk) != '}') {
        do {
            if (!read_member(walk, members, count, &seen))
                return false;
        } while (accept(walk, ','));
    }
    if (peek(walk) != '}')
        return refuse_other(walk, "a comma or }");
    for (size_t i = 0; i < count; i++)
        if (members[i].required && !(seen >> i & 1))
            return REFUSE(walk, "the key \"%s\" is missing", members[i].key);
    return accept(walk, '}');
}

static bool read_value(struct walk *walk) {
    const char *field = take_number(walk);
    return field && column_add_value(&walk->columns[0], walk->reading->source, field, walk->error);
}

static bool read_weight(struct walk *walk) {
    const char *field = take_number(walk);
    return field && column_add_weight(&walk->columns[walk->constraints], walk->reading->source,
                                      field, walk->error);
}

static bool read_copies(struct walk *walk) {
    int64_t **quantities = &walk->reading->input->stock.quantities;
    const char *field = take_number(walk);
    return field &&
           (GROW(*quantities, walk->quantity_room, walk->quantity_count + 1) ||
            out_of_memory(walk->error)) &&
           read_quantity(walk->reading->source, field, walk->reading->options->decimals,
                         *quantities + walk->quantity_count++, &walk->reading->input->noisy_count,
                         walk->error);
}

static bool read_item_name(struct walk *walk) {
    return take_string(walk, &walk->reading->input->item_names);
}

static bool read_constraint_name(struct walk *walk) {
    return take_string(walk, &walk->reading->input->constraint_names);
}

static bool read_capacity(struct walk *walk) {
    return (walk->capacities[walk->constraints - 1] = take_number(walk)) != NULL;
}

static bool read_weights(struct walk *walk) {
    return read_list(walk, read_weight);
}

static bool read_constraint(struct walk *walk) {
    static const struct member members[] = {{"name", read_constraint_name, false},
                                            {"capacity", read_capacity, true},
                                            {"weights", read_weights, true}};
    struct names *names = &walk->reading->input->constraint_names;
    if (walk->constraints == MAX_CONSTRAINTS)
        return REFUSE(walk, "over the limit of %d constraints", MAX_CONSTRAINTS);
    walk->constraints++;
    return read_object(walk, members, COUNT_OF(members)) &&
           (names->count == walk->constraints || names_add(names, "", 0, walk->error));
}

static bool read_version(struct walk *walk) {
    const char *field = take_number(walk);
    return field && (peek_count(field) == JSON_INSTANCE_FORMAT ||
                     REFUSE(walk, "instance format %.*s is unknown; this version reads %d",
                            shown_length(field), field, JSON_INSTANCE_FORMAT));
}

static bool read_comment(struct walk *walk) {
    struct names comment = {0};
    bool ok = take_string(walk, &comment);
    names_free(&comment);
    return ok;
}

static bool read_values(struct walk *walk) {
    return read_list(walk, read_value);
}

static bool read_constraints(struct walk *walk) {
    return read_list(walk, read_constraint) &&
           (walk->constraints > 0 || REFUSE(walk, "there is no constraint"));
}

static bool read_names(struct walk *walk) {
    return read_list(walk, read_item_name);
}

static bool read_quantities(struct walk *walk) {
    return read_list(walk, read_copies);
}

static bool check_length(const struct walk *walk, size_t count, const char *list) {
    return count == walk->columns[0].count ||
           FAIL(walk->error, ERROR_INPUT, "%s: there are %zu values, but %zu %s",
                walk->reading->source->name, walk->columns[0].count, count, list);
}

static bool check_lengths(struct walk *walk) {
    size_t names = walk->reading->input->item_names.count;
    bool ok = (!names || check_length(walk, names, "names")) &&
              (!walk->quantity_count || check_length(walk, walk->quantity_count, "quantities"));
    for (uint32_t row = 1; ok && row <= walk->constraints; row++) {
        char list[48];
        snprintf(list, sizeof list, "weights in constraint %u", row);
        ok = check_length(walk, walk->columns[row].count, list);
    }
    return ok && (walk->columns[0].count <= MAX_ITEMS ||
                  REFUSE(walk, "over the limit of %u items", MAX_ITEMS));
}

/* Constraints that --capacity does not name keep the file's. */
static bool set_capacities(struct walk *walk, const struct named_capacities *named) {
    const struct reading *reading = walk->reading;
    if (named->count == 0)
        return columns_set_capacities(walk->columns + 1, walk->constraints, reading->source,
                                      walk->capacities, reading->options->capacity, walk->error);
    const char *given[MAX_CONSTRAINTS] = {0};
    for (uint32_t i = 0; i < named->count; i++) {
        uint32_t matches = 0;
        for (uint32_t row = 0; row < walk->constraints; row++) {
            if (strcmp(named->names[i], name_at(&reading->input->constraint_names, row)) == 0) {
                matches += given[row] ? 2 : 1;
                given[row] = named->numbers[i];
            }
        }
        if (matches != 1)
            return FAIL(walk->error, ERROR_INPUT,
                        "--capacity: \"%.40s\" must name one constraint of %s, once",
                        named->names[i], reading->source->name);
    }
    bool ok = true;
    for (uint32_t row = 0; ok && row < walk->constraints; row++)
        ok = columns_set_capacities(&walk->columns[row + 1], 1, reading->source,
                                    &walk->capacities[row], given[row], walk->error);
    return ok;
}

static bool read_json(const struct format *format, const struct reading *reading,
                      struct error *error) {
    static const struct member members[] = {
        {"format", read_version, false}, {"comment", read_comment, false},
        {"values", read_values, true},   {"constraints", read_constraints, true},
        {"names", read_names, false},    {"quantities", read_quantities, false}};
    (void)format;
    struct walk walk = {reading, error, reading->source->text, .tokener = json_tokener_new()};
    if (!walk.tokener)
        return out_of_memory(error);
    struct named_capacities named;
    bool ok = capacities_parse(&named, reading->options->capacity, error) &&
              read_object(&walk, members, COUNT_OF(members)) &&
              (!peek(&walk) || refuse_other(&walk, "the end of the file")) &&
              check_lengths(&walk) && choose_instance(reading, 1, error) &&
              set_capacities(&walk, &named) &&
              columns_to_input(walk.columns, walk.constraints, reading, error);
    for (uint32_t i = 0; i <= walk.constraints; i++)
        column_free(&walk.columns[i]);
    json_tokener_free(walk.tokener);
    free(named.text);
    return ok;
}

const struct format json_format = {"json", .read = read_json};
