/* The layouts of Zitzler and Thiele, of the mobkp instances and of vOptLib. docs/pareto.md shows
 * them. */
#include "core/decimal.h"
#include "io/format.h"
#include "presolve/instance.h"

#include <string.h>
#include <strings.h>

static const char *past_comments(const char *at) {
    for (at = next_field(at); *at == '#';)
        split_line(&at, NULL, 0);
    return at;
}

static const char *take_field(struct reading *reading, const char *what) {
    if (!*reading->at) {
        source_error(reading->source, reading->last, reading->error, "the file ends before %s",
                     what);
        return NULL;
    }
    reading->last = reading->at;
    reading->at = past_comments(field_end(reading->at));
    return reading->last;
}

static bool take_count(struct reading *reading, const char *what, uint32_t most, uint32_t *count) {
    const char *field = take_field(reading, "the end of its header");
    return field && read_count(reading->source, field, what, most, count, reading->error);
}

static bool take_objective_count(struct reading *reading) {
    return take_count(reading, "objective count", MAX_OBJECTIVES, &reading->objectives) &&
           (reading->objectives >= 2 ||
            REFUSE_AT(reading, reading->last,
                      "there %s, and a front needs two or more; for one, use mochila solve",
                      reading->objectives ? "is one objective" : "are no objectives"));
}

static bool take_capacity(struct reading *reading, uint32_t row) {
    return (reading->weights[row].capacity = take_field(reading, "the capacity")) != NULL;
}

static bool expect_end(const struct reading *reading) {
    return !*reading->at ||
           REFUSE_AT(reading, reading->at,
                     "\"%.*s\" is more than the header's %u items and %u objectives need",
                     shown_length(reading->at), reading->at, reading->items, reading->objectives);
}

static bool parse_voptlib(struct reading *reading) {
    bool ok =
        take_count(reading, "item count", MAX_VARIABLES, &reading->items) &&
        take_objective_count(reading) &&
        take_count(reading, "constraint count", MAX_ROWS, &reading->constraints) &&
        (reading->constraints > 0 || REFUSE_AT(reading, reading->last, "there is no constraint"));
    for (uint32_t k = 0; ok && k < reading->objectives; k++)
        for (uint32_t item = 0; ok && item < reading->items; item++)
            ok = add_value(reading, k, take_field(reading, "its last value"));
    for (uint32_t row = 0; ok && row < reading->constraints; row++) {
        ok = reserve_constraints(reading, row + 1);
        for (uint32_t item = 0; ok && item < reading->items; item++)
            ok = add_weight(reading, row, take_field(reading, "its last weight"));
        ok = ok && take_capacity(reading, row);
    }
    return ok && expect_end(reading);
}

static size_t fields_on_line(const char *at) {
    size_t count = 0;
    for (; !ends_line(*at) && *at != '#'; at = skip_blanks(field_end(at)))
        count++;
    return count;
}

static bool expect_line(const struct reading *reading, size_t fields, const char *what,
                        uint32_t number, uint32_t count) {
    size_t found = fields_on_line(reading->at);
    if (found == 0)
        return REFUSE_AT(reading, reading->last, "the file ends after %u of its %u %ss", number,
                         count, what);
    return found == fields ||
           REFUSE_AT(reading, reading->at, "%s %u of %u has %zu numbers, not %zu", what, number + 1,
                     count, found, fields);
}

static bool parse_mobkp_front(struct reading *reading) {
    uint32_t count, most = (uint32_t)min_u64(reading->source->size, UINT32_MAX);
    if (fields_on_line(reading->at) != 1)
        return expect_end(reading);
    bool ok = take_count(reading, "point count", most, &count) &&
              points_create(&reading->input->front, count, reading->objectives, reading->error);
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = expect_line(reading, reading->objectives, "point", i, count);
        for (uint32_t k = 0; ok && k < reading->objectives; k++) {
            const char *field = take_field(reading, "its last point");
            const char *end =
                field ? scan_real(field, &point_at(&reading->input->front, i)[k]) : NULL;
            ok = (end && ends_field(end)) ||
                 REFUSE_AT(reading, reading->last, "\"%.*s\" is not a number",
                           shown_length(reading->last), reading->last);
        }
    }
    return ok && (!*reading->at ||
                  REFUSE_AT(reading, reading->at, "the front has more than its %u points", count));
}

