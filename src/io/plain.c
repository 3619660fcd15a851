#include "io/plain.h"

#include "core/decimal.h"

enum { VALUES, WEIGHTS };

static bool read_header(const struct source *source, const char **cursor, const char *capacity,
                        uint32_t *items, struct column *weights, struct error *error) {
    const char *line = *cursor, *fields[2];
    size_t count = split_line(cursor, fields, 2);
    if (count != 2)
        return FAIL_AT(source, line, error,
                       "expected the item count and the capacity with a blank between them, but "
                       "found %zu field%s, starting \"%.*s\"",
                       count, count == 1 ? "" : "s", shown_length(line), line);
    return read_count(source, fields[0], "item count", MAX_ITEMS, items, error) &&
           column_set_capacity(weights, source, fields[1], capacity, error);
}

static bool is_solution_line(const char *at, uint32_t items) {
    size_t count = 0;
    for (; (*at == '0' || *at == '1') && ends_field(at + 1); at = skip_blanks(at + 1))
        count++;
    return count == items && ends_line(*at);
}

static bool read_items(const struct source *source, const char **cursor, uint32_t items,
                       struct column columns[2], struct error *error) {
    const char *line = next_field(source->text), *fields[2];
    for (uint32_t item = 0; item < items; item++) {
        if (!**cursor)
            return FAIL_AT(source, line, error,
                           "the file ends after %u of the %u items that its first line promises",
                           item, items);
        line = *cursor;
        size_t count = split_line(cursor, fields, 2);
        if (count != 2)
            return FAIL_AT(source, line, error,
                           "expected the value and the weight of item %u of %u, but found %zu "
                           "field%s, starting \"%.*s\"",
                           item + 1, items, count, count == 1 ? "" : "s", shown_length(line), line);
        if (!column_add_value(&columns[VALUES], source, fields[0], error) ||
            !column_add_weight(&columns[WEIGHTS], source, fields[1], error))
            return false;
    }
    return true;
}

static bool read_ending(const struct source *source, const char *cursor, uint32_t items,
                        struct error *error) {
    if (is_solution_line(cursor, items))
        split_line(&cursor, NULL, 0);
    return !*cursor ||
           FAIL_AT(source, cursor, error,
                   "more lines than the %u items that the first line promises; only one line of "
                   "%u 0s and 1s may follow them",
                   items, items);
}

bool plain_read(const struct source *source, const struct input_options *options,
                const struct warnings *warnings, struct instance *instance, struct error *error) {
    struct column columns[2] = {0};
    const char *cursor = next_field(source->text);
    uint32_t items = 0;
    bool ok = read_header(source, &cursor, options->capacity, &items, &columns[WEIGHTS], error) &&
              read_items(source, &cursor, items, columns, error) &&
              read_ending(source, cursor, items, error) &&
              columns_to_instance(columns, 1, source, options->decimals, warnings, instance, error);
    column_free(&columns[VALUES]);
    column_free(&columns[WEIGHTS]);
    return ok;
}

void plain_write(const struct instance *instance, FILE *file) {
    const struct constraint *constraint = &instance->constraints[0];
    char value[DECIMAL_TEXT_SIZE], weight[DECIMAL_TEXT_SIZE];
    fprintf(file, "%u %s\n", instance->items,
            decimal_format(constraint->capacity, constraint->scale.places, weight));
    for (uint32_t i = 0; i < instance->items && !ferror(file); i++)
        fprintf(file, "%s %s\n",
                decimal_format(instance->values[i], instance->value_scale.places, value),
                decimal_format(constraint->weights[i], constraint->scale.places, weight));
}
