/* Models from arrays, and their results, through the public header alone. */
#include "mochila/mochila.h"
#include "support/testing.h"

#include <math.h>
#include <string.h>

#define assert_ok(call) assert_int_equal(call, MOCHILA_OK)

enum { MOST_ITEMS = 4, MOST_RULES = 3 };

struct random_model {
    mochila_model model;
    int64_t values[MOST_ITEMS], lower[MOST_ITEMS], upper[MOST_ITEMS];
    mochila_rule rules[MOST_RULES];
    size_t items[MOST_RULES][MOST_ITEMS];
    int64_t coefficients[MOST_RULES][MOST_ITEMS];
};

static void fill_rule(struct random_model *made, size_t number, struct dice *dice) {
    size_t items = made->model.items;
    bool dense = roll(dice, 0, 2) == 0;
    int64_t limit = roll(dice, -4, 6), kind = roll(dice, 0, 4), first = roll(dice, 0, 9);
    made->rules[number] =
        (mochila_rule){.low = kind >= 2 ? limit : MOCHILA_NO_LOW,
                       .high = kind <= 2 ? limit + roll(dice, -1, 4) : MOCHILA_NO_HIGH,
                       .size = dense ? items : (size_t)roll(dice, 0, (int64_t)items),
                       .items = dense ? NULL : made->items[number],
                       .coefficients = roll(dice, 0, 4) ? made->coefficients[number] : NULL};
    for (size_t entry = 0; entry < items; entry++) {
        made->items[number][entry] = (entry + (size_t)first) % items;
        made->coefficients[number][entry] = roll(dice, -3, 5);
    }
}

static void fill_model(struct random_model *made, struct dice *dice) {
    made->model = (mochila_model){.sense = roll(dice, 0, 1) ? MOCHILA_MINIMIZE : MOCHILA_MAXIMIZE,
                                  .items = (size_t)roll(dice, 0, MOST_ITEMS),
                                  .values = made->values,
                                  .constant = roll(dice, 0, 1) * roll(dice, -9, 9),
                                  .lower = made->lower,
                                  .upper = made->upper,
                                  .rule_count = (size_t)roll(dice, 0, MOST_RULES),
                                  .rules = made->rules};
    for (size_t item = 0; item < made->model.items; item++) {
        made->values[item] = roll(dice, -6, 6);
        made->lower[item] = roll(dice, 0, 1) * roll(dice, -2, 1);
        made->upper[item] = made->lower[item] + roll(dice, 0, 3);
    }
    for (size_t rule = 0; rule < made->model.rule_count; rule++)
        fill_rule(made, rule, dice);
}

static int64_t total_of(const mochila_rule *rule, const int64_t *counts) {
    int64_t total = 0;
    for (size_t entry = 0; entry < rule->size; entry++)
        total += (rule->coefficients ? rule->coefficients[entry] : 1) *
                 counts[rule->items ? rule->items[entry] : entry];
    return total;
}

/* Under the rules whose bits are set in `in_use`, or MOCHILA_NO_VALUE. */
static int64_t enumerated_optimum(const mochila_model *model, unsigned in_use) {
    int64_t best = MOCHILA_NO_VALUE, counts[MOST_ITEMS] = {0};
    for (unsigned point = 0; point < 1U << 2 * model->items; point++) {
        int64_t value = model->constant;
        bool fits = true;
        for (size_t item = 0; item < model->items; item++) {
            counts[item] = model->lower[item] + (point >> 2 * item & 3);
            fits &= counts[item] <= model->upper[item];
            value += model->values[item] * counts[item];
        }
        for (size_t rule = 0; rule < model->rule_count; rule++) {
            int64_t total = total_of(&model->rules[rule], counts);
            fits &= !(in_use >> rule & 1) ||
                    (total >= model->rules[rule].low && total <= model->rules[rule].high);
        }
        bool improves = model->sense == MOCHILA_MINIMIZE ? value < best : value > best;
        if (fits && (best == MOCHILA_NO_VALUE || improves))
            best = value;
    }
    return best;
}

