/* Finishing a model, and telling models apart. Derived bounds are held against enumeration. */
#include "core/arrays.h"
#include "core/check.h"
#include "presolve/bounds.h"
#include "presolve/finish.h"
#include "presolve/knapsack.h"
#include "support/testing.h"

enum { ITEMS = 3, MOST_ROWS = 4, REACH = 7, SIDE = 2 * REACH + 1, POINTS = SIDE * SIDE * SIDE };

static const int64_t UNLIMITED = 1000000000000000000;

static struct input blank_input(uint32_t items) {
    struct input input = {0};
    struct error error;
    if (!model_create(&input.model, items, 1, &error) || !model_add_bounds(&input.model, &error))
        abort();
    return input;
}

static struct row *add_row(struct model *model, uint32_t size) {
    struct row *row = model_add_row(model, size, &(struct error){0});
    if (!row)
        abort();
    return row;
}

static struct input random_input(struct dice *dice) {
    struct input input = blank_input(ITEMS);
    struct model *model = &input.model;
    bool huge = roll(dice, 0, 2) == 0;
    for (uint32_t item = 0; item < ITEMS; item++) {
        model->objectives[0].values[item] = roll(dice, -5, 3);
        model->lower[item] = roll(dice, 0, 4) ? roll(dice, -2, 1) : huge ? -UNLIMITED : NO_LOW;
        model->upper[item] = roll(dice, 0, 2) ? huge ? UNLIMITED : NO_HIGH : roll(dice, 1, 4);
    }
    for (int64_t left = roll(dice, 1, MOST_ROWS); left > 0; left--) {
        struct row *row = add_row(model, ITEMS);
        for (uint32_t item = 0; item < ITEMS; item++) {
            row->items[item] = item;
            row->coefficients[item] = roll(dice, 0, 3) ? roll(dice, -3, 4) : 0;
        }
        int64_t limit = roll(dice, -5, 8), kind = roll(dice, 0, 4);
        row->low = kind >= 2 ? limit : NO_LOW;
        row->high = kind <= 2 ? limit + roll(dice, 0, 2) : NO_HIGH;
    }
    return input;
}

/* Whether the point of that number keeps the bounds, and the rows that are `in_use`. */
static bool is_solution(const struct model *model, bool as_stated, const bool *in_use, int point,
                        int64_t counts[ITEMS]) {
    for (uint32_t item = 0; item < ITEMS; item++, point /= SIDE) {
        counts[item] = point % SIDE - REACH;
        if (counts[item] < (as_stated ? stated_lower : item_lower)(model, item) ||
            counts[item] > (as_stated ? stated_upper : item_upper)(model, item))
            return false;
    }
    for (uint32_t row = 0; row < model->row_count; row++) {
        int64_t total = 0;
        for (uint32_t item = 0; item < ITEMS; item++)
            total += model->rows[row].coefficients[item] * counts[item];
        if (in_use[row] && (total < model->rows[row].low || total > model->rows[row].high))
            return false;
    }
    return true;
}

static bool has_any_solution(const struct model *model, bool as_stated, const bool *in_use) {
    int64_t counts[ITEMS];
    for (int point = 0; point < POINTS; point++)
        if (is_solution(model, as_stated, in_use, point, counts))
            return true;
    return false;
}

static void assert_clamps_well(const struct input *input, const int64_t counts[ITEMS]) {
    const struct model *model = &input->model;
    struct selection given, clamped;
    struct error error;
    int64_t before, after;
    assert_true(selection_from_counts(&given, counts, ITEMS, &error));
    assert_true(clamp_to_bounds(model, &given, &clamped, &error));
    assert_true(check_rules(input, &given, NULL, &error));
    assert_true(check_rules(input, &clamped, NULL, &error));
    assert_true(selection_value(&model->objectives[0], &given, &before, &error));
    assert_true(selection_value(&model->objectives[0], &clamped, &after, &error));
    assert_true(before <= after && after <= bound_without_rows(model));
    selection_free(&given);
    selection_free(&clamped);
}

static void derived_bounds_lose_no_best_solution(void **state) {
    (void)state;
    struct dice dice = {1};
    int derived = 0, refused = 0;
    for (int round = 0; round < 2000; round++) {
        struct input input = random_input(&dice);
        struct error error;
        int64_t counts[ITEMS];
        bool finished = input_finish(&input, &error);
        assert_true(finished ? has_small_sums(&input.model) || has_knapsack_shape(&input.model)
                             : error.kind == ERROR_INPUT);
        for (int point = 0; finished && point < POINTS; point++)
            if (is_solution(&input.model, true, (bool[]){true, true, true, true}, point, counts))
                assert_clamps_well(&input, counts);
        derived += finished && input.model.stated_lower;
        refused += !finished;
        input_free(&input);
    }
    assert_true(derived > 500 && refused > 200);
}

/* False if the bounds reach past what is enumerated. */
static bool is_enumerable(const struct model *model) {
    for (uint32_t item = 0; item < ITEMS; item++) {
        if (item_lower(model, item) < -REACH || item_upper(model, item) > REACH)
            return false;
    }
    return true;
}