static bool parse_mobkp(struct reading *reading) {
    bool ok = take_count(reading, "item count", MAX_VARIABLES, &reading->items) &&
              take_objective_count(reading) && take_capacity(reading, 0);
    for (uint32_t item = 0; ok && item < reading->items; item++) {
        ok = expect_line(reading, reading->objectives + 1, "item", item, reading->items) &&
             add_weight(reading, 0, take_field(reading, "its last weight"));
        for (uint32_t k = 0; ok && k < reading->objectives; k++)
            ok = add_value(reading, k, take_field(reading, "its last value"));
    }
    return ok && parse_mobkp_front(reading);
}

static bool starts_with(const char *text, const char *word) {
    return strncasecmp(text, word, strlen(word)) == 0;
}

/* Passes a word and any colon after it, and first any rule of equals signs. */
static bool take_label(struct reading *reading, const char *label, uint32_t sack, uint32_t item) {
    while (*reading->at == '=')
        take_field(reading, "");
    if (!starts_with(reading->at, label)) {
        const char *place = *reading->at ? reading->at : reading->last;
        return item ? REFUSE_AT(reading, place, "expected \"%s\" for item %u of knapsack %u", label,
                                item, sack)
                    : REFUSE_AT(reading, place, "expected \"%s\" for knapsack %u", label, sack);
    }
    reading->last = reading->at;
    reading->at = skip_blanks(reading->at + strlen(label));
    reading->at = past_comments(reading->at + (*reading->at == ':'));
    return true;
}

static bool take_heading(struct reading *reading, const char *label, uint32_t sack, uint32_t item) {
    if (!take_label(reading, label, sack, item))
        return false;
    char *end;
    uint32_t number = item ? item : sack;
    if (strtoull(reading->at, &end, 10) != number)
        return REFUSE_AT(reading, reading->last, "expected %s %u here", label, number);
    const char *colon = skip_blanks(end);
    reading->at = past_comments(colon + (*colon == ':'));
    return true;
}

static bool parse_zitzler_thiele(struct reading *reading) {
    const char *bracket = reading->at + strcspn(reading->at, "(\r\n");
    if (*bracket != '(')
        return REFUSE_AT(reading, reading->at,
                         "expected \"knapsack problem specification (M knapsacks, N items)\"");
    reading->at = next_field(bracket + 1);
    bool ok = take_objective_count(reading) && take_field(reading, "the item count") &&
              take_count(reading, "item count", MAX_VARIABLES, &reading->items) &&
              take_field(reading, "the first knapsack") &&
              reserve_constraints(reading, reading->objectives);
    reading->constraints = reading->objectives;
    for (uint32_t k = 0; ok && k < reading->objectives; k++) {
        ok = take_heading(reading, "knapsack", k + 1, 0) &&
             take_label(reading, "capacity", k + 1, 0) && take_capacity(reading, k);
        for (uint32_t item = 1; ok && item <= reading->items; item++)
            ok = take_heading(reading, "item", k + 1, item) &&
                 take_label(reading, "weight", k + 1, item) &&
                 add_weight(reading, k, take_field(reading, "its last weight")) &&
                 take_label(reading, "profit", k + 1, item) &&
                 add_value(reading, k, take_field(reading, "its last value"));
    }
    while (ok && *reading->at == '=')
        take_field(reading, "");
    return ok && expect_end(reading);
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

static bool read_layout(struct reading *reading) {
    reading->at = reading->last = past_comments(reading->at);
    bool ok = (reading->format == &mobkp_format     ? parse_mobkp
               : reading->format == &voptlib_format ? parse_voptlib
                                                    : parse_zitzler_thiele)(reading);
    if (reading->options->capacity ||
        has_rules(reading->options)) /* the front is no longer its own */
        reading->input->front.count = 0;
    return ok && set_capacities(reading);
}

const struct format mobkp_format = {"mobkp", fit_layout, read_layout, .several_objectives = true};
const struct format voptlib_format = {"voptlib", fit_layout, read_layout,
                                      .several_objectives = true};
const struct format zitzler_thiele_format = {"zitzler-thiele", fit_layout, read_layout,
                                             .several_objectives = true};
