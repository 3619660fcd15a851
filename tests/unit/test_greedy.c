#include "methods/lp/greedy.h"
#include "methods/lp/relaxation.h"
#include "support/testing.h"

#include <math.h>

static void the_radix_order_is_that_of_comparisons(void **state) {
    static const double sizes[] = {0, -0.0, 1, -1, 1e-310, 3.25, -1e300, 1 + 0x1p-50};
    struct dice dice = {1};
    enum { COUNT = 3000 };
    double scores[COUNT];
    uint32_t by_radix[COUNT], by_comparison[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        scores[i] = i % 500 ? sizes[roll(&dice, 0, 7)] * (double)roll(&dice, 1, 40) : INFINITY;
        by_comparison[i] = i;
    }
    sort_by_score(by_comparison, COUNT, scores);
    assert_true(order_by_score(by_radix, COUNT, scores));
    assert_memory_equal(by_radix, by_comparison, sizeof by_radix);
}

static int64_t checked_greedy_value(const struct instance *instance, int64_t *bound) {
    struct solution solution;
    struct error error;
    assert_true(greedy_solution(instance, &solution, bound, &error));
    assert_packs(instance, &solution.selection, solution.value);
    selection_free(&solution.selection);
    return solution.value;
}

static void greedy_solutions_fit_and_bracket_the_optimum(void **state) {
    struct dice dice = {2};
    for (unsigned round = 0; round < 300; round++) {
        struct instance instance =
            random_matrix(&dice, (uint32_t)roll(&dice, 0, 11), (uint32_t)roll(&dice, 1, 6));
        int64_t bound, value = checked_greedy_value(&instance, &bound);
        int64_t optimum = brute_force(&instance);
        assert_in_range(optimum, value, bound);
        assert_int_equal(value > 0, optimum > 0);
        instance_free(&instance);
    }
}

static void large_greedy_solutions_come_near_the_relaxation(void **state) {
    const struct brake none = {.deadline = INFINITY};
    struct dice dice = {3};
    for (unsigned round = 0; round < 3; round++) {
        struct instance instance = random_matrix(&dice, 40000, 3);
        struct matrix matrix;
        struct relaxation relaxation;
        struct error error;
        assert_true(matrix_create(&matrix, &instance, none, &error));
        assert_true(relaxation_solve(&relaxation, &matrix, none, &error));
        int64_t bound, relaxed = matrix.free_value + relaxation.bound;
        assert_in_range(checked_greedy_value(&instance, &bound), relaxed / 10 * 7, relaxed);
        relaxation_free(&relaxation);
        matrix_free(&matrix);
        instance_free(&instance);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_radix_order_is_that_of_comparisons),
        cmocka_unit_test(greedy_solutions_fit_and_bracket_the_optimum),
        cmocka_unit_test(large_greedy_solutions_come_near_the_relaxation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