static void assert_optimal(const mochila_model *model, const mochila_result *result) {
    int64_t counts[MOST_ITEMS] = {0};
    assert_int_equal(mochila_result_outcome(result), MOCHILA_OPTIMAL);
    assert_int_equal(mochila_result_bound(result), mochila_result_value(result));
    for (size_t item = 0; item < model->items; item++)
        counts[item] = mochila_result_count(result, item);
    for (size_t rule = 0; rule < model->rule_count; rule++)
        assert_int_equal(mochila_result_total(result, rule), total_of(&model->rules[rule], counts));
}

static void assert_infeasible(const mochila_model *model, const mochila_result *result) {
    unsigned conflict = 0;
    assert_int_equal(mochila_result_outcome(result), MOCHILA_INFEASIBLE);
    assert_true(isinf(mochila_result_gap(result)));
    for (size_t place = 0; place < mochila_result_conflict_size(result); place++) {
        size_t rule = mochila_result_conflict_rule(result, place);
        assert_string_equal(mochila_result_conflict_name(result, place),
                            ((const char *[]){"rule 1", "rule 2", "rule 3"})[rule]);
        conflict |= 1U << rule;
    }
    assert_int_equal(enumerated_optimum(model, conflict), MOCHILA_NO_VALUE);
}

static void results_agree_with_enumeration(void **state) {
    (void)state;
    struct dice dice = {1};
    int infeasible = 0;
    for (int round = 0; round < 1000; round++) {
        struct random_model made;
        mochila_instance *instance;
        mochila_result *result;
        mochila_error error;
        fill_model(&made, &dice);
        assert_ok(mochila_instance_create_model(&made.model, &instance, NULL));
        if (mochila_solve(instance, NULL, &result, &error) != MOCHILA_OK)
            fail_msg("round %d: %s", round, error.message);
        mochila_instance_free(instance);
        int64_t optimum = enumerated_optimum(&made.model, ~0U);
        assert_int_equal(mochila_result_value(result), optimum);
        assert_int_equal(mochila_result_sense(result), made.model.sense);
        (optimum == MOCHILA_NO_VALUE ? assert_infeasible : assert_optimal)(&made.model, result);
        infeasible += optimum == MOCHILA_NO_VALUE;
        mochila_result_free(result);
    }
    assert_in_range(infeasible, 200, 800);
}

static void names_and_decimals_come_back(void **state) {
    (void)state;
    const mochila_rule rules[] = {{.low = 1, .high = 1, .size = 2},
                                  {"mass", 0, 75, 2, NULL, (int64_t[]){80, 70}, 1}};
    mochila_model model = {.items = 2,
                           .values = (int64_t[]){250, 125},
                           .decimals = 2,
                           .item_names = (const char *[]){"oak", "pine"},
                           .rule_count = 2,
                           .rules = rules};
    mochila_instance *instance;
    assert_ok(mochila_instance_create_model(&model, &instance, NULL));
    assert_string_equal(mochila_instance_item_name(instance, 1), "pine");
    assert_string_equal(mochila_instance_rule_name(instance, 1), "mass");
    assert_int_equal(mochila_instance_rules(instance), 2);
    assert_int_equal(mochila_instance_decimals(instance), 2);
    assert_int_equal(mochila_instance_rule_decimals(instance, 1), 1);
    assert_int_equal(mochila_instance_knapsacks(instance), 1);
    mochila_instance_free(instance);
}

static void assert_refuses(mochila_model model, const char *cause) {
    mochila_instance *instance;
    mochila_error error;
    assert_int_equal(mochila_instance_create_model(&model, &instance, &error), MOCHILA_ERROR_INPUT);
    assert_null(instance);
    if (!strstr(error.message, cause))
        fail_msg("%s", error.message);
}