static void a_conflict_with_its_bounding_rows_holds_for_the_stated_bounds(void **state) {
    (void)state;
    struct dice dice = {2};
    int grown = 0;
    for (int round = 0; round < 5000; round++) {
        struct input input = random_input(&dice);
        const struct model *model = &input.model;
        struct error error;
        bool in_use[MOST_ROWS] = {true, true, true, true};
        if (input_finish(&input, &error) && is_enumerable(model) &&
            !has_any_solution(model, false, in_use)) {
            for (uint32_t row = 0; row < model->row_count; row++) {
                in_use[row] = false;
                in_use[row] = has_any_solution(model, false, in_use);
            }
            grown += has_any_solution(model, true, in_use);
            assert_true(mark_bounding_rows(model, in_use, &error));
            assert_false(has_any_solution(model, true, in_use));
        }
        input_free(&input);
    }
    assert_true(grown > 100);
}

/* Each item is at most the next, and only the last has a bound. In the order of the rows, plain
 * passes would need one for each item. */
static void a_long_chain_is_bounded_from_its_far_end(void **state) {
    (void)state;
    enum { LENGTH = 100000 };
    for (int huge = 0; huge < 2; huge++) {
        struct input input = blank_input(LENGTH);
        struct model *model = &input.model;
        for (uint32_t item = 0; item + 1 < LENGTH; item++) {
            struct row *row = add_row(model, 2);
            memcpy(row->items, (uint32_t[]){item, item + 1}, 2 * sizeof *row->items);
            memcpy(row->coefficients, (int64_t[]){1, -1}, 2 * sizeof *row->coefficients);
            row->high = 0;
            model->objectives[0].values[item] = 1;
            model->upper[item] = huge ? UNLIMITED : NO_HIGH;
        }
        model->upper[LENGTH - 1] = 9;
        assert_true(input_finish(&input, &(struct error){0}));
        assert_int_equal(model->upper[0], 9);
        input_free(&input);
    }
}

static void what_nothing_bounds_is_refused_by_name(void **state) {
    (void)state;
    static const struct {
        int64_t lower, upper, value;
        const char *message;
    } cases[] = {{0, NO_HIGH, 3, "\"van\" has no upper bound"},
                 {NO_LOW, 5, -3, "\"van\" has no lower bound"},
                 {1, UNLIMITED, 3, "61 bits, most by \"van\""}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct input input = blank_input(1);
        struct error error;
        assert_true(names_add(&input.item_names, "van", 3, &error));
        input.model.lower[0] = cases[i].lower;
        input.model.upper[0] = cases[i].upper;
        input.model.objectives[0].values[0] = cases[i].value;
        assert_false(input_finish(&input, &error));
        assert_non_null(strstr(error.message, cases[i].message));
        input_free(&input);
    }
}

static struct model without_zeros(const struct instance *instance) {
    struct model model = blank_input(instance->items).model;
    memcpy(model.objectives[0].values, instance->values, instance->items * sizeof(int64_t));
    for (uint32_t number = 0; number < instance->constraint_count; number++) {
        const struct constraint *constraint = &instance->constraints[number];
        struct row *row = add_row(&model, instance->items);
        row->size = 0;
        row->high = constraint->capacity;
        for (uint32_t item = 0; item < instance->items; item++) {
            row->items[row->size] = item;
            row->coefficients[row->size] = constraint->weights[item];
            row->size += constraint->weights[item] != 0;
        }
    }
    return model;
}

static void neither_hash_nor_knapsack_depends_on_how_rows_are_stored(void **state) {
    (void)state;
    struct dice dice = {3};
    for (int round = 0; round < 200; round++) {
        struct instance instance = random_matrix(&dice, 12, 3);
        struct model dense = model_of(&instance);
        struct input sparse = {.model = without_zeros(&instance)};
        struct knapsack knapsack;
        struct error error;
        assert_true(input_finish(&sparse, &error));
        assert_true(knapsack_open(&knapsack, &sparse.model, &error));
        assert_int_equal(instance_hash(&knapsack.instance), instance_hash(&instance));
        assert_int_equal(model_hash(&sparse.model), instance_hash(&instance));
        knapsack_close(&knapsack);
        dense.rows[1].low = sparse.model.rows[1].low = 0;
        assert_int_equal(model_hash(&sparse.model), model_hash(&dense));
        dense.rows[1].low = 1;
        assert_int_not_equal(model_hash(&sparse.model), model_hash(&dense));
        input_free(&sparse);
        model_free(&dense);
        instance_free(&instance);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(derived_bounds_lose_no_best_solution),
        cmocka_unit_test(a_conflict_with_its_bounding_rows_holds_for_the_stated_bounds),
        cmocka_unit_test(a_long_chain_is_bounded_from_its_far_end),
        cmocka_unit_test(what_nothing_bounds_is_refused_by_name),
        cmocka_unit_test(neither_hash_nor_knapsack_depends_on_how_rows_are_stored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
