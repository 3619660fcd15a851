#include "io/column.h"

#include "core/arrays.h"
#include "core/decimal.h"
#include "io/float_noise.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Rounding to fewer places than this would change an instance too much to do unasked. */
enum { FEWEST_AUTOMATIC_PLACES = 6 };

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

static void refine(struct precision *precision, const char *field, const struct decimal *number) {
    int places = decimal_places(number);
    if (places > precision->places)
        *precision = (struct precision){places, field};
}

static void note_places(struct column *column, const char *field, const struct decimal *number) {
    struct decimal meant = *number;
    if (drop_float_noise(&meant) && column->noisy_count++ == 0)
        column->first_noisy = field;
    refine(&column->written, field, number);
    refine(&column->without_noise, field, &meant);
}

bool column_add(struct column *column, bool is_weight, const struct source *source,
                const char *field, struct error *error) {
    struct decimal number;
    if (!(is_weight ? scan_amount(source, field, "weight", &number, error)
                    : scan_field(source, field, "value", &number, error)))
        return false;
    if (!GROW(column->cells, column->room, column->count + 1))
        return out_of_memory(error);
    column->cells[column->count++] = field;
    if (number.exponent < 0 || number.cut)
        note_places(column, field, &number);
    return true;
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

bool read_quantity(const struct source *source, const char *field, int decimals, int64_t *quantity,
                   size_t *noisy_count, struct error *error) {
    struct decimal number;
    if (!scan_amount(source, field, "quantity", &number, error))
        return false;
    *noisy_count += decimals != EXACT_DECIMALS && drop_float_noise(&number);
    return make_whole(source, field, "quantity", &number, INT64_MAX, quantity, error);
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

struct scaling {
    int places;
    bool drops_noise;
};

static bool scale_cell(const char *cell, struct scaling scaling, int64_t *scaled) {
    struct decimal number;
    if (!decimal_scan(cell, &number))
        return false;
    if (scaling.places == 0 && number.exponent == 0 && !number.negative) { /* as most are */
        *scaled = (int64_t)number.digits;
        return number.digits <= INT64_MAX;
    }
    if (scaling.drops_noise)
        drop_float_noise(&number);
    return decimal_scale(&number, scaling.places, ROUND_NEAREST, scaled);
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
static const char *scale_cells(const struct column *column, struct scaling scaling, int64_t *row,
                               int64_t *capacity) {
    *capacity = INT64_MAX;
    if (column->capacity && !scale_cell(column->capacity, scaling, capacity))
        return column->capacity;
    int64_t sum = column->objective ? INT64_MAX - INT64_MAX / 2 : 0; /* leaves 62 bits */
    for (size_t i = 0; i < column->count; i++) {
        if (!scale_cell(column->cells[i], scaling, &row[i]))
            return column->cells[i];
        int64_t total, size = column->objective ? llabs(row[i]) : row[i];
        if (size > 0 &&
            (__builtin_mul_overflow(size, copies_within(column, i, size, *capacity), &total) ||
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
                            const char *cell, struct scaling scaling, struct error *error) {
    int places = scaling.places;
    const char *hint = places > 0 ? "; --decimals D rounds to fewer places" : "";
    if (is_option(column, cell))
        return FAIL(error, ERROR_INPUT, "--capacity: %.40s passes 64 bits at %d decimal places%s",
                    cell, places, hint);
    int64_t alone;
    if (!scale_cell(cell, scaling, &alone))
        return FAIL_AT(source, cell, error, "%.*s passes 64 bits at %d decimal places%s",
                       shown_length(cell), cell, places, hint);
    if (column->objective)
        return FAIL_AT(source, cell, error, "the values of objective %u add up past 62 bits%s",
                       column->objective, hint);
    return FAIL_AT(source, cell, error, "the %s add up past 64 bits at %d decimal places%s",
                   plural_name(column), places, hint);
}

static void warn_of_cell(const struct column *column, const struct source *source, const char *cell,
                         const char *remark, const struct warnings *warnings) {
    if (is_option(column, cell))
        warn_user(warnings, "--capacity: %.*s %s", (int)min_u64(strcspn(cell, ","), 40), cell,
                  remark);
    else
        warn_user(warnings, "%s:%zu: %.*s %s", source->name, source_line(source, cell),
                  shown_length(cell), cell, remark);
}

bool column_scale(const struct column *column, const struct source *source, int decimals,
                  const struct warnings *warnings, struct constraint *row, struct error *error) {
    bool automatic = decimals < 0;
    bool drops_noise = decimals == AUTOMATIC_DECIMALS && column->noisy_count > 0;
    struct precision needed = drops_noise ? column->without_noise : column->written;
    struct scaling scaling = {
        (int)min_i64(needed.places, automatic ? DECIMAL_MAX_PLACES : decimals), drops_noise};
    for (const char *cell; (cell = scale_cells(column, scaling, row->weights, &row->capacity));) {
        if (!automatic || scaling.places <= FEWEST_AUTOMATIC_PLACES)
            return refuse_overflow(column, source, cell, scaling, error);
        scaling.places--;
    }
    for (size_t i = 0; column->copies && i < column->count; i++)
        column->copies[i] = copies_within(column, i, row->weights[i], row->capacity);
    row->scale = (struct scale){scaling.places, drops_noise || scaling.places < needed.places};
    char remark[96];
    snprintf(remark, sizeof remark, "has too many digits; rounding the %s to %d places",
             plural_name(column), scaling.places);
    if (automatic && scaling.places < needed.places)
        warn_of_cell(column, source, needed.cell, remark, warnings);
    else if (drops_noise)
        warn_of_cell(column, source, column->first_noisy,
                     "ends in float noise, which is dropped; --decimals exact keeps it", warnings);
    return true;
}
