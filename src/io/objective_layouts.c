/* The layouts of Zitzler and Thiele, of the mobkp instances and of vOptLib. docs/pareto.md shows
 * them. */
#include "core/decimal.h"
#include "io/format.h"

#include <string.h>
#include <strings.h>

struct layout_parser {
    const struct source *source;
    const char *at, *last; /* the next field, and the one before it */
    uint32_t items, objectives, constraints;
    struct column values[MAX_OBJECTIVES];
    struct column weights[MAX_CONSTRAINTS];
    const char *capacities[MAX_CONSTRAINTS];
    struct points *front;
    struct error *error;
};

static const char *past_comments(const char *at) {
    for (at = next_field(at); *at == '#';)
        split_line(&at, NULL, 0);
    return at;
}

static const char *take_field(struct layout_parser *parser, const char *what) {
    if (!*parser->at) {
        source_error(parser->source, parser->last, parser->error, "the file ends before %s", what);
        return NULL;
    }
    parser->last = parser->at;
    parser->at = past_comments(field_end(parser->at));
    return parser->last;
}

static bool take_count(struct layout_parser *parser, const char *what, uint32_t most,
                       uint32_t *count) {
    const char *field = take_field(parser, "the end of its header");
    return field && read_count(parser->source, field, what, most, count, parser->error);
}

static bool take_objective_count(struct layout_parser *parser) {
    return take_count(parser, "objective count", MAX_OBJECTIVES, &parser->objectives) &&
           (parser->objectives >= 2 ||
            FAIL_AT(parser->source, parser->last, parser->error,
                    "there %s, and a front needs two or more; for one, use mochila solve",
                    parser->objectives ? "is one objective" : "are no objectives"));
}

static bool take_value(struct layout_parser *parser, uint32_t k) {
    const char *field = take_field(parser, "its last value");
    return field && column_add_value(&parser->values[k], parser->source, field, parser->error);
}

static bool take_weight(struct layout_parser *parser, uint32_t row) {
    const char *field = take_field(parser, "its last weight");
    return field && column_add_weight(&parser->weights[row], parser->source, field, parser->error);
}

static bool take_capacity(struct layout_parser *parser, uint32_t row) {
    return (parser->capacities[row] = take_field(parser, "the capacity")) != NULL;
}

static bool expect_end(const struct layout_parser *parser) {
    return !*parser->at ||
           FAIL_AT(parser->source, parser->at, parser->error,
                   "\"%.*s\" is more than the header's %u items and %u objectives need",
                   shown_length(parser->at), parser->at, parser->items, parser->objectives);
}

static bool parse_voptlib(struct layout_parser *parser) {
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

static bool expect_line(const struct layout_parser *parser, size_t fields, const char *what,
                        uint32_t number, uint32_t count) {
    size_t found = fields_on_line(parser->at);
    if (found == 0)
        return FAIL_AT(parser->source, parser->last, parser->error,
                       "the file ends after %u of its %u %ss", number, count, what);
    return found == fields ||
           FAIL_AT(parser->source, parser->at, parser->error,
                   "%s %u of %u has %zu numbers, not %zu", what, number + 1, count, found, fields);
}

static bool parse_mobkp_front(struct layout_parser *parser) {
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

static bool parse_mobkp(struct layout_parser *parser) {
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
static bool take_label(struct layout_parser *parser, const char *label, uint32_t sack,
                       uint32_t item) {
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

static bool take_heading(struct layout_parser *parser, const char *label, uint32_t sack,
                         uint32_t item) {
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

static bool parse_zitzler_thiele(struct layout_parser *parser) {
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

static enum fit fit_layout(const struct format *format, const struct source *source,
                           const struct survey *survey) {
    (void)survey; /* which counts comments too */
    const char *at = past_comments(source->text);
    if (format == &zitzler_thiele_format)
        return starts_with(at, "knapsack") && starts_with(skip_blanks(field_end(at)), "problem")
                   ? FIT_EXACTLY
                   : FIT_NONE;
    size_t lines[3];
    bool counts = peek_count(at) || *at == '0';
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        lines[i] = fields_on_line(at);
        split_line(&at, NULL, 0);
        at = past_comments(at);
    }
    bool opens_right = format == &mobkp_format ? lines[0] == 2 : lines[0] == 1 && lines[2] == 1;
    return counts && opens_right && lines[1] == 1 ? FIT_RESEMBLES : FIT_NONE;
}

static bool read_layout(struct reading *reading, struct error *error) {
    const struct source *source = reading->source;
    const char *first = past_comments(source->text), *capacity = reading->options->capacity;
    struct layout_parser parser = {source, first, first, .front = &reading->input->front,
                                   .error = error};
    bool ok = (reading->format == &mobkp_format     ? parse_mobkp
               : reading->format == &voptlib_format ? parse_voptlib
                                                    : parse_zitzler_thiele)(&parser) &&
              columns_set_capacities(parser.weights, parser.constraints, source, parser.capacities,
                                     capacity, error) &&
              columns_to_input(parser.values, parser.objectives, parser.weights, parser.constraints,
                               source, reading, error);
    if (capacity) /* the file's front is that of another problem */
        parser.front->count = 0;
    columns_free(parser.values, MAX_OBJECTIVES);
    columns_free(parser.weights, MAX_CONSTRAINTS);
    return ok;
}

const struct format mobkp_format = {"mobkp", fit_layout, read_layout, .several_objectives = true};
const struct format voptlib_format = {"voptlib", fit_layout, read_layout,
                                      .several_objectives = true};
const struct format zitzler_thiele_format = {"zitzler-thiele", fit_layout, read_layout,
                                             .several_objectives = true};
