/* Format 2: any model, with sparse rows. The keys may come in any order. */
#include "io/json/formats.h"
#include "io/written_model.h"
#include "io/written_pairs.h"

struct term_list {
    struct term *at;
    size_t count, room;
};

struct bound_list {
    const char **at; /* NULL for no bound */
    size_t count, room;
};

struct json_model {
    struct written_model written;
    size_t rule_room;
    struct term_list values, terms; /* those of each rule in turn */
    const char *constant;
    struct bound_list lower, upper;
    /* The number of values may not be known until the end. */
    uint32_t highest_item;
    const char *highest_place;
    size_t dense_length;
    const char *dense_place;
    struct json_rule {
        size_t first, items, weights; /* in `terms`, and how many of each have been read */
        bool has_items, has_weights, has_lower, has_upper;
    } rule; /* the one that is being read */
    struct json_pair {
        uint32_t items[2];
        const char *value;
        size_t length;
    } pair; /* likewise */
};

static bool append_term(struct json_cursor *cursor, struct term_list *list, struct term term) {
    if (!GROW(list->at, list->room, list->count + 1))
        return out_of_memory(cursor->reading->error);
    list->at[list->count++] = term;
    return true;
}

static bool read_value(struct json_cursor *cursor) {
    struct term_list *values = &((struct json_model *)cursor->context)->values;
    const char *number = json_take_number(cursor);
    if (values->count == MAX_ITEMS)
        return JSON_REFUSE(cursor, "over the limit of %u items", MAX_ITEMS);
    return number &&
           append_term(cursor, values, (struct term){number, (uint32_t)values->count, false});
}

static bool read_constant(struct json_cursor *cursor) {
    return (((struct json_model *)cursor->context)->constant = json_take_number(cursor)) != NULL;
}

static bool read_sense(struct json_cursor *cursor) {
    struct json_model *model = cursor->context;
    const char *sense = json_take_text(cursor);
    model->written.minimised = sense && strcmp(sense, "minimize") == 0;
    return sense &&
           (model->written.minimised || strcmp(sense, "maximize") == 0 ||
            JSON_REFUSE(cursor, "the sense is maximize or minimize, not \"%.40s\"", sense));
}

static bool read_knapsack_name(struct json_cursor *cursor) {
    return json_take_string(cursor, &cursor->reading->input->knapsack_names);
}

static bool take_limit(struct json_cursor *cursor, const char **limit) {
    *limit = NULL;
    return json_take_null(cursor) || (*limit = json_take_number(cursor));
}

static bool append_bound(struct json_cursor *cursor, struct bound_list *list) {
    return (GROW(list->at, list->room, list->count + 1) || out_of_memory(cursor->reading->error)) &&
           take_limit(cursor, &list->at[list->count++]);
}

static bool read_lower_bound(struct json_cursor *cursor) {
    return append_bound(cursor, &((struct json_model *)cursor->context)->lower);
}

static bool read_upper_bound(struct json_cursor *cursor) {
    return append_bound(cursor, &((struct json_model *)cursor->context)->upper);
}

static bool read_upper_bounds(struct json_cursor *cursor) {
    if (((struct json_model *)cursor->context)->upper.count)
        return JSON_REFUSE(cursor,
                           "\"quantities\" is another word for \"upper\"; give one of them");
    return json_read_list(cursor, read_upper_bound);
}

/* The rule's term at that place. A new one has the weight 1, and the item of the same place. */
static struct term *rule_term(struct json_cursor *cursor, size_t place) {
    struct json_model *model = cursor->context;
    size_t at = model->rule.first + place;
    bool ok = at < model->terms.count ||
              append_term(cursor, &model->terms, (struct term){"1", (uint32_t)place, false});
    return ok ? &model->terms.at[at] : NULL;
}

