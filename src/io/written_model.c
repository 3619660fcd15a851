#include "io/written_model.h"

#include "io/float_noise.h"
#include "io/row_scale.h"
#include "io/scaling.h"
#include "presolve/bounds.h"
#include "presolve/instance.h"

/* Bounds beyond this are mostly there to say "no bound". */
enum { MODEST_BITS = 10, WIDEST_BITS = 60 };

void point_to_terms(struct written_row *rules, uint32_t count, const struct term *terms,
                    size_t first) {
    for (uint32_t i = 0; terms && i < count; first += rules[i++].count)
        rules[i].terms = terms + first;
}

static bool scale_bound(struct reading *reading, const char *text, enum rounding inward,
                        int64_t *bound, bool *exact) {
    struct decimal number;
    *bound = inward == ROUND_UP ? NO_LOW : NO_HIGH;
    if (!text || !decimal_scan(text, &number))
        return true;
    int length = (int)min_i64(decimal_scan(text, &number) - text, 40);
    if (reading->options->decimals != EXACT_DECIMALS && drop_float_noise(&number) &&
        reading->input->noisy_count++ == 0)
        warn_user(reading->warnings,
                  "%s:%zu: %.*s ends in float noise, which is dropped; --decimals exact keeps it",
                  reading->source->name, source_line(reading->source, text), length, text);
    *exact &= decimal_places(&number) == 0;
    /* One that is too far out to hold is as good as none, since the rules must then give one. */
    return decimal_scale(&number, 0, inward, bound) || number.negative == (inward == ROUND_UP) ||
           REFUSE_AT(reading, text, "the bound %.*s passes 64 bits", length, text);
}

bool scale_bounds(struct reading *reading, uint32_t item, const char *lower, const char *upper,
                  bool *exact) {
    struct model *model = &reading->input->model;
    *exact = true;
    return scale_bound(reading, lower, ROUND_UP, &model->lower[item], exact) &&
           scale_bound(reading, upper, ROUND_DOWN, &model->upper[item], exact);
}

bool apply_capacity_option(struct reading *reading, struct written_model *written) {
    const char **given;
    if (!reading->options->capacity)
        return true;
    if (!NEW_IN(&reading->arena, given, written->rule_count))
        return out_of_memory(reading->error);
    if (!given_capacities(reading, written->rule_count, given))
        return false;
    for (uint32_t i = 0; i < written->rule_count; i++) {
        struct written_row *rule = &written->rules[i];
        char label[LABEL_TEXT_SIZE];
        if (!given[i])
            continue;
        if (rule->low || rule->range)
            return FAIL(reading->error, ERROR_INPUT,
                        "--capacity: %s has a lower limit, and so no capacity; change it in %s",
                        row_label(reading->input, i, label), reading->source->name);
        rule->high = given[i];
        rule->origin = "--capacity";
    }
    return true;
}

static bool has_constant(const struct written_row *sum) {
    for (size_t i = 0; i < sum->count; i++) {
        struct decimal number;
        if (sum->terms[i].item == CONSTANT_TERM && decimal_scan(sum->terms[i].number, &number) &&
            number.digits != 0)
            return true;
    }
    return false;
}

static bool is_knapsack(const struct model *model, const struct written_model *written) {
    bool is = !written->minimised && written->rule_count >= 1 &&
              written->rule_count <= MAX_CONSTRAINTS && !has_constant(&written->objective);
    for (uint32_t item = 0; is && item < model->items; item++)
        is = model->lower[item] == 0 && model->upper[item] >= 0;
    for (uint32_t i = 0; is && i < written->rule_count; i++)
        is = is_knapsack_rule(&written->rules[i]);
    return is;
}

static bool scale_all(struct reading *reading, const struct written_model *written) {
    struct model *model = &reading->input->model;
    model_drop_rows(model);
    reading->is_general =
        reading->pairs.count || reading->options->pairs || !is_knapsack(model, written);
    for (uint32_t i = 0; i < written->rule_count; i++)
        if (!scale_rule(reading, &written->rules[i]))
            return false;
    return scale_objective(reading, 0, &written->objective, written->minimised);
}

bool preview_model(struct reading *reading, const struct written_model *written) {
    const struct warnings *warnings = reading->warnings;
    size_t noisy_count = reading->input->noisy_count;
    if (!NEW_IN(&reading->arena, reading->counts, reading->input->model.items))
        return out_of_memory(reading->error);
    reading->warnings = NULL;
    bool ok = scale_all(reading, written);
    reading->warnings = warnings;
    reading->input->noisy_count = noisy_count;
    return ok;
}

static bool has_bounds_past(const struct model *model, int64_t reach) {
    for (uint32_t item = 0; item < model->items; item++)
        if (model->lower[item] < -reach || model->upper[item] > reach)
            return true;
    return false;
}

static bool may_need_rounding(const struct model *model) {
    int places = model->objectives[0].scale.places;
    for (uint32_t row = 0; row < model->row_count; row++)
        places = (int)max_i64(places, model->rows[row].scale.places);
    return places > FEWEST_AUTOMATIC_PLACES;
}

static void count_within_bounds(struct reading *reading, const struct model *model) {
    for (uint32_t item = 0; item < model->items; item++)
        reading->counts[item] = known_count(model, item);
}

/* On a copy of the bounds, since input_finish must see the user's own. */
static bool count_within_rules(struct reading *reading) {
    const struct model *model = &reading->input->model;
    struct model copy = *model;
    if (!NEW_IN(&reading->arena, copy.lower, model->items) ||
        !NEW_IN(&reading->arena, copy.upper, model->items))
        return out_of_memory(reading->error);
    memcpy(copy.lower, model->lower, model->items * sizeof *copy.lower);
    memcpy(copy.upper, model->upper, model->items * sizeof *copy.upper);
    bool ok = true;
    for (int bits = WIDEST_BITS; ok && bits >= 0; bits -= MODEST_BITS)
        ok = !has_bounds_past(&copy, (int64_t)1 << bits) ||
             derive_bounds(&copy, (int64_t)1 << bits, 0, reading->error);
    free(copy.steps);
    count_within_bounds(reading, &copy);
    return ok;
}

/* How many digits fit depends on the counts, which the rules may bound better than the user has.
 * reading->counts is set if there has been a preview. */
bool scale_model(struct reading *reading, const struct written_model *written) {
    const struct model *model = &reading->input->model;
    if (!reading->counts && has_bounds_past(model, 1 << MODEST_BITS) &&
        !preview_model(reading, written))
        return false;
    if (reading->counts && !may_need_rounding(model))
        count_within_bounds(reading, model);
    else if (reading->counts && !count_within_rules(reading))
        return false;
    return scale_all(reading, written);
}
