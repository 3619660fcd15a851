#include "io/rules/sweep.h"

#include "core/decimal.h"
#include "core/text.h"
#include "io/float_noise.h"
#include "io/rules/nearest.h"
#include "io/rules/rule_list.h"
#include "io/table/titles.h"
#include "io/text_span.h"
#include "presolve/finish.h"

#include <stdio.h>
#include <strings.h>

enum { FROM, TO, STEP, RANGE_PARTS };

/* The three may add up. */
static const int64_t LARGEST_LIMIT = INT64_MAX / 2;

static bool parse_range(const char *text, struct sweep *sweep, int64_t scaled[RANGE_PARTS]) {
    struct decimal parts[RANGE_PARTS];
    for (int i = 0; i < RANGE_PARTS; i++, text++) {
        text = decimal_scan(skip_blanks(text), &parts[i]);
        if (!text || *(text = skip_blanks(text)) != (i == STEP ? '\0' : ':'))
            return false;
        drop_float_noise(&parts[i]);
        if (decimal_places(&parts[i]) > DECIMAL_MAX_PLACES)
            return false;
        sweep->places = (int)max_i64(sweep->places, decimal_places(&parts[i]));
    }
    for (int i = 0; i < RANGE_PARTS; i++)
        if (!decimal_scale(&parts[i], sweep->places, ROUND_NEAREST, &scaled[i]) ||
            llabs(scaled[i]) > LARGEST_LIMIT)
            return false;
    return true;
}

bool sweep_parse(const char *text, struct sweep *sweep, struct error *error) {
    const char *sign = strrchr(text, '='), *name_end = sign ? sign : text;
    int64_t range[RANGE_PARTS];
    *sweep = (struct sweep){.sets_low = name_end > text && name_end[-1] == '>',
                            .sets_high = name_end > text && name_end[-1] == '<'};
    name_end -= sweep->sets_low || sweep->sets_high;
    struct text_span name = span_trimmed((struct text_span){text, (size_t)(name_end - text)});
    if (name.length >= sizeof sweep->name || !parse_range(sign ? sign + 1 : text, sweep, range))
        return FAIL(
            error, ERROR_INPUT,
            "--sweep needs NAME=FROM:TO:STEP with plain numbers of up to 18 digits, such as "
            "cost=100000:300000:10000, not \"%.60s\"",
            text);
    memcpy(sweep->name, name.at, name.length);
    if (range[STEP] == 0 || (range[STEP] < 0 && range[TO] > range[FROM]))
        return FAIL(error, ERROR_INPUT, "--sweep %.60s: that step never leads to the last limit",
                    text);
    sweep->first = range[FROM];
    sweep->step = range[TO] < range[FROM] ? -llabs(range[STEP]) : range[STEP];
    int64_t steps = (range[TO] - range[FROM]) / sweep->step;
    sweep->count = (uint32_t)min_i64(steps + 1, MOST_SWEEP_LIMITS);
    return steps < MOST_SWEEP_LIMITS ||
           FAIL(error, ERROR_INPUT,
                "--sweep %.60s: that is over the limit of %d solves; take a larger step", text,
                MOST_SWEEP_LIMITS);
}

static bool scale_limit(const struct sweep *sweep, uint32_t place, int places, enum rounding inward,
                        int64_t *scaled) {
    int64_t limit = sweep_limit(sweep, place);
    struct decimal number = {(uint64_t)llabs(limit), -sweep->places, limit < 0, false};
    return decimal_scale(&number, places, inward, scaled);
}

struct row swept_row(const struct sweep *sweep, struct row row, uint32_t place) {
    if (sweep->sets_low)
        scale_limit(sweep, place, row.scale.places, ROUND_UP, &row.low);
    if (sweep->sets_high && !scale_limit(sweep, place, row.scale.places, ROUND_DOWN, &row.high))
        row.high = NO_HIGH; /* as it cannot bind */
    return row;
}

/* A title by itself, as a capacity's row has it, is taken for a rule on that column. */
static struct rule rule_of(const char *text, struct arena *arena) {
    struct rule rule = {0};
    return rule_parse(&rule, text, strlen(text), arena, &(struct error){0})
               ? rule
               : (struct rule){.title = text};
}

