#include "io/arrays/matrix.h"

#include "io/float_noise.h"
#include "io/format.h"
#include "io/written_model.h"
#include "io/written_pairs.h"
#include "presolve/finish.h"

#include <stdio.h>

enum { TEXT_BLOCK_SIZE = 1 << 14, ORIGIN_SIZE = 32 };

/* The reading comes first, so that the format's function can find the rest. */
struct matrix_reading {
    struct reading reading;
    const mochila_matrix *matrix;
    char *block; /* where the next number's text goes */
    size_t room;
};

static bool check_items(const size_t *items, size_t count, size_t end, const char *what,
                        struct error *error) {
    if (!items && count > 0)
        return FAIL(error, ERROR_INPUT, "the items of the %s are NULL", what);
    for (size_t i = 0; i < count; i++)
        if (items[i] >= end)
            return FAIL(error, ERROR_INPUT, "one of the %s is past the model's %zu items", what,
                        end);
    return true;
}

static bool check_optional(mochila_array array, size_t size, const char *what,
                           struct error *error) {
    return array_check(array, array.size ? size : 0, what, error);
}

bool matrix_check(const mochila_matrix *matrix, struct error *error) {
    size_t items = matrix->values.size, rules = matrix->rule_count;
    if (items > MAX_ITEMS || rules > MAX_ROWS || matrix->pair_values.size > PTRDIFF_MAX)
        return FAIL(error, ERROR_INPUT, "a model has up to %u items and %u rules", MAX_ITEMS,
                    MAX_ROWS);
    if (matrix->sense != MOCHILA_MAXIMIZE && matrix->sense != MOCHILA_MINIMIZE)
        return FAIL(error, ERROR_INPUT, "the sense must be MOCHILA_MAXIMIZE or MOCHILA_MINIMIZE");
    for (size_t rule = 0; matrix->starts && rule < rules; rule++)
        if (matrix->starts[rule] > matrix->starts[rule + 1])
            return FAIL(error, ERROR_INPUT, "rule %zu ends before it starts", rule + 1);
    size_t entries = matrix_start(matrix, rules);
    return array_check(matrix->values, items, "values", error) &&
           check_optional(matrix->constant, 1, "constants", error) &&
           check_optional(matrix->lower, items, "lower bounds", error) &&
           check_optional(matrix->upper, items, "upper bounds", error) &&
           check_optional(matrix->low, rules, "low limits", error) &&
           check_optional(matrix->high, rules, "high limits", error) &&
           array_check(matrix->coefficients, entries, "coefficients", error) &&
           array_check(matrix->pair_values, matrix->pair_values.size, "pair values", error) &&
           (!matrix->starts || check_items(matrix->items, entries, items, "coefficients", error)) &&
           check_items(matrix->pair_items, 2 * matrix->pair_values.size, items, "pairs", error);
}

bool matrix_bounds(const mochila_matrix *matrix, int side, int decimals, int64_t *bounds,
                   struct error *error) {
    mochila_array given = side < 0 ? matrix->lower : matrix->upper;
    for (size_t item = 0; item < given.size; item++) {
        char spare[DECIMAL_TEXT_SIZE];
        struct decimal number;
        bounds[item] = side < 0 ? NO_LOW : NO_HIGH;
        if (array_infinity(given, item) == side)
            continue;
        const int64_t *whole = given.type == MOCHILA_TEXT
                                   ? NULL
                                   : array_scaled(array_part(given, item, 1), 0, &(int64_t){0});
        if (whole) {
            bounds[item] = *whole;
            continue;
        }
        const char *text = array_text(given, item, spare);
        bool is_number = decimal_parse(text, &number);
        if (is_number && decimals != EXACT_DECIMALS)
            drop_float_noise(&number);
        /* One that is too far out to hold is as good as none. */
        if (!is_number ||
            !(decimal_scale(&number, 0, side < 0 ? ROUND_UP : ROUND_DOWN, &bounds[item]) ||
              number.negative == (side < 0)))
            return FAIL(error, ERROR_INPUT, "the %s bound of item %zu cannot be \"%.40s\"",
                        side < 0 ? "lower" : "upper", item + 1, text);
    }
    return true;
}

/* Gives an entry's text, which lasts as long as the reading. NULL after a failure, whose message
 * the caller completes if it is of ERROR_INPUT. */
static const char *number_at(struct matrix_reading *job, mochila_array array, size_t index) {
    struct reading *reading = &job->reading;
    if (job->room < DECIMAL_TEXT_SIZE) {
        job->room = TEXT_BLOCK_SIZE;
        if (!source_goes_on(reading->source, reading->error) ||
            !(NEW_IN(&reading->arena, job->block, job->room) || out_of_memory(reading->error)))
            return NULL;
    }
    const char *text = array_text(array, index, job->block);
    if (text == job->block) {
        size_t size = strlen(text) + 1;
        job->block += size;
        job->room -= size;
    } else if (!decimal_parse(text, &(struct decimal){0})) {
        error_set(reading->error, ERROR_INPUT, "\"%.40s\" is not a number", text);
        return NULL;
    }
    return text;
}

