/* The quick proof of small models, against trying every choice. */
#include "core/check.h"
#include "methods/exact/enumeration.h"
#include "support/general_case.h"

/* Every count gets a range of at most 1, at its own lower bound. */
static struct model random_binary_model(struct dice *dice) {
    struct model model = random_general_model(dice, 11);
    struct error error;
    assert_true(model_add_bounds(&model, &error));
    for (uint32_t item = 0; item < model.items; item++)
        model.upper[item] = min_i64(model.upper[item], model.lower[item] + 1);
    return model;
}

static void it_finds_the_optimum_of_any_model_that_has_one(void **state) {
    struct dice dice = {1};
    int feasible = 0, proved = 0;
    for (int trial = 0; trial < 3000; trial++) {
        struct model model = random_binary_model(&dice);
        struct budget budget = NO_LIMITS;
        struct solution best = {0};
        struct error error;
        int64_t optimum = enumerated_optimum(&model);
        feasible += optimum != NO_VALUE;
        if (prove_by_enumeration(&model, &best, &budget)) {
            assert_true(best.found && best.value == optimum);
            assert_true(check_selection(&model, &best.selection, optimum, NULL, &error));
            proved++;
        }
        solution_free(&best);
        model_free(&model);
    }
    assert_true(feasible > 500 && proved >= feasible * 0.98);
}

static void it_beats_a_start_by_one_and_keeps_one_that_is_optimal(void **state) {
    struct dice dice = {2};
    int beaten = 0;
    for (int trial = 0; trial < 1000; trial++) {
        struct model model = random_binary_model(&dice);
        int64_t optimum = enumerated_optimum(&model), shortfall = trial % 2;
        struct budget budget = NO_LIMITS;
        struct solution best = {optimum != NO_VALUE, optimum - (optimum != NO_VALUE) * shortfall};
        if (best.found && prove_by_enumeration(&model, &best, &budget)) {
            assert_int_equal(best.value, optimum);
            assert_int_equal(best.selection.items != NULL, shortfall);
            beaten += (int)shortfall;
        }
        solution_free(&best);
        model_free(&model);
    }
    assert_true(beaten > 100);
}

static void it_proves_nothing_once_its_budget_is_spent(void **state) {
    struct dice dice = {3};
    int proved = 0, stopped = 0;
    for (int trial = 0; trial < 2000; trial++) {
        struct model model = random_binary_model(&dice);
        struct budget budget = {.limit = roll(&dice, 0, 5000), .brake = NO_BRAKE};
        struct solution best = {0};
        if (prove_by_enumeration(&model, &best, &budget)) {
            assert_int_equal(best.value, enumerated_optimum(&model));
            proved++;
        } else {
            assert_false(best.found);
            stopped += is_spent(&budget);
        }
        solution_free(&best);
        model_free(&model);
    }
    assert_true(proved > 100 && stopped > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_finds_the_optimum_of_any_model_that_has_one),
        cmocka_unit_test(it_beats_a_start_by_one_and_keeps_one_that_is_optimal),
        cmocka_unit_test(it_proves_nothing_once_its_budget_is_spent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
