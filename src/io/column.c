#include "io/column.h"

#include "core/decimal.h"
#include "core/grow.h"

#include <inttypes.h>

/* Rounding to fewer places than this would change an instance too much to do unasked. */
enum { FEWEST_AUTOMATIC_PLACES = 6 };

static bool scan_field(const struct source *source, const char *field, const char *what,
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

static void note_places(struct column *column, const char *field, const struct decimal *number) {
    int places = decimal_places(number);
    if (places > column->places) {
        column->places = places;
        column->most_fine = field;
    }
}

static bool append(struct column *column, const char *field, const struct decimal *number,
                   struct error *error) {
    if (!GROW(column->cells, column->room, column->count + 1))
        return out_of_memory(error);
    column->cells[column->count++] = field;
    note_places(column, field, number);
    return true;
}

bool column_add_value(struct column *column, const struct source *source, const char *field,
                      struct error *error) {
    struct decimal number;
    return scan_field(source, field, "value", &number, error) &&
           append(column, field, &number, error);
}

bool column_add_weight(struct column *column, const struct source *source, const char *field,
                       struct error *error) {
    struct decimal number;
    return scan_amount(source, field, "weight", &number, error) &&
           append(column, field, &number, error);
}

bool columns_set_capacities(struct column *columns, uint32_t count, const struct source *source,
                            const char *const *fields, const char *option, struct error *error) {
    const char *at = option;
    for (uint32_t row = 0; row < count; row++) {
        struct decimal number = {0};
        if (fields && !scan_amount(source, fields[row], "capacity", &number, error))
            return false;
        columns[row].capacity = option || !fields ? at : fields[row];
        columns[row].capacity_is_option = option != NULL;
        if (option && (!(at = decimal_scan(at, &number)) || number.negative ||
                       *at++ != (row + 1 < count ? ',' : '\0')))
            return FAIL(
                error, ERROR_INPUT,
                "--capacity: %s has %u constraint%s, so give a number of 0 or more for each, "
                "with a point for decimals and commas between, not \"%.40s\"",
                source->name, count, count == 1 ? "" : "s", option);
        note_places(&columns[row], columns[row].capacity, &number);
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

bool read_quantity(const struct source *source, const char *field, const char *what, int64_t most,
                   int64_t *quantity, struct error *error) {
    struct decimal number;
    if (!scan_amount(source, field, what, &number, error))
        return false;
    if (decimal_places(&number) > 0)
        return FAIL_AT(source, field, error, "the %s %.*s is not a whole number", what,
                       shown_length(field), field);
    if (!decimal_scale(&number, 0, ROUND_NEAREST, quantity) || *quantity > most)
        return FAIL_AT(source, field, error, "the %s %.*s is over the limit of %" PRId64, what,
                       shown_length(field), field, most);
    return true;
}

bool read_count(const struct source *source, const char *field, const char *what, uint32_t most,
                uint32_t *count, struct error *error) {
    int64_t whole = 0;
    bool ok = read_quantity(source, field, what, most, &whole, error);
    *count = (uint32_t)whole;
    return ok;
}

static bool scale_cell(const char *cell, int places, int64_t *scaled) {
    struct decimal number;
    return decimal_scan(cell, &number) && decimal_scale(&number, places, ROUND_NEAREST, scaled);
}

static int64_t copies_within(const struct column *column, size_t item, int64_t each,
                             int64_t capacity) {
    if (!column->copies)
        return each <= capacity;
    return column->capacity && each > 0 ? min_i64(column->copies[item], capacity / each)
                                        : column->copies[item];
}

/* Returns the cell at which a number or the running sum passes 63 bits, or NULL. Numbers that no
 * solution can hold (negative values, weights over the capacity) stay out of the sum. */
static const char *scale_cells(const struct column *column, int places, int64_t *row,
                               int64_t *capacity) {
    *capacity = INT64_MAX;
    if (column->capacity && !scale_cell(column->capacity, places, capacity))
        return column->capacity;
    int64_t sum = 0;
    for (size_t i = 0; i < column->count; i++) {
        if (!scale_cell(column->cells[i], places, &row[i]))
            return column->cells[i];
        int64_t total;
        if (row[i] > 0 &&
            (__builtin_mul_overflow(row[i], copies_within(column, i, row[i], *capacity), &total) ||
             __builtin_add_overflow(sum, total, &sum)))
            return column->cells[i];
    }
    return NULL;
}

static bool is_option(const struct column *column, const char *cell) {
    return column->capacity_is_option && cell == column->capacity;
}

static const char *plural_name(const struct column *column) {
    return column->capacity ? "weights" : "values";
}

static bool refuse_overflow(const struct column *column, const struct source *source,
                            const char *cell, int places, struct error *error) {
    const char *hint = places > 0 ? "; --decimals D rounds to fewer places" : "";
    if (is_option(column, cell))
        return FAIL(error, ERROR_INPUT, "--capacity: %.40s passes 64 bits at %d decimal places%s",
                    cell, places, hint);
    int64_t alone;
    if (!scale_cell(cell, places, &alone))
        return FAIL_AT(source, cell, error, "%.*s passes 64 bits at %d decimal places%s",
                       shown_length(cell), cell, places, hint);
    return FAIL_AT(source, cell, error, "the %s add up past 64 bits at %d decimal places%s",
                   plural_name(column), places, hint);
}

static void warn_of_rounding(const struct column *column, const struct source *source, int places,
                             const struct warnings *warnings) {
    const char *cell = column->most_fine;
    if (is_option(column, cell))
        warn_user(warnings, "--capacity: %.40s has too many digits; rounding the %s to %d places",
                  cell, plural_name(column), places);
    else
        warn_user(warnings, "%s:%zu: %.*s has too many digits; rounding the %s to %d places",
                  source->name, source_line(source, cell), shown_length(cell), cell,
                  plural_name(column), places);
}

bool column_scale(const struct column *column, const struct source *source, int decimals,
                  const struct warnings *warnings, struct constraint *row, struct error *error) {
    bool automatic = decimals == AUTOMATIC_DECIMALS;
    int places = (int)min_i64(column->places, automatic ? DECIMAL_MAX_PLACES : decimals);
    for (const char *cell; (cell = scale_cells(column, places, row->weights, &row->capacity));) {
        if (!automatic || places <= FEWEST_AUTOMATIC_PLACES)
            return refuse_overflow(column, source, cell, places, error);
        places--;
    }
    for (size_t i = 0; column->copies && i < column->count; i++)
        column->copies[i] = copies_within(column, i, row->weights[i], row->capacity);
    row->scale = (struct scale){places, places < column->places};
    if (row->scale.rounded && automatic)
        warn_of_rounding(column, source, places, warnings);
    return true;
}

bool columns_to_instance(const struct column *columns, uint32_t constraints,
                         const struct source *source, int decimals, const struct warnings *warnings,
                         struct instance *instance, struct error *error) {
    if (!instance_create(instance, (uint32_t)columns[0].count, constraints, error))
        return false;
    /* The weights go first, as they limit the copies whose values must add up. */
    bool ok = true;
    for (uint32_t row = 0; ok && row < constraints; row++)
        ok = column_scale(&columns[row + 1], source, decimals, warnings,
                          &instance->constraints[row], error);
    struct constraint values = {.weights = instance->values};
    ok = ok && column_scale(&columns[0], source, decimals, warnings, &values, error);
    instance->value_scale = values.scale;
    if (!ok)
        instance_free(instance);
    return ok;
}

void column_free(struct column *column) {
    free(column->cells);
    *column = (struct column){0};
}