static bool say_where(struct error *error, const char *origin, const char *part, size_t number) {
    struct error cause = *error;
    return cause.kind == ERROR_INPUT &&
           FAIL(error, ERROR_INPUT, "%s, %s %zu: %.200s", origin, part, number + 1, cause.message);
}

/* `items` is NULL if there is a number for each. It leaves room for a constant. */
static bool take_sum(struct matrix_reading *job, mochila_array numbers, const size_t *items,
                     struct written_row *sum) {
    struct term *terms;
    if (!NEW_IN(&job->reading.arena, terms, numbers.size + 1))
        return out_of_memory(job->reading.error);
    for (size_t i = 0; i < numbers.size; i++) {
        struct term term = {number_at(job, numbers, i), (uint32_t)(items ? items[i] : i), false};
        if (!term.number)
            return say_where(job->reading.error, sum->origin, "item", term.item);
        terms[sum->count] = term;
        sum->count += strcmp(term.number, "0") != 0;
    }
    sum->terms = terms;
    return true;
}

static bool take_rule(struct matrix_reading *job, size_t number, struct written_row *rule) {
    const mochila_matrix *matrix = job->matrix;
    mochila_array low = matrix_limit(matrix, number, -1), high = matrix_limit(matrix, number, 1);
    char *origin;
    if (!NEW_IN(&job->reading.arena, origin, ORIGIN_SIZE))
        return out_of_memory(job->reading.error);
    snprintf(origin, ORIGIN_SIZE, "rule %zu", number + 1);
    rule->origin = origin;
    if ((low.size && !(rule->low = number_at(job, low, 0))) ||
        (high.size && !(rule->high = number_at(job, high, 0))))
        return say_where(job->reading.error, "the limits", "rule", number);
    const size_t *items =
        matrix->starts && matrix->items ? matrix->items + matrix->starts[number] : NULL;
    return take_sum(job, matrix_row(matrix, number), items, rule);
}

static bool take_objective(struct matrix_reading *job, struct written_row *sum) {
    const mochila_matrix *matrix = job->matrix;
    struct error *error = job->reading.error;
    sum->origin = "the values";
    if (!take_sum(job, matrix->values, NULL, sum))
        return false;
    const char *constant = matrix->constant.size ? number_at(job, matrix->constant, 0) : "0";
    if (!constant)
        return say_where(error, sum->origin, "constant", 0);
    ((struct term *)sum->terms)[sum->count++] = (struct term){constant, CONSTANT_TERM, false};
    for (size_t i = 0; i < matrix->pair_values.size; i++) {
        const size_t *items = &matrix->pair_items[2 * i];
        struct term term = {number_at(job, matrix->pair_values, i), (uint32_t)items[0], false};
        if (!term.number)
            return say_where(error, sum->origin, "pair", i);
        if (!add_pair(&job->reading, term, (uint32_t)items[1], false))
            return false;
    }
    return true;
}

static bool take_matrix(struct reading *reading) {
    struct matrix_reading *job = (struct matrix_reading *)reading;
    const mochila_matrix *matrix = job->matrix;
    struct input *input = reading->input;
    struct error *error = reading->error;
    int decimals = reading->options->decimals;
    struct written_model written = {.minimised = matrix->sense == MOCHILA_MINIMIZE,
                                    .rule_count = (uint32_t)matrix->rule_count};
    bool ok = model_create(&input->model, (uint32_t)matrix->values.size, 1, error) &&
              model_add_bounds(&input->model, error) &&
              matrix_bounds(matrix, -1, decimals, input->model.lower, error) &&
              matrix_bounds(matrix, 1, decimals, input->model.upper, error) &&
              names_add_all(&input->item_names, matrix->item_names, matrix->values.size, error) &&
              names_add_all(&input->row_names, matrix->rule_names, matrix->rule_count, error) &&
              take_objective(job, &written.objective) &&
              (NEW_IN(&reading->arena, written.rules, written.rule_count) || out_of_memory(error));
    for (uint32_t rule = 0; ok && rule < written.rule_count; rule++)
        ok = take_rule(job, rule, &written.rules[rule]);
    return ok && scale_model(reading, &written);
}

bool read_matrix(const mochila_matrix *matrix, const struct input_options *options,
                 const struct warnings *warnings, struct input *input, struct error *error) {
    static const struct format format = {.read = take_matrix};
    struct source nothing = {"the model", (char[]){""}, .cancelled = options->cancelled};
    struct input_options rounding = {.decimals = options->decimals, .sweep = options->sweep};
    struct matrix_reading job = {{&format, &nothing, &rounding, warnings, input, .error = error},
                                 .matrix = matrix};
    input->index = 1;
    return format_read(&job.reading) && input_finish(input, error);
}
