/* The layouts of Zitzler and Thiele, of the mobkp instances and of vOptLib. docs/pareto.md shows
 * them. */
#include "core/decimal.h"
#include "io/load.h"
#include "io/table/header.h"
#include "pareto/knapsack.h"
#include "pareto/read.h"

#include <string.h>
#include <strings.h>

struct parser {
    const struct source *source;
    const char *at, *last; /* the next field, and the one before it */
    uint32_t items, objectives, constraints;
    struct column values[MAX_OBJECTIVES];
    struct column weights[MAX_CONSTRAINTS + 1]; /* from 1, as columns_to_instance takes them */
    const char *capacities[MAX_CONSTRAINTS];
    struct points *front;
    struct error *error;
};

static const char *past_comments(const char *at) {
    for (at = next_field(at); *at == '#';)
        split_line(&at, NULL, 0);
    return at;
}

static const char *take_field(struct parser *parser, const char *what) {
    if (!*parser->at) {
        source_error(parser->source, parser->last, parser->error, "the file ends before %s", what);
        return NULL;
    }
    parser->last = parser->at;
    parser->at = past_comments(field_end(parser->at));
    return parser->last;
}

static bool take_count(struct parser *parser, const char *what, uint32_t most, uint32_t *count) {
    const char *field = take_field(parser, "the end of its header");
    return field && read_count(parser->source, field, what, most, count, parser->error);
}

static bool check_objectives(const struct parser *parser) {
    return parser->objectives >= 2 ||
           FAIL_AT(parser->source, parser->last, parser->error,
                   "there %s, and a front needs two or more; for one, use mochila solve",
                   parser->objectives ? "is one objective" : "are no objectives");
}

static bool take_objective_count(struct parser *parser) {
    return take_count(parser, "objective count", MAX_OBJECTIVES, &parser->objectives) &&
           check_objectives(parser);
}

static bool take_value(struct parser *parser, uint32_t k) {
    const char *field = take_field(parser, "its last value");
    return field && column_add_value(&parser->values[k], parser->source, field, parser->error);
}

static bool take_weight(struct parser *parser, uint32_t row) {
    const char *field = take_field(parser, "its last weight");
    return field &&
           column_add_weight(&parser->weights[row + 1], parser->source, field, parser->error);
}

static bool take_capacity(struct parser *parser, uint32_t row) {
    return (parser->capacities[row] = take_field(parser, "the capacity")) != NULL;
}

static bool expect_end(const struct parser *parser) {
    return !*parser->at ||
           FAIL_AT(parser->source, parser->at, parser->error,
                   "\"%.*s\" is more than the header's %u items and %u objectives need",
                   shown_length(parser->at), parser->at, parser->items, parser->objectives);
}

static bool parse_voptlib(struct parser *parser) {
    bool ok = take_count(parser, "item count", MAX_VARIABLES, &parser->items) &&
              take_objective_count(parser) &&
              take_count(parser, "constraint count", MAX_CONSTRAINTS, &parser->constraints) &&
              (parser->constraints > 0 ||
               FAIL_AT(parser->source, parser->last, parser->error, "there is no constraint"));
    for (uint32_t k = 0; ok && k < parser->objectives; k++)
        for (uint32_t item = 0; ok && item < parser->items; item++)
            ok = take_value(parser, k);
    for (uint32_t row = 0; ok && row < parser->constraints; row++) {
        for (uint32_t item = 0; ok && item < parser->items; item++)
            ok = take_weight(parser, row);
        ok = ok && take_capacity(parser, row);
    }
    return ok && expect_end(parser);
}

static size_t fields_on_line(const char *at) {
    size_t count = 0;
    for (; !ends_line(*at) && *at != '#'; at = skip_blanks(field_end(at)))
        count++;
    return count;
}

static bool expect_line(const struct parser *parser, size_t fields, const char *what,
                        uint32_t number, uint32_t count) {
    size_t found = fields_on_line(parser->at);
    if (found == 0)
        return FAIL_AT(parser->source, parser->last, parser->error,
                       "the file ends after %u of its %u %ss", number, count, what);
    return found == fields ||
           FAIL_AT(parser->source, parser->at, parser->error,
                   "%s %u of %u has %zu numbers, not %zu", what, number + 1, count, found, fields);
}

