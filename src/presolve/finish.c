#include "presolve/finish.h"

#include "core/arrays.h"
#include "core/pairs.h"
#include "presolve/bounds.h"
#include "presolve/knapsack.h"

#include <stdio.h>

/* Each try at smaller sums distrusts bounds of this many bits fewer. */
enum { FIRST_REACH_BITS = 50, REACH_STEP = 10 };

static uint64_t magnitude(int64_t number) {
    return number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
}

static uint64_t largest_count(const struct model *model, uint32_t item) {
    return max_u64(max_u64(magnitude(item_lower(model, item)), magnitude(item_upper(model, item))),
                   1);
}

/* NO_INDEX if the sum is small, and otherwise the item with its largest term. */
static uint32_t overflowing_item(const struct model *model, const struct row *row, uint64_t sum) {
    uint128 largest = 0;
    uint32_t culprit = 0;
    for (uint32_t entry = 0; entry < row->size; entry++) {
        uint32_t item = row_item(row, entry);
        uint128 term = (uint128)magnitude(row->coefficients[entry]) * largest_count(model, item);
        sum = term + sum < SUM_LIMIT ? (uint64_t)term + sum : SUM_LIMIT;
        if (term > largest) {
            largest = term;
            culprit = item;
        }
    }
    return sum < SUM_LIMIT ? NO_INDEX : culprit;
}

/* Spares nearly every sparse row the slow look at each of its items' bounds. */
static bool is_surely_small(const struct row *row, uint64_t largest_of_all) {
    uint128 sum = 0;
    for (uint32_t entry = 0; entry < row->size; entry++)
        sum += magnitude(row->coefficients[entry]);
    return sum < SUM_LIMIT && sum * largest_of_all < SUM_LIMIT;
}

/* Adds the pairs to `sum`. NULL if it stays small, and otherwise the pair at which it does not. */
static const struct item_pair *overflowing_pair(const struct model *model, struct pairs pairs,
                                                uint64_t *sum) {
    for (size_t i = 0; i < pairs.count; i++) {
        const struct item_pair *pair = &pairs.at[i];
        uint128 times =
            (uint128)largest_count(model, pair->first) * largest_count(model, pair->second);
        if (times >= SUM_LIMIT ||
            times * magnitude(pair->value) * PAIR_HEADROOM + *sum >= SUM_LIMIT)
            return pair;
        *sum += (uint64_t)times * magnitude(pair->value) * PAIR_HEADROOM;
    }
    return NULL;
}

static bool check_small_sums(const struct input *input, struct error *error) {
    static const char advice[] = "give it tighter bounds, or round the numbers to fewer places";
    const struct model *model = &input->model;
    char item_text[LABEL_TEXT_SIZE], row_text[LABEL_TEXT_SIZE];
    uint32_t item;
    for (uint32_t k = 0; k < model->objective_count; k++) {
        const struct objective *objective = &model->objectives[k];
        struct row values = {model->items, .coefficients = objective->values};
        uint64_t sum = magnitude(objective->constant);
        if (sum >= SUM_LIMIT)
            return FAIL(error, ERROR_INPUT, "the objective's constant passes 61 bits");
        const struct item_pair *pair = overflowing_pair(model, objective->pairs, &sum);
        if (pair)
            return FAIL(error, ERROR_INPUT,
                        "the pair values can add up past 57 bits, at %s with %s; %s",
                        item_label(input, pair->first, item_text),
                        item_label(input, pair->second, row_text), advice);
        if ((item = overflowing_item(model, &values, sum)) != NO_INDEX)
            return FAIL(error, ERROR_INPUT, "the values can add up past 61 bits, most by %s; %s",
                        item_label(input, item, item_text), advice);
    }
    uint64_t largest = 1;
    for (item = 0; item < model->items; item++)
        largest = max_u64(largest, largest_count(model, item));
    for (uint32_t row = 0; row < model->row_count; row++)
        if (!is_surely_small(&model->rows[row], largest) &&
            (item = overflowing_item(model, &model->rows[row], 0)) != NO_INDEX)
            return FAIL(error, ERROR_INPUT, "%s can add up past 61 bits, most by %s; %s",
                        row_label(input, row, row_text), item_label(input, item, item_text),
                        advice);
    for (item = 0; item < model->items; item++)
        if (largest_count(model, item) >= SUM_LIMIT)
            return FAIL(error, ERROR_INPUT, "a bound of %s passes 61 bits",
                        item_label(input, item, item_text));
    return true;
}