static void a_bad_model_is_refused_with_its_cause(void **state) {
    (void)state;
    const int64_t values[] = {1, 2};
    const struct {
        mochila_rule rule;
        const char *cause;
    } cases[] = {{{"pair", .size = 2, .items = (size_t[]){1, 1}}, "\"pair\" has item 2 twice"},
                 {{.size = 1, .items = (size_t[]){2}}, "past the model's 2 items"},
                 {{.size = 1}, "no list of items"},
                 {{.decimals = -1}, "0 to 60 decimals"},
                 {{.size = 2, .coefficients = (int64_t[]){INT64_MIN, 1}}, "past 61 bits"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refuses(
            (mochila_model){.items = 2, .values = values, .rule_count = 1, .rules = &cases[i].rule},
            cases[i].cause);
    assert_refuses((mochila_model){.items = 2}, "values are NULL");
    assert_refuses((mochila_model){.rule_count = 1}, "rules are NULL");
    assert_refuses(
        (mochila_model){.items = 2, .values = values, .upper = (int64_t[]){1, MOCHILA_NO_HIGH}},
        "item 2 has no upper bound");
}

static void the_best_solutions_are_listed_in_order(void **state) {
    const int64_t costs[] = {2, 5}, loads[] = {1, 3}, upper[] = {MOCHILA_NO_HIGH, MOCHILA_NO_HIGH};
    const mochila_rule load = {.low = 3, .high = MOCHILA_NO_HIGH, .size = 2, .coefficients = loads};
    const mochila_model model = {.sense = MOCHILA_MINIMIZE,
                                 .items = 2,
                                 .values = costs,
                                 .upper = upper,
                                 .rule_count = 1,
                                 .rules = &load};
    const int64_t counts[][2] = {{0, 1}, {3, 0}, {1, 1}, {4, 0}};
    mochila_instance *instance;
    mochila_options *options;
    mochila_result *result;
    assert_ok(mochila_instance_create_model(&model, &instance, NULL));
    assert_ok(mochila_options_create(&options, NULL));
    assert_int_equal(mochila_options_set(options, "best", "0", NULL), MOCHILA_ERROR_INPUT);
    assert_ok(mochila_options_set(options, "best", "4", NULL));
    assert_ok(mochila_solve(instance, options, &result, NULL));
    assert_int_equal(mochila_result_best_size(result), COUNT_OF(counts));
    assert_true(mochila_result_best_proved(result));
    for (size_t place = 0; place < COUNT_OF(counts); place++) {
        assert_int_equal(mochila_result_best_value(result, place), 5 + place);
        assert_int_equal(mochila_result_best_count(result, place, 0), counts[place][0]);
        assert_int_equal(mochila_result_best_count_in(result, place, 1, 0), counts[place][1]);
    }
    assert_int_equal(mochila_result_best_value(result, 4), MOCHILA_NO_VALUE);
    assert_int_equal(mochila_result_best_count(result, 4, 0), 0);
    assert_int_equal(mochila_result_best_size(NULL), 0);
    mochila_result_free(result);
    mochila_options_free(options);
    mochila_instance_free(instance);
}

static void pairs_add_up_and_must_have_their_items(void **state) {
    (void)state;
    const int64_t costs[] = {3, 4, 5};
    mochila_pair pairs[] = {{2, 1, -4}, {0, 1, 1}, {1, 2, -7}};
    const mochila_model model = {MOCHILA_MINIMIZE, 3, costs, .pair_count = 3, .pairs = pairs};
    mochila_instance *instance;
    mochila_result *result;
    mochila_error error;
    assert_ok(mochila_instance_create_model(&model, &instance, &error));
    assert_ok(mochila_solve(instance, NULL, &result, &error));
    assert_int_equal(mochila_result_outcome(result), MOCHILA_OPTIMAL);
    assert_int_equal(mochila_result_value(result), -2);
    mochila_result_free(result);
    mochila_instance_free(instance);
    pairs[1].second = 3;
    assert_int_equal(mochila_instance_create_model(&model, &instance, &error), MOCHILA_ERROR_INPUT);
    assert_non_null(strstr(error.message, "pair 2 is past"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_agree_with_enumeration),
        cmocka_unit_test(names_and_decimals_come_back),
        cmocka_unit_test(a_bad_model_is_refused_with_its_cause),
        cmocka_unit_test(pairs_add_up_and_must_have_their_items),
        cmocka_unit_test(the_best_solutions_are_listed_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