static bool parse_mobkp_front(struct parser *parser) {
    uint32_t count, most = (uint32_t)min_u64(parser->source->size, UINT32_MAX);
    if (fields_on_line(parser->at) != 1)
        return expect_end(parser);
    bool ok = take_count(parser, "point count", most, &count) &&
              points_create(parser->front, count, parser->objectives, parser->error);
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = expect_line(parser, parser->objectives, "point", i, count);
        for (uint32_t k = 0; ok && k < parser->objectives; k++) {
            const char *field = take_field(parser, "its last point");
            const char *end = field ? scan_real(field, &point_at(parser->front, i)[k]) : NULL;
            ok = (end && ends_field(end)) ||
                 FAIL_AT(parser->source, parser->last, parser->error, "\"%.*s\" is not a number",
                         shown_length(parser->last), parser->last);
        }
    }
    return ok && (!*parser->at || FAIL_AT(parser->source, parser->at, parser->error,
                                          "the front has more than its %u points", count));
}

static bool parse_mobkp(struct parser *parser) {
    parser->constraints = 1;
    bool ok = take_count(parser, "item count", MAX_VARIABLES, &parser->items) &&
              take_objective_count(parser) && take_capacity(parser, 0);
    for (uint32_t item = 0; ok && item < parser->items; item++) {
        ok = expect_line(parser, parser->objectives + 1, "item", item, parser->items) &&
             take_weight(parser, 0);
        for (uint32_t k = 0; ok && k < parser->objectives; k++)
            ok = take_value(parser, k);
    }
    return ok && parse_mobkp_front(parser);
}

static bool starts_with(const char *text, const char *word) {
    return strncasecmp(text, word, strlen(word)) == 0;
}

/* Passes a word and any colon after it, and first any rule of equals signs. */
static bool take_label(struct parser *parser, const char *label, uint32_t sack, uint32_t item) {
    while (*parser->at == '=')
        take_field(parser, "");
    if (!starts_with(parser->at, label)) {
        const char *place = *parser->at ? parser->at : parser->last;
        return item ? FAIL_AT(parser->source, place, parser->error,
                              "expected \"%s\" for item %u of knapsack %u", label, item, sack)
                    : FAIL_AT(parser->source, place, parser->error,
                              "expected \"%s\" for knapsack %u", label, sack);
    }
    parser->last = parser->at;
    parser->at = skip_blanks(parser->at + strlen(label));
    parser->at = past_comments(parser->at + (*parser->at == ':'));
    return true;
}

static bool take_heading(struct parser *parser, const char *label, uint32_t sack, uint32_t item) {
    if (!take_label(parser, label, sack, item))
        return false;
    char *end;
    uint32_t number = item ? item : sack;
    if (strtoull(parser->at, &end, 10) != number)
        return FAIL_AT(parser->source, parser->last, parser->error, "expected %s %u here", label,
                       number);
    const char *colon = skip_blanks(end);
    parser->at = past_comments(colon + (*colon == ':'));
    return true;
}

static bool parse_zitzler_thiele(struct parser *parser) {
    const char *bracket = parser->at + strcspn(parser->at, "(\r\n");
    if (*bracket != '(')
        return FAIL_AT(parser->source, parser->at, parser->error,
                       "expected \"knapsack problem specification (M knapsacks, N items)\"");
    parser->at = next_field(bracket + 1);
    bool ok = take_objective_count(parser) && take_field(parser, "the item count") &&
              take_count(parser, "item count", MAX_VARIABLES, &parser->items) &&
              take_field(parser, "the first knapsack");
    parser->constraints = parser->objectives;
    for (uint32_t k = 0; ok && k < parser->objectives; k++) {
        ok = take_heading(parser, "knapsack", k + 1, 0) &&
             take_label(parser, "capacity", k + 1, 0) && take_capacity(parser, k);
        for (uint32_t item = 1; ok && item <= parser->items; item++)
            ok = take_heading(parser, "item", k + 1, item) &&
                 take_label(parser, "weight", k + 1, item) && take_weight(parser, k) &&
                 take_label(parser, "profit", k + 1, item) && take_value(parser, k);
    }
    while (ok && *parser->at == '=')
        take_field(parser, "");
    return ok && expect_end(parser);
}

static const struct layout {
    const char *name;
    bool (*parse)(struct parser *parser);
} ZITZLER_THIELE = {"zitzler-thiele", parse_zitzler_thiele}, MOBKP = {"mobkp", parse_mobkp},
  VOPTLIB = {"voptlib", parse_voptlib}, *const LAYOUTS[] = {&ZITZLER_THIELE, &MOBKP, &VOPTLIB};