static bool take_item(struct json_cursor *cursor, uint32_t *from_zero) {
    struct json_model *model = cursor->context;
    const char *field = json_take_number(cursor);
    if (!field)
        return false;
    uint32_t item = peek_count(field);
    if (item > model->highest_item) {
        model->highest_item = item;
        model->highest_place = field;
    }
    *from_zero = item - 1;
    return item > 0 || JSON_REFUSE(cursor, "items are numbered from 1, so none is %.*s",
                                   shown_length(field), field);
}

static bool read_item(struct json_cursor *cursor) {
    struct term *term = rule_term(cursor, ((struct json_model *)cursor->context)->rule.items++);
    return term && take_item(cursor, &term->item);
}

static bool read_weight(struct json_cursor *cursor) {
    struct term *term = rule_term(cursor, ((struct json_model *)cursor->context)->rule.weights++);
    return term && (term->number = json_take_number(cursor));
}

static bool read_items(struct json_cursor *cursor) {
    ((struct json_model *)cursor->context)->rule.has_items = true;
    return json_read_list(cursor, read_item);
}

static bool read_weights(struct json_cursor *cursor) {
    ((struct json_model *)cursor->context)->rule.has_weights = true;
    return json_read_list(cursor, read_weight);
}

static bool read_lower_limit(struct json_cursor *cursor) {
    struct json_model *model = cursor->context;
    model->rule.has_lower = true;
    return take_limit(cursor, &model->written.rules[model->written.rule_count].low);
}

static bool read_upper_limit(struct json_cursor *cursor) {
    struct json_model *model = cursor->context;
    if (model->rule.has_upper)
        return JSON_REFUSE(cursor, "\"capacity\" is another word for \"upper\"; give one of them");
    model->rule.has_upper = true;
    return take_limit(cursor, &model->written.rules[model->written.rule_count].high);
}

static bool check_rule(struct json_cursor *cursor, struct json_model *model) {
    const struct json_rule *rule = &model->rule;
    if (!rule->has_lower && !rule->has_upper)
        return JSON_REFUSE(cursor, "the constraint has neither \"lower\" nor \"upper\"");
    if (!rule->has_items && !rule->has_weights)
        return JSON_REFUSE(cursor, "the constraint has neither \"items\" nor \"weights\"");
    if (rule->has_items)
        return !rule->has_weights || rule->items == rule->weights ||
               JSON_REFUSE(cursor, "the constraint has %zu items, but %zu weights", rule->items,
                           rule->weights);
    if (model->dense_place && rule->weights != model->dense_length)
        return JSON_REFUSE(cursor,
                           "the constraint has %zu weights and no \"items\", but an earlier "
                           "one has %zu",
                           rule->weights, model->dense_length);
    model->dense_place = cursor->at;
    model->dense_length = rule->weights;
    return true;
}

static bool read_constraint(struct json_cursor *cursor) {
    static const struct json_key members[] = {{"name", .read = json_read_constraint_name},
                                              {"lower", .read = read_lower_limit},
                                              {"upper", .read = read_upper_limit},
                                              {"capacity", .read = read_upper_limit},
                                              {"items", .read = read_items},
                                              {"weights", .read = read_weights}};
    struct json_model *model = cursor->context;
    struct written_model *written = &model->written;
    struct names *names = &cursor->reading->input->row_names;
    if (written->rule_count == MAX_ROWS)
        return JSON_REFUSE(cursor, "over the limit of %u constraints", MAX_ROWS);
    if (!GROW(written->rules, model->rule_room, (size_t)written->rule_count + 1))
        return out_of_memory(cursor->reading->error);
    written->rules[written->rule_count] = (struct written_row){.origin = next_field(cursor->at)};
    model->rule = (struct json_rule){.first = model->terms.count};
    if (!json_read_object(cursor, members, COUNT_OF(members)) || !check_rule(cursor, model))
        return false;
    written->rules[written->rule_count++].count = model->terms.count - model->rule.first;
    return names->count == written->rule_count || names_add(names, "", 0, cursor->reading->error);
}

