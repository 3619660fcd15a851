/* Runners-up with no proof, against enumeration. */
#include "core/check.h"
#include "methods/nearby/nearby.h"
#include "presolve/finish.h"
#include "support/general_case.h"
#include "support/listing.h"

static struct shortlist list_from(const struct model *model, const int64_t *counts,
                                  uint32_t wanted) {
    struct shortlist list = {.wanted = wanted};
    struct solution start = {.found = true};
    struct error error;
    assert_true(selection_from_counts(&start.selection, counts, model->items, &error));
    assert_true(selection_value(model->objectives, &start.selection, &start.value, &error));
    assert_true(shortlist_offer(&list, start, 0));
    assert_true(list_nearby(model, &list, NO_BRAKE));
    return list;
}

static void a_small_model_is_all_one_neighbourhood(void **state) {
    struct dice dice = {1};
    unsigned listed = 0;
    for (int round = 0; round < 400; round++) {
        struct model model = random_general_model(&dice, 10);
        struct enumeration first = {&model};
        if (next_solution(&first)) {
            struct shortlist list =
                list_from(&model, first.counts, (uint32_t)roll(&dice, 2, 2 << round % 10));
            assert_lists_the_best(&model, &list);
            listed += list.count > 10;
            shortlist_free(&list);
        }
        model_free(&model);
    }
    assert_true(listed > 50);
}

/* The low bits of the weights decide what fits, and those of the values what is best. */
static void a_knapsack_may_need_all_63_bits(void **state) {
    enum { ITEMS = 12 };
    struct dice dice = {2};
    for (int round = 0; round < 50; round++) {
        struct model model;
        assert_true(model_create_dense(&model, ITEMS, 1, 1, &(struct error){0}));
        for (uint32_t item = 0; item < ITEMS; item++) {
            model.rows[0].coefficients[item] = (roll(&dice, 2, 5) << 57) + roll(&dice, 0, 9);
            model.objectives[0].values[item] = (roll(&dice, 2, 5) << 57) + roll(&dice, 0, 9);
        }
        model.rows[0].high = ((int64_t)20 << 57) + 20;
        assert_false(has_small_sums(&model));
        struct shortlist list = list_from(&model, (int64_t[ITEMS]){0}, 30);
        assert_lists_the_best(&model, &list);
        shortlist_free(&list);
        model_free(&model);
    }
}

/* One of each pair is taken, and so is an exact number of the first ones. */
static void equations_leave_no_single_flip_and_yet_the_list_fills(void **state) {
    enum { PAIRS = 300, WANTED = 200 };
    struct dice dice = {3};
    struct model model;
    int64_t counts[2 * PAIRS] = {0};
    assert_true(model_create_dense(&model, 2 * PAIRS, PAIRS + 1, 1, &(struct error){0}));
    for (uint32_t item = 0; item < model.items; item++) {
        struct row *pair = &model.rows[item / 2];
        pair->low = pair->high = pair->coefficients[item] = 1;
        model.rows[PAIRS].coefficients[item] = item % 2;
        model.objectives[0].values[item] = roll(&dice, 0, 1000);
        counts[item] = item % 2 == (item < PAIRS);
    }
    model.rows[PAIRS].low = model.rows[PAIRS].high = PAIRS / 2;
    struct shortlist list = list_from(&model, counts, WANTED);
    assert_int_equal(list.count, WANTED);
    for (const struct listed_solution *at = list.entries; at < list.entries + WANTED; at++)
        assert_true(check_selection(&model, &at->solution.selection, at->solution.value, NULL,
                                    &(struct error){0}));
    shortlist_free(&list);
    model_free(&model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_model_is_all_one_neighbourhood),
        cmocka_unit_test(a_knapsack_may_need_all_63_bits),
        cmocka_unit_test(equations_leave_no_single_flip_and_yet_the_list_fills),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