static const struct layout *layout_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(LAYOUTS); i++)
        if (strcmp(name, LAYOUTS[i]->name) == 0)
            return LAYOUTS[i];
    return NULL;
}

static const struct layout *layout_of(const struct source *source) {
    const char *at = past_comments(source->text);
    if (starts_with(at, "knapsack") && starts_with(skip_blanks(field_end(at)), "problem"))
        return &ZITZLER_THIELE;
    size_t lines[3];
    bool counts = peek_count(at) || *at == '0';
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        lines[i] = fields_on_line(at);
        split_line(&at, NULL, 0);
        at = past_comments(at);
    }
    if (counts && lines[0] == 1 && lines[1] == 1 && lines[2] == 1)
        return &VOPTLIB;
    return counts && lines[0] == 2 && lines[1] == 1 ? &MOBKP : NULL;
}

static bool assemble(struct parser *parser, const struct input_options *options,
                     const struct warnings *warnings, struct knapsack *knapsack) {
    const struct source *source = parser->source;
    if (!columns_set_capacities(parser->weights + 1, parser->constraints, source,
                                parser->capacities, options->capacity, parser->error))
        return false;
    parser->weights[0] = parser->values[0];
    if (!columns_to_instance(parser->weights, parser->constraints, source, options->decimals,
                             warnings, &knapsack->instance, parser->error))
        return false;
    knapsack->values[knapsack->objectives++] = knapsack->instance.values;
    knapsack->scales[0] = knapsack->instance.value_scale;
    for (uint32_t k = 1; k < parser->objectives; k++) {
        struct constraint row = {.weights = calloc((size_t)parser->items + 1, sizeof(int64_t))};
        if (!(knapsack->values[knapsack->objectives++] = row.weights))
            return out_of_memory(parser->error);
        if (!column_scale(&parser->values[k], source, options->decimals, warnings, &row,
                          parser->error))
            return false;
        knapsack->scales[k] = row.scale;
    }
    return true;
}

static int64_t divide_nearest(int64_t value, int64_t unit) {
    return (int64_t)(((int128)value + (value < 0 ? -unit : unit) / 2) / unit);
}

/* Differences of two solutions' values must fit too. */
static bool sums_fit(const int64_t *values, uint32_t items, int64_t unit) {
    int128 sum = 0;
    for (uint32_t item = 0; item < items; item++) {
        int128 value = unit > 1 ? divide_nearest(values[item], unit) : values[item];
        sum += value < 0 ? -value : value;
    }
    return sum <= INT64_MAX / 2;
}

/* The readers keep as many places as solve has room for, which can be too many here. */
static bool fit_sums(struct knapsack *knapsack, const char *name, int decimals,
                     const struct warnings *warnings, struct error *error) {
    enum { FEWEST_PLACES = 6 }; /* as in the readers' own rounding */
    uint32_t items = knapsack->instance.items;
    for (uint32_t k = 0; k < knapsack->objectives; k++) {
        int64_t *values = knapsack->values[k], unit = 1;
        int places = knapsack->scales[k].places;
        for (; !sums_fit(values, items, unit); places--, unit *= 10)
            if (decimals >= 0 || places <= FEWEST_PLACES)
                return FAIL(error, ERROR_INPUT,
                            "%s: the values of objective %u add up past 62 bits%s", name, k + 1,
                            places ? "; --decimals D rounds to fewer places" : "");
        if (unit == 1)
            continue;
        for (uint32_t item = 0; item < items; item++)
            values[item] = divide_nearest(values[item], unit);
        knapsack->scales[k] = (struct scale){places, true};
        warn_user(warnings,
                  "%s: the values of objective %u add up past 62 bits; rounding them to %d places",
                  name, k + 1, places);
    }
    knapsack->instance.value_scale = knapsack->scales[0];
    return true;
}

static void close_column(struct column *column, const struct input_options *options,
                         struct knapsack_input *input) {
    if (options->decimals == AUTOMATIC_DECIMALS)
        input->noisy_count += column->noisy_count;
    column_free(column);
}

