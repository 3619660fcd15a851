#include "api/model_arrays.h"

#include "core/arrays.h"
#include "core/decimal.h"
#include "core/pairs.h"
#include "core/sort.h"
#include "presolve/finish.h"

static bool are_places(int decimals) {
    return decimals >= 0 && decimals <= DECIMAL_MAX_PLACES;
}

static bool check_sizes(const mochila_model *given, struct error *error) {
    if (given->items > MAX_ITEMS || given->rule_count > MAX_ROWS)
        return FAIL(error, ERROR_INPUT, "a model has up to %u items and %u rules", MAX_ITEMS,
                    MAX_ROWS);
    if ((given->items > 0 && !given->values) || (given->rule_count > 0 && !given->rules))
        return FAIL(error, ERROR_INPUT, "the model's %s are NULL",
                    given->items > 0 && !given->values ? "values" : "rules");
    if (given->sense != MOCHILA_MAXIMIZE && given->sense != MOCHILA_MINIMIZE)
        return FAIL(error, ERROR_INPUT, "the sense must be MOCHILA_MAXIMIZE or MOCHILA_MINIMIZE");
    return are_places(given->decimals) ||
           FAIL(error, ERROR_INPUT, "the values must have 0 to %d decimals", DECIMAL_MAX_PLACES);
}

static bool take_objective(struct objective *objective, const mochila_model *given,
                           struct error *error) {
    objective->minimised = given->sense == MOCHILA_MINIMIZE;
    objective->scale.places = given->decimals;
    for (size_t item = 0; item < given->items; item++) {
        if (given->values[item] == INT64_MIN)
            return FAIL(error, ERROR_INPUT, "the value of item %zu passes 63 bits", item + 1);
        objective->values[item] = in_own_sign(objective, given->values[item]);
    }
    if (given->constant == INT64_MIN)
        return FAIL(error, ERROR_INPUT, "the constant passes 63 bits");
    objective->constant = in_own_sign(objective, given->constant);
    return true;
}

static bool take_bounds(struct model *model, const mochila_model *given, struct error *error) {
    if (!given->lower && !given->upper)
        return true;
    if (!model_add_bounds(model, error))
        return false;
    if (given->lower)
        memcpy(model->lower, given->lower, model->items * sizeof *model->lower);
    if (given->upper)
        memcpy(model->upper, given->upper, model->items * sizeof *model->upper);
    return true;
}

static bool take_pairs(struct model *model, const mochila_model *given, struct error *error) {
    struct objective *objective = &model->objectives[0];
    if (given->pair_count > 0 && !given->pairs)
        return FAIL(error, ERROR_INPUT, "the model's pairs are NULL");
    if (given->pair_count == SIZE_MAX || !NEW_ARRAY(objective->pairs.at, given->pair_count))
        return out_of_memory(error);
    for (size_t i = 0; i < given->pair_count; i++) {
        mochila_pair pair = given->pairs[i];
        if (pair.first >= given->items || pair.second >= given->items)
            return FAIL(error, ERROR_INPUT, "pair %zu is past the model's %zu items", i + 1,
                        given->items);
        if (pair.value == INT64_MIN)
            return FAIL(error, ERROR_INPUT, "the value of pair %zu passes 63 bits", i + 1);
        objective->pairs.at[objective->pairs.count++] = (struct item_pair){
            (uint32_t)pair.first, (uint32_t)pair.second, in_own_sign(objective, pair.value)};
    }
    return settle_pairs(model, error);
}

static bool take_names(struct input *input, const mochila_model *given, struct error *error) {
    bool ok = names_add_all(&input->item_names, given->item_names, given->items, error);
    bool rules_have_names = false;
    for (size_t rule = 0; rule < given->rule_count; rule++)
        rules_have_names |= given->rules[rule].name != NULL;
    for (size_t rule = 0; ok && rules_have_names && rule < given->rule_count; rule++)
        ok = names_add_all(&input->row_names, &given->rules[rule].name, 1, error);
    return ok;
}

/* Each key is an item and then its place in the rule, so that sorting them orders the entries. */
static bool take_entries(struct input *input, const mochila_rule *rule, uint64_t *keys,
                         struct error *error) {
    uint32_t number = input->model.row_count - 1;
    struct row *row = &input->model.rows[number];
    char label[LABEL_TEXT_SIZE];
    bool rises = true;
    for (uint32_t entry = 0; entry < row->size; entry++) {
        if (rule->items[entry] >= input->model.items)
            return FAIL(error, ERROR_INPUT, "entry %u of %s is past the model's %u items",
                        entry + 1, row_label(input, number, label), input->model.items);
        keys[entry] = (uint64_t)rule->items[entry] << 32 | entry;
        rises &= entry == 0 || keys[entry] > keys[entry - 1];
    }
    if (!rises)
        qsort(keys, row->size, sizeof *keys, compare_u64);
    for (uint32_t entry = 0; entry < row->size; entry++) {
        row->items[entry] = (uint32_t)(keys[entry] >> 32);
        row->coefficients[entry] =
            rule->coefficients ? rule->coefficients[(uint32_t)keys[entry]] : 1;
        if (entry > 0 && row->items[entry] == row->items[entry - 1])
            return FAIL(error, ERROR_INPUT, "%s has item %u twice", row_label(input, number, label),
                        row->items[entry] + 1);
    }
    return true;
}

static bool take_rule(struct input *input, const mochila_rule *rule, uint64_t *keys,
                      struct error *error) {
    struct model *model = &input->model;
    char label[LABEL_TEXT_SIZE];
    bool dense = !rule->items && rule->size > 0;
    if (dense ? rule->size != model->items : rule->size > model->items)
        return FAIL(error, ERROR_INPUT, "%s has %zu entries%s, and the model %u items",
                    row_label(input, model->row_count, label), rule->size,
                    dense ? " and no list of items" : "", model->items);
    if (!are_places(rule->decimals))
        return FAIL(error, ERROR_INPUT, "%s must have 0 to %d decimals",
                    row_label(input, model->row_count, label), DECIMAL_MAX_PLACES);
    struct row *row = dense ? model_add_dense_row(model, error)
                            : model_add_row(model, (uint32_t)rule->size, error);
    if (!row)
        return false;
    row->low = rule->low;
    row->high = rule->high;
    row->scale.places = rule->decimals;
    for (uint32_t item = 0; dense && item < model->items; item++)
        row->coefficients[item] = rule->coefficients ? rule->coefficients[item] : 1;
    return !rule->items || take_entries(input, rule, keys, error);
}

bool input_from_arrays(struct input *input, const mochila_model *given, struct error *error) {
    struct model *model = &input->model;
    uint64_t *keys = NULL;
    input->index = 1;
    bool ok = check_sizes(given, error) && model_create(model, (uint32_t)given->items, 1, error) &&
              take_objective(&model->objectives[0], given, error) &&
              take_bounds(model, given, error) && take_pairs(model, given, error) &&
              take_names(input, given, error) &&
              (NEW_ARRAY(keys, model->items) || out_of_memory(error));
    for (size_t rule = 0; ok && rule < given->rule_count; rule++)
        ok = take_rule(input, &given->rules[rule], keys, error);
    free(keys);
    return ok && input_finish(input, error);
}
