#include "io/reading.h"

#include "core/arrays.h"
#include "io/float_noise.h"

#include <inttypes.h>
#include <string.h>

static inline bool scan_field(const struct source *source, const char *field, const char *what,
                              struct decimal *number, struct error *error) {
    const char *end = decimal_scan(field, number);
    if (end && ends_field(end))
        return true;
    const char *hint = end && *end == ',' ? ": write decimals with a point, use no thousands "
                                            "separators, and put blanks between numbers"
                                          : "";
    return FAIL_AT(source, field, error, "the %s \"%.*s\" is not a number%s", what,
                   shown_length(field), field, hint);
}

static bool scan_amount(const struct source *source, const char *field, const char *what,
                        struct decimal *number, struct error *error) {
    return scan_field(source, field, what, number, error) &&
           (!number->negative || FAIL_AT(source, field, error, "the %s %.*s is negative", what,
                                         shown_length(field), field));
}

bool check_number(const struct reading *reading, const char *field, const char *what) {
    return scan_field(reading->source, field, what, &(struct decimal){0}, reading->error);
}

bool check_amount(const struct reading *reading, const char *field, const char *what) {
    return scan_amount(reading->source, field, what, &(struct decimal){0}, reading->error);
}

static bool append(struct reading *reading, struct column *column, const char *field,
                   const struct decimal *number) {
    if (!GROW_IN(&reading->arena, column->cells, column->room, column->count + 1))
        return out_of_memory(reading->error);
    column->cells[column->count++] = field;
    if (number->exponent < 0 || number->cut)
        note_digits(&column->digits, field, number);
    return source_goes_on(reading->source, reading->error);
}

bool add_value(struct reading *reading, uint32_t objective, const char *field) {
    struct decimal number;
    return field && scan_field(reading->source, field, "value", &number, reading->error) &&
           append(reading, &reading->values[objective], field, &number);
}

bool add_weight(struct reading *reading, uint32_t row, const char *field) {
    struct decimal number;
    return field && scan_amount(reading->source, field, "weight", &number, reading->error) &&
           append(reading, &reading->weights[row], field, &number);
}

bool reserve_constraints(struct reading *reading, uint32_t count) {
    size_t had = reading->constraint_room, given_room = had;
    if (!GROW(reading->given, given_room, count) ||
        !GROW(reading->weights, reading->constraint_room, count))
        return out_of_memory(reading->error);
    for (size_t row = had; row < reading->constraint_room; row++) {
        reading->weights[row] = (struct column){0};
        reading->given[row] = NULL;
    }
    return true;
}

static bool list_capacities(const struct reading *reading, uint32_t count, const char **given) {
    const char *list = reading->options->capacity, *next = list;
    bool ok = count > 0;
    for (uint32_t row = 0; ok && row < count; row++) {
        struct decimal number;
        next = decimal_scan(given[row] = next, &number);
        ok = next && !number.negative && *next++ == (row + 1 < count ? ',' : '\0');
    }
    return ok || FAIL(reading->error, ERROR_INPUT,
                      "--capacity: %s has %u constraint%s, so give a number of 0 or more for each, "
                      "with a point for decimals and commas between, not \"%.40s\"",
                      reading->source->name, count, count == 1 ? "" : "s", list);
}

bool given_capacities(struct reading *reading, uint32_t count, const char **given) {
    const struct named_capacities *named = &reading->named;
    if (!capacities_parse(&reading->named, reading->options->capacity, &reading->arena,
                          reading->error))
        return false;
    for (uint32_t i = 0; i < named->count; i++) {
        uint32_t matches = 0;
        for (uint32_t row = 0; row < count; row++) {
            if (strcmp(named->names[i], name_at(&reading->input->row_names, row)) == 0) {
                matches += given[row] ? 2 : 1;
                given[row] = named->numbers[i];
            }
        }
        if (matches != 1)
            return FAIL(reading->error, ERROR_INPUT,
                        "--capacity: \"%.40s\" must name one constraint of %s, once",
                        named->names[i], reading->source->name);
    }
    return named->count || !reading->options->capacity || list_capacities(reading, count, given);
}

bool set_capacities(struct reading *reading) {
    if (reading->options->capacity && !reading->named.count &&
        !list_capacities(reading, reading->constraints, reading->given))
        return false;
    for (uint32_t row = 0; row < reading->constraints; row++) {
        struct column *column = &reading->weights[row];
        struct decimal number;
        if (column->capacity &&
            !scan_amount(reading->source, column->capacity, "capacity", &number, reading->error))
            return false;
        column->capacity = reading->given[row] ? reading->given[row] : column->capacity;
        if (column->capacity && decimal_scan(column->capacity, &number))
            note_digits(&column->digits, column->capacity, &number);
    }
    return true;
}

uint32_t peek_count(const char *field) {
    struct decimal number;
    int64_t whole;
    const char *end = decimal_scan(field, &number);
    bool counts = end && ends_field(end) && !number.negative && decimal_places(&number) == 0 &&
                  decimal_scale(&number, 0, ROUND_NEAREST, &whole) && whole <= UINT32_MAX;
    return counts ? (uint32_t)whole : 0;
}

static bool make_whole(const struct source *source, const char *field, const char *what,
                       const struct decimal *number, int64_t most, int64_t *whole,
                       struct error *error) {
    if (decimal_places(number) > 0)
        return FAIL_AT(source, field, error, "the %s %.*s is not a whole number", what,
                       shown_length(field), field);
    if (!decimal_scale(number, 0, ROUND_NEAREST, whole) || *whole > most)
        return FAIL_AT(source, field, error, "the %s %.*s is over the limit of %" PRId64, what,
                       shown_length(field), field, most);
    return true;
}

bool add_quantity(struct reading *reading, const char *field) {
    struct input *input = reading->input;
    struct decimal number;
    if (!field || !scan_amount(reading->source, field, "quantity", &number, reading->error))
        return false;
    if (!GROW(reading->quantities, reading->quantity_room, reading->quantity_count + 1))
        return out_of_memory(reading->error);
    input->noisy_count += reading->options->decimals != EXACT_DECIMALS && drop_float_noise(&number);
    return make_whole(reading->source, field, "quantity", &number, INT64_MAX,
                      &reading->quantities[reading->quantity_count++], reading->error);
}

bool read_count(const struct source *source, const char *field, const char *what, uint32_t most,
                uint32_t *count, struct error *error) {
    struct decimal number;
    int64_t whole = 0;
    bool ok = scan_amount(source, field, what, &number, error) &&
              make_whole(source, field, what, &number, most, &whole, error);
    *count = (uint32_t)whole;
    return ok;
}