static bool parse_layout(const struct layout *layout, const struct source *source,
                         const struct input_options *options,
                         const struct objective_columns *stated, const struct warnings *warnings,
                         struct knapsack_input *input, struct error *error) {
    if (has_table_options(options) || stated->count > 0)
        return FAIL(error, ERROR_INPUT,
                    "%s: options for a table's columns, marks and lines do not apply to %s",
                    source->name, layout->name);
    const char *first = past_comments(source->text);
    struct parser parser = {source, first, first, .front = &input->front, .error = error};
    bool ok = layout->parse(&parser) && assemble(&parser, options, warnings, &input->knapsack);
    input->format = layout->name;
    if (options->capacity) /* the file's front is that of another problem */
        input->front.count = 0;
    for (uint32_t k = 0; k < MAX_OBJECTIVES; k++)
        close_column(&parser.values[k], options, input);
    for (uint32_t row = 1; row <= MAX_CONSTRAINTS; row++)
        close_column(&parser.weights[row], options, input);
    return ok;
}

static void take_over_table(struct input *table, struct knapsack_input *input) {
    struct knapsack *knapsack = &input->knapsack;
    *knapsack = (struct knapsack){table->instance,
                                  1 + table->more_objective_count,
                                  {table->instance.values},
                                  {table->instance.value_scale}};
    for (uint32_t k = 1; k < knapsack->objectives; k++) {
        knapsack->values[k] = table->more_objectives[k - 1].values;
        knapsack->scales[k] = table->more_objectives[k - 1].scale;
        table->more_objectives[k - 1].values = NULL;
    }
    for (uint32_t k = 0; k < knapsack->objectives; k++)
        for (uint32_t item = 0; input->minimised[k] && item < knapsack->instance.items; item++)
            knapsack->values[k][item] *= -1;
    input->format = table->format;
    input->noisy_count = table->noisy_count;
    input->columns = table->columns;
    table->columns = (struct column_uses){0};
    input->item_names = table->item_names;
    input->objective_names = table->objective_names;
    table->instance = (struct instance){0};
    table->item_names = table->objective_names = (struct names){0};
}

/* Of the formats that solve reads, only a table can have several objectives. */
static bool parse_table(struct source *source, struct input_options options,
                        const struct objective_columns *stated, const struct warnings *warnings,
                        struct knapsack_input *input, struct error *error) {
    if (options.format && strcmp(options.format, "csv") != 0 && strcmp(options.format, "tsv") != 0)
        return FAIL(error, ERROR_INPUT,
                    "--format: \"%.40s\" is not one of: csv, mobkp, voptlib, zitzler-thiele",
                    options.format);
    if (!options.format && !stated->count && !has_table_options(&options) &&
        !has_table_header(source, &options))
        return FAIL(error, ERROR_INPUT,
                    "%s: this is not a layout with several objectives: mobkp, voptlib, "
                    "zitzler-thiele, or a table with --maximize or --minimize for each; for one "
                    "objective, use mochila solve",
                    source->name);
    struct input table;
    options.format = "csv";
    if (!read_objective_table(source, options, stated, warnings, &table, input->minimised, error))
        return false;
    take_over_table(&table, input);
    input_free(&table);
    return input->knapsack.instance.items <= MAX_VARIABLES ||
           FAIL(error, ERROR_INPUT, "%s: over the limit of %d items", source->name, MAX_VARIABLES);
}

bool parse_knapsack(struct source *source, const struct input_options *options,
                    const struct objective_columns *stated, const struct warnings *warnings,
                    struct knapsack_input *input, struct error *error) {
    *input = (struct knapsack_input){0};
    if (!*past_comments(source->text))
        return FAIL_AT(source, source->text, error, "the file is empty");
    const struct layout *layout =
        options->format ? layout_named(options->format) : layout_of(source);
    return (layout ? parse_layout(layout, source, options, stated, warnings, input, error)
                   : parse_table(source, *options, stated, warnings, input, error)) &&
           fit_sums(&input->knapsack, source->name, options->decimals, warnings, error);
}

bool read_knapsack(const char *path, const struct input_options *options,
                   const struct objective_columns *stated, const struct warnings *warnings,
                   struct knapsack_input *input, struct error *error) {
    struct source source;
    *input = (struct knapsack_input){0};
    if (!source_load_as(&source, path, (struct encoding){options->encoding, .option = "--encoding"},
                        error))
        return false;
    bool ok = parse_knapsack(&source, options, stated, warnings, input, error);
    source_free(&source);
    return ok;
}

void knapsack_input_free(struct knapsack_input *input) {
    knapsack_free(&input->knapsack);
    names_free(&input->item_names);
    names_free(&input->objective_names);
    column_uses_free(&input->columns);
    free(input->front.at);
}