bool has_small_sums(const struct model *model) {
    return check_small_sums(&(struct input){.model = *model}, &(struct error){0});
}

static bool all_equal(const int64_t *numbers, uint32_t count, int64_t number) {
    for (uint32_t i = 0; i < count; i++)
        if (numbers[i] != number)
            return false;
    return true;
}

/* Quantities that come with no lower bounds stay even if all are 1, as the hash counts them. */
static void drop_plain_bounds(struct model *model) {
    if (model->lower && model->upper && all_equal(model->upper, model->items, 1)) {
        free(model->upper);
        model->upper = NULL;
    }
    if (model->lower && all_equal(model->lower, model->items, 0)) {
        free(model->lower);
        model->lower = NULL;
    }
}

static bool tighten_bounds(struct model *model, int64_t reach, uint32_t spare,
                           struct error *error) {
    if (!model_add_bounds(model, error))
        return false;
    if (!model->stated_lower) {
        if (!NEW_ARRAY(model->stated_lower, model->items) ||
            !NEW_ARRAY(model->stated_upper, model->items))
            return out_of_memory(error);
        memcpy(model->stated_lower, model->lower, model->items * sizeof *model->lower);
        memcpy(model->stated_upper, model->upper, model->items * sizeof *model->upper);
    }
    return derive_bounds(model, reach, spare, error);
}

static uint32_t first_unbounded(const struct model *model) {
    for (uint32_t item = 0; item < model->items; item++)
        if (item_lower(model, item) == NO_LOW || item_upper(model, item) == NO_HIGH)
            return item;
    return NO_INDEX;
}

static bool bound_every_item(struct input *input, uint32_t spare, struct error *error) {
    struct model *model = &input->model;
    if (first_unbounded(model) == NO_INDEX)
        return true;
    if (!tighten_bounds(model, INT64_MAX - 1, spare, error))
        return false;
    uint32_t item = first_unbounded(model);
    char label[LABEL_TEXT_SIZE];
    return item == NO_INDEX ||
           FAIL(error, ERROR_INPUT, "%s has no %s bound, and no rule gives it one; state a bound",
                item_label(input, item, label), model->lower[item] == NO_LOW ? "lower" : "upper");
}

static bool make_sums_small(struct input *input, uint32_t spare, struct error *error) {
    struct model *model = &input->model;
    for (int bits = FIRST_REACH_BITS; !check_small_sums(input, error); bits -= REACH_STEP)
        if (bits < 0 || !tighten_bounds(model, (int64_t)1 << bits, spare, error))
            return false;
    return true;
}

static bool finish(struct input *input, uint32_t spare, struct error *error) {
    struct model *model = &input->model;
    bool is_knapsack = has_knapsack_shape(model);
    /* A knapsack's quantity may be any number, even the one that stands for no bound. */
    bool ok = (is_knapsack && !model->lower) || bound_every_item(input, spare, error);
    if (ok && !is_knapsack)
        ok = make_sums_small(input, spare, error);
    drop_plain_bounds(model);
    return ok && (!is_knapsack || knapsack_check_sums(model, error));
}

bool input_finish(struct input *input, struct error *error) {
    return finish(input, 0, error);
}

bool widen_bounds(const struct input *input, uint32_t wanted, struct model *wide,
                  struct error *error) {
    struct input copy = *input;
    struct model *model = &copy.model;
    model->lower = model->upper = NULL;
    model->steps = NULL;
    model->step_count = model->step_room = 0;
    bool ok = model_add_bounds(model, error);
    for (uint32_t item = 0; ok && item < model->items; item++) {
        model->lower[item] = model->stated_lower[item];
        model->upper[item] = model->stated_upper[item];
    }
    ok = ok && finish(&copy, wanted - 1, error);
    *wide = *model;
    return ok;
}

void widened_free(struct model *wide) {
    free(wide->lower);
    free(wide->upper);
    free(wide->steps);
}
