#include "io/reading.h"

#include "core/arrays.h"
#include "core/decimal.h"
#include "core/reading_change.h"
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

static bool append(struct reading *reading, struct column *column, const char *field,
                   const struct decimal *number) {
    if (!GROW_IN(&reading->arena, column->cells, column->room, column->count + 1))
        return out_of_memory(reading->error);
    column->cells[column->count++] = field;
    if (number->exponent < 0 || number->cut)
        note_places(column, field, number);
    return true;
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

bool set_capacities(struct reading *reading) {
    const char *list = reading->named.count ? NULL : reading->options->capacity, *next = list;
    uint32_t count = reading->constraints;
    for (uint32_t row = 0; row < count; row++) {
        struct column *column = &reading->weights[row];
        struct decimal number = {0};
        const char *field = reading->capacities[row], *given = list ? next : reading->given[row];
        if (field && !scan_amount(reading->source, field, "capacity", &number, reading->error))
            return false;
        column->capacity = given ? given : field;
        column->capacity_is_option = given != NULL;
        next = given ? decimal_scan(given, &number) : NULL;
        if (list && (!next || number.negative || *next++ != (row + 1 < count ? ',' : '\0')))
            return FAIL(
                reading->error, ERROR_INPUT,
                "--capacity: %s has %u constraint%s, so give a number of 0 or more for each, "
                "with a point for decimals and commas between, not \"%.40s\"",
                reading->source->name, count, count == 1 ? "" : "s", list);
        note_places(column, column->capacity, &number);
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

static bool refuse_overflow(const struct reading *reading, const struct column *column,
                            const char *cell, struct scaling scaling) {
    int places = scaling.places;
    const char *hint = places > 0 ? "; --decimals D rounds to fewer places" : "";
    if (is_option(column, cell))
        return FAIL(reading->error, ERROR_INPUT,
                    "--capacity: %.40s passes 64 bits at %d decimal places%s", cell, places, hint);
    int64_t alone;
    if (!scale_cell(cell, scaling, &alone))
        return REFUSE_AT(reading, cell, "%.*s passes 64 bits at %d decimal places%s",
                         shown_length(cell), cell, places, hint);
    if (column->objective)
        return REFUSE_AT(reading, cell, "the values of objective %u add up past 62 bits%s",
                         column->objective, hint);
    return REFUSE_AT(reading, cell, "the %s add up past 64 bits at %d decimal places%s",
                     plural_name(column), places, hint);
}

static void warn_of_cell(const struct reading *reading, const struct column *column,
                         const char *cell, const char *remark) {
    if (is_option(column, cell))
        warn_user(reading->warnings, "--capacity: %.*s %s", (int)min_u64(strcspn(cell, ","), 40),
                  cell, remark);
    else
        warn_user(reading->warnings, "%s:%zu: %.*s %s", reading->source->name,
                  source_line(reading->source, cell), shown_length(cell), cell, remark);
}

static bool scale_into(struct row *row, const struct column *column, struct reading *reading) {
    int decimals = reading->options->decimals;
    bool automatic = decimals < 0;
    bool drops_noise = decimals == AUTOMATIC_DECIMALS && column->noisy_count > 0;
    reading->input->noisy_count += drops_noise ? column->noisy_count : 0;
    reading->changes |= drops_noise ? CHANGE_FLOAT_NOISE : 0;
    struct precision needed = drops_noise ? column->without_noise : column->written;
    struct scaling scaling = {
        (int)min_i64(needed.places, automatic ? DECIMAL_MAX_PLACES : decimals), drops_noise};
    for (const char *cell; (cell = scale_cells(column, scaling, row->coefficients, &row->high));) {
        if (!automatic || scaling.places <= FEWEST_AUTOMATIC_PLACES)
            return refuse_overflow(reading, column, cell, scaling);
        scaling.places--;
    }
    for (size_t i = 0; column->copies && i < column->count; i++)
        column->copies[i] = copies_within(column, i, row->coefficients[i], row->high);
    row->scale = (struct scale){scaling.places, drops_noise || scaling.places < needed.places};
    char remark[96];
    snprintf(remark, sizeof remark, "has too many digits; rounding the %s to %d places",
             plural_name(column), scaling.places);
    if (automatic && scaling.places < needed.places)
        warn_of_cell(reading, column, needed.cell, remark);
    else if (drops_noise)
        warn_of_cell(reading, column, column->first_noisy,
                     "ends in float noise, which is dropped; --decimals exact keeps it");
    return true;
}

bool columns_to_input(struct reading *reading) {
    struct column *values = reading->values, *weights = reading->weights;
    uint32_t objectives = reading->objectives, constraints = reading->constraints;
    struct error *error = reading->error;
    struct model *model = &reading->input->model;
    int64_t *copies = NULL;
    if (reading->quantities && !NEW_IN(&reading->arena, copies, values->count))
        return out_of_memory(error);
    if (copies)
        memcpy(copies, reading->quantities, values->count * sizeof *copies);
    bool ok = model_create_dense(model, (uint32_t)values->count, constraints, objectives, error);
    model->upper = reading->quantities;
    reading->quantities = NULL;
    /* The weights go first, as they limit the copies whose values must add up. */
    for (uint32_t row = 0; ok && row < constraints; row++) {
        weights[row].copies = copies;
        ok = scale_into(&model->rows[row], &weights[row], reading);
    }
    for (uint32_t k = 0; ok && k < objectives; k++) {
        struct row row = {.coefficients = model->objectives[k].values};
        values[k].copies = copies;
        values[k].objective = objectives > 1 ? k + 1 : 0;
        ok = scale_into(&row, &values[k], reading);
        model->objectives[k].scale = row.scale;
    }
    return ok;
}