static struct rule named_total(const struct sweep *sweep, struct arena *arena) {
    char text[MAX_RULE_BYTES + sizeof " <= 0"];
    snprintf(text, sizeof text, "%s <= 0", sweep->name);
    struct rule rule = rule_of(text, arena);
    return rule.text ? rule : (struct rule){.title = sweep->name};
}

/* With the table's `titles`, two that are typed mean the same if they find one column. Either is
 * NULL for none. */
static bool is_same_title(const struct names *titles, const char *title, const char *typed) {
    if (!title || !typed || strcasecmp(title, typed) == 0)
        return !title == !typed;
    size_t rival, start = 0;
    struct names only = {(char *)title, .starts = &start, .count = 1};
    if (!titles || titles->count == 0)
        return find_title(&only, typed, titles ? SAME_LETTERS : SAME_ROLE, &rival) != NO_COLUMN;
    size_t column = find_title(titles, typed, SAME_ROLE, &rival);
    return column != NO_COLUMN && column == find_title(titles, title, SAME_ROLE, &rival);
}

static bool has_total(const struct names *titles, const struct rule *rule,
                      const struct rule *named) {
    return !rule->group_title == !named->group_title &&
           (!named->group || !rule->group || strcasecmp(rule->group, named->group) == 0) &&
           is_same_title(titles, rule->title, named->title) &&
           is_same_title(titles, rule->group_title, named->group_title);
}

static bool is_capacity(const struct reading *reading, const struct rule *named) {
    const struct input_options *options = reading->options;
    struct text_list typed =
        reading->named.count ? (struct text_list){reading->named.names, reading->named.count}
        : options->weight_columns.count ? options->weight_columns
                                        : (struct text_list){(const char *[]){"weight"}, 1};
    for (uint32_t i = 0; options->capacity && i < typed.count; i++)
        if (has_total(NULL, &(struct rule){.title = typed.at[i]}, named))
            return true;
    return false;
}

/* As a plain file's only row is called, or by its number. */
static bool names_a_place(const char *name) {
    return !*name || strcasecmp(name, "capacity") == 0 || column_by_number(name) != NO_COLUMN;
}

bool add_swept_rule(struct rule_list *rules, struct reading *reading) {
    struct sweep sweep;
    if (!reading->options->sweep)
        return true;
    if (!sweep_parse(reading->options->sweep, &sweep, reading->error))
        return false;
    struct rule named = named_total(&sweep, &reading->arena);
    bool is_limited = names_a_place(sweep.name) || is_capacity(reading, &named);
    for (size_t i = 0; i < rules->count && !is_limited; i++)
        is_limited = has_total(NULL, &rules->at[i], &named);
    if (is_limited)
        return true;
    char limit[DECIMAL_TEXT_SIZE], text[MAX_RULE_BYTES + 2 * DECIMAL_TEXT_SIZE];
    bool last_is_loosest = (sweep.step > 0) != sweep.sets_low;
    decimal_format(sweep_limit(&sweep, last_is_loosest ? sweep.count - 1 : 0), sweep.places, limit);
    const char *point = strchr(limit, '.'); /* which three places would leave in doubt */
    snprintf(text, sizeof text, "%s %s %s%s", sweep.name, sweep.sets_low ? ">=" : "<=", limit,
             point && strlen(point) == sizeof "123" ? "0" : "");
    return rule_list_add(rules, text, strlen(text), "--sweep", 1, reading);
}

static void find_by_name(struct sweep *sweep, const struct input *input) {
    for (uint32_t row = 0; row < input->row_names.count; row++)
        if (*sweep->name && strcmp(name_at(&input->row_names, row), sweep->name) == 0)
            sweep->rows[sweep->row_count++] = row;
}

static void find_by_total(struct sweep *sweep, const struct input *input) {
    struct arena for_all = {0};
    struct rule named = named_total(sweep, &for_all);
    for (uint32_t row = 0; *sweep->name && row < input->row_names.count; row++) {
        struct arena arena = {0};
        struct rule rule = rule_of(name_at(&input->row_names, row), &arena);
        if (has_total(&input->columns.titles, &rule, &named))
            sweep->rows[sweep->row_count++] = row;
        arena_free(&arena);
    }
    arena_free(&for_all);
}