static bool read_pair_part(struct json_cursor *cursor) {
    struct json_pair *pair = &((struct json_model *)cursor->context)->pair;
    size_t place = pair->length++;
    return place < COUNT_OF(pair->items) ? take_item(cursor, &pair->items[place])
                                         : (pair->value = json_take_number(cursor)) != NULL;
}

static bool read_pair(struct json_cursor *cursor) {
    struct json_pair *pair = &((struct json_model *)cursor->context)->pair;
    pair->length = 0;
    return json_read_list(cursor, read_pair_part) &&
           (pair->length == 3 ||
            JSON_REFUSE(cursor, "a pair is a list of two items and a value")) &&
           add_pair(cursor->reading, (struct term){pair->value, pair->items[0], false},
                    pair->items[1], false);
}

static bool check_lengths(const struct reading *reading, const struct json_model *model) {
    size_t values = model->values.count, knapsacks = knapsack_count(reading->input);
    size_t names = reading->input->item_names.count;
    if (model->highest_item > values)
        return REFUSE_AT(reading, model->highest_place, "there is no item %u among %zu values",
                         model->highest_item, values);
    if (model->dense_place && model->dense_length != values)
        return REFUSE_AT(
            reading, model->dense_place,
            "there are %zu values, but the constraint has %zu weights and no \"items\"", values,
            model->dense_length);
    if (knapsacks > 1 && (names ? names * knapsacks != values : values % knapsacks != 0))
        return FAIL(reading->error, ERROR_INPUT,
                    "%s: there are %zu values, which is not one for each item in each of %zu "
                    "knapsacks",
                    reading->source->name, values, knapsacks);
    return (!names || json_check_length(reading, values, names * knapsacks, "names")) &&
           (!model->lower.count ||
            json_check_length(reading, values, model->lower.count, "lower bounds")) &&
           (!model->upper.count ||
            json_check_length(reading, values, model->upper.count, "upper bounds"));
}

static bool make_items(struct reading *reading, const struct json_model *model) {
    uint32_t items = (uint32_t)model->values.count;
    bool exact, ok = model_create(&reading->input->model, items, 1, reading->error) &&
                     model_add_bounds(&reading->input->model, reading->error);
    for (uint32_t item = 0; ok && item < items; item++)
        ok = scale_bounds(reading, item, model->lower.count ? model->lower.at[item] : "0",
                          model->upper.count ? model->upper.at[item] : "1", &exact);
    return ok;
}

static bool make_rows(struct reading *reading, struct json_model *model) {
    struct written_model *written = &model->written;
    struct term_list *values = &model->values;
    if (!GROW(values->at, values->room, values->count + 1))
        return out_of_memory(reading->error);
    values->at[values->count++] =
        (struct term){model->constant ? model->constant : "0", CONSTANT_TERM, false};
    written->objective = (struct written_row){values->at, .count = values->count};
    point_to_terms(written->rules, written->rule_count, model->terms.at, 0);
    return apply_capacity_option(reading, written) && scale_model(reading, written);
}

bool read_json_format_2(struct reading *reading) {
    static const struct json_key members[] = {
        {"format", .read = json_read_version},
        {"comment", .read = json_read_comment},
        {"sense", .read = read_sense},
        {"knapsacks", read_knapsack_name, .is_list = true},
        {"names", json_read_item_name, .is_list = true},
        {"values", read_value, .required = true, .is_list = true},
        {"pairs", read_pair, .is_list = true},
        {"constant", .read = read_constant},
        {"lower", read_lower_bound, .is_list = true},
        {"upper", .read = read_upper_bounds},
        {"quantities", .read = read_upper_bounds},
        {"constraints", read_constraint, .required = true, .is_list = true}};
    struct json_model model = {0};
    bool ok = json_read_document(reading, members, COUNT_OF(members), &model) &&
              check_lengths(reading, &model) && make_items(reading, &model) &&
              make_rows(reading, &model);
    free(model.written.rules);
    free(model.values.at);
    free(model.terms.at);
    free(model.lower.at);
    free(model.upper.at);
    return ok;
}