static void find_by_place(struct sweep *sweep, const struct input *input) {
    const char *first = name_at(&input->row_names, 0), *second = name_at(&input->row_names, 1);
    bool is_only = input->model.row_count == 1 || (first && !*first && second && *second);
    size_t row = column_by_number(sweep->name);
    if (row == NO_COLUMN && is_only &&
        (names_a_place(sweep->name) || strcasecmp(sweep->name, "weight") == 0))
        row = 0;
    if (row >= input->model.row_count)
        return;
    sweep->rows[sweep->row_count++] = (uint32_t)row;
    if (column_by_number(sweep->name) != NO_COLUMN)
        snprintf(sweep->name, sizeof sweep->name, "rule %zu", row + 1);
}

/* Of a floor and a cap on one total, a plain = means the cap. */
static void choose_side(struct sweep *sweep, const struct model *model) {
    bool has_high = false, has_low = false, all_equations = true;
    for (uint32_t i = 0; i < sweep->row_count; i++) {
        const struct row *row = &model->rows[sweep->rows[i]];
        has_high |= row->high != NO_HIGH;
        has_low |= row->low != NO_LOW;
        all_equations &= row->low == row->high;
    }
    if (!sweep->sets_low && !sweep->sets_high) {
        sweep->sets_high = has_high || !has_low;
        sweep->sets_low = all_equations || !sweep->sets_high;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < sweep->row_count; i++) {
        const struct row *row = &model->rows[sweep->rows[i]];
        if (sweep->sets_high ? row->high != NO_HIGH || !has_high : row->low != NO_LOW || !has_low)
            sweep->rows[kept++] = sweep->rows[i];
    }
    sweep->row_count = kept;
}

static bool refuse_name(const struct sweep *sweep, const struct input *input, struct error *error) {
    char hint[2 * NEAREST_SIZE];
    struct nearest nearest = nearest_among(&input->row_names, sweep->name);
    if (!*sweep->name)
        return FAIL(error, ERROR_INPUT,
                    "--sweep: there are %u rules, so say which, as in NAME=FROM:TO:STEP",
                    input->model.row_count);
    return FAIL(error, ERROR_INPUT,
                "--sweep: no rule is called \"%.60s\"%s; name one, or give its number from 1 to %u",
                sweep->name, nearest_hint(&nearest, hint), input->model.row_count);
}

static bool has_small_total(const struct model *model, const struct row *row) {
    uint128 total = 0;
    for (uint32_t entry = 0; entry < row->size && total < SUM_LIMIT; entry++) {
        uint32_t item = row_item(row, entry);
        total += (uint128)llabs(row->coefficients[entry]) *
                 (uint128)((int128)max_i64(stated_upper(model, item), 0) -
                           min_i64(stated_lower(model, item), 0));
    }
    return total < SUM_LIMIT;
}

/* A cap that is too large to hold is as good as none, if the total is sure to stay below it. */
static bool can_set(const struct sweep *sweep, uint32_t place, const struct model *model,
                    const struct row *row) {
    return scale_limit(sweep, place, row->scale.places, ROUND_NEAREST, &(int64_t){0}) ||
           (!sweep->sets_low && sweep_limit(sweep, place) > 0 && has_small_total(model, row));
}

bool sweep_find_rows(struct sweep *sweep, const struct input *input, struct error *error) {
    static void (*const finders[])(struct sweep *, const struct input *) = {
        find_by_name, find_by_total, find_by_place};
    if (!NEW_ARRAY(sweep->rows, input->model.row_count))
        return out_of_memory(error);
    for (size_t i = 0; i < COUNT_OF(finders) && sweep->row_count == 0; i++)
        finders[i](sweep, input);
    if (sweep->row_count == 0)
        return refuse_name(sweep, input, error);
    choose_side(sweep, &input->model);
    for (uint32_t i = 0; i < sweep->row_count; i++) {
        const struct row *row = &input->model.rows[sweep->rows[i]];
        if (!can_set(sweep, 0, &input->model, row) ||
            !can_set(sweep, sweep->count - 1, &input->model, row))
            return FAIL(error, ERROR_INPUT,
                        "--sweep: a limit passes 64 bits at the rule's %d decimal places; "
                        "--decimals D rounds to fewer",
                        row->scale.places);
    }
    return true;
}
