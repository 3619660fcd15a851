/* Fronts, their measures and the knapsack searches, each against brute force. */
#include "pareto/cover_tree.h"
#include "pareto/indicators.h"
#include "pareto/selections.h"
#include "support/pareto_case.h"

static struct error error;

/* Keeps the first of equal points. */
static void prune_plainly(struct front *front) {
    bool *flags = test_calloc(front->count + 1, sizeof *flags);
    for (size_t i = 0; i < front->count; i++) {
        const int64_t *point = front_point(front, i);
        flags[i] = true;
        for (size_t j = 0; flags[i] && j < front->count; j++)
            flags[i] = !covers(front_point(front, j), point, front->objectives) ||
                       (j >= i && covers(point, front_point(front, j), front->objectives));
    }
    front_keep(front, flags);
    test_free(flags);
}

static void pruning_keeps_the_undominated(void **state) {
    (void)state;
    struct dice dice = {1};
    for (int trial = 0; trial < 150; trial++) {
        struct front fast = empty_front((uint32_t)roll(&dice, 2, 6), sizeof(size_t)), plain = fast;
        int64_t largest = trial % 3 ? roll(&dice, 0, 9) : INT64_MAX / 2;
        assert_true(front_extend(&fast, (size_t)roll(&dice, 1, 300), &error));
        for (size_t i = 0; i < fast.count; i++) {
            for (uint32_t k = 0; k < fast.objectives; k++)
                front_point(&fast, i)[k] = roll(&dice, -largest, largest);
            *(size_t *)front_solution(&fast, i) = i;
        }
        assert_true(front_append(&plain, &fast, &error) && front_prune(&fast, NO_BRAKE, &error));
        prune_plainly(&plain);
        assert_fronts_equal(&fast, &plain);
        front_free(&fast);
        front_free(&plain);
    }
}

static struct points random_points(struct dice *dice, uint32_t objectives, int64_t side) {
    struct points points;
    assert_true(points_create(&points, (size_t)roll(dice, 1, 40), objectives, &error));
    for (size_t i = 0; i < points.count * objectives; i++)
        points.at[i] = (double)roll(dice, -1, side);
    return points;
}

static double count_cells(const struct points *points, int64_t side) {
    double covered = 0;
    for (int64_t cell = 0; (double)cell < pow((double)side, points->objectives); cell++) {
        bool any = false;
        for (size_t i = 0; !any && i < points->count; i++) {
            any = true;
            for (int64_t k = 0, rest = cell; any && k < points->objectives; k++, rest /= side)
                any = point_at(points, i)[k] > (double)(rest % side);
        }
        covered += any;
    }
    return covered;
}

static void hypervolume_counts_the_covered_cells(void **state) {
    (void)state;
    static const int64_t sides[] = {[2] = 30, [3] = 12, [4] = 7, [5] = 5, [6] = 4};
    static const double origin[MAX_OBJECTIVES];
    struct dice dice = {2};
    for (uint32_t trial = 0; trial < 200; trial++) {
        uint32_t objectives = 2 + trial % 5;
        int64_t side = roll(&dice, 2, sides[objectives]);
        struct points points = random_points(&dice, objectives, side);
        double cells = count_cells(&points, side);
        struct hypervolume volume;
        assert_true(measure_hypervolume(&points, origin, true, 1e9, NO_BRAKE, &volume, &error));
        assert_true(volume.exact && volume.value == cells);
        for (size_t i = 0; i < points.count * objectives; i++)
            points.at[i] *= -1;
        assert_true(measure_hypervolume(&points, origin, false, trial < 20 ? 0 : 1e9, NO_BRAKE,
                                        &volume, &error));
        assert_int_equal(volume.exact, trial >= 20 || objectives <= 3);
        assert_true(fabs(volume.value - cells) <= 4 * volume.standard_error);
        assert_true(volume.standard_error <= 0.01 * pow((double)side, objectives));
        free(points.at);
    }
}

static void igd_is_the_mean_least_distance(void **state) {
    (void)state;
    struct dice dice = {3};
    for (uint32_t trial = 0; trial < 100; trial++) {
        struct points front = random_points(&dice, 2 + trial % 4, 9);
        struct points reference = random_points(&dice, front.objectives, 12);
        double sum = 0, igd;
        for (size_t i = 0; i < reference.count; i++) {
            double least = INFINITY;
            for (size_t j = 0; j < front.count; j++) {
                double distance = 0;
                for (uint32_t k = 0; k < front.objectives; k++)
                    distance = hypot(distance, point_at(&front, j)[k] - point_at(&reference, i)[k]);
                least = fmin(least, distance);
            }
            sum += least;
        }
        assert_true(measure_igd(&front, &reference, NO_BRAKE, &igd, &error));
        assert_true(fabs(igd - sum / (double)reference.count) < 1e-12);
        free(front.at);
        free(reference.at);
    }
}

static struct front try_every_subset(const struct input *knapsack) {
    const struct model *model = &knapsack->model;
    struct pareto_problem problem = knapsack_problem(knapsack);
    struct front front = empty_front(knapsack->model.objective_count, 0);
    for (uint32_t subset = 0; subset < 1U << model->items; subset++) {
        bool fits = true;
        for (uint32_t row = 0; row < model->row_count; row++) {
            int128 load = 0;
            for (uint32_t item = 0; item < model->items; item++)
                load += subset >> item & 1 ? model->rows[row].coefficients[item] : 0;
            fits &= load <= model->rows[row].high;
        }
        if (fits && front_extend(&front, 1, &error))
            evaluate_solution(&problem, (uint32_t[2]){subset},
                              front_point(&front, front.count - 1));
    }
    assert_true(front_prune(&front, NO_BRAKE, &error) && front_sort(&front, &error));
    return front;
}

static const struct hardware_options SERIAL = {.backend = BACKEND_SERIAL};

static void grasp_proves_the_whole_front_of_a_small_knapsack(void **state) {
    (void)state;
    static const int64_t largest[] = {3, 100, (int64_t)1 << 56};
    struct dice dice = {4};
    for (uint32_t trial = 0; trial < 24; trial++) {
        struct input knapsack =
            random_knapsack(&dice, trial < 3 ? trial : (uint32_t)roll(&dice, 3, 13),
                            (uint32_t)roll(&dice, 2, 5), trial % 8 ? 1 : 3, largest[trial % 3]);
        struct pareto_problem problem = knapsack_problem(&knapsack);
        struct pareto_settings settings = settings_for(PARETO_GRASP, 0, trial);
        settings.generations = 1000;
        struct pareto_result result = solve_alone(&problem, settings, SERIAL);
        struct front whole = try_every_subset(&knapsack);
        assert_int_equal(result.stop, PARETO_PROOF);
        assert_int_equal(result.front.count, whole.count);
        assert_memory_equal(result.front.points, whole.points,
                            whole.count * whole.objectives * sizeof *whole.points);
        front_free(&whole);
        pareto_result_free(&result);
        input_free(&knapsack);
    }
}

static double volume_of(const struct pareto_result *result) {
    static const double origin[MAX_OBJECTIVES];
    struct hypervolume volume;
    assert_true(measure_hypervolume(&result->values, origin, true, 1e9, NO_BRAKE, &volume, &error));
    return volume.value;
}

static void every_method_nears_the_front_within_its_population(void **state) {
    (void)state;
    struct dice dice = {5};
    struct input knapsack = random_knapsack(&dice, 32, 3, 1, 1000);
    struct pareto_problem problem = knapsack_problem(&knapsack);
    struct pareto_result best = solve_alone(&problem, settings_for(PARETO_GRASP, 0, 1), SERIAL);
    assert_true(best.front.count > 40);
    for (enum pareto_method method = PARETO_GRASP; method <= PARETO_RVEA; method++) {
        struct pareto_settings settings = settings_for(method, 40, 1);
        settings.generations = 1;
        struct pareto_result start = solve_alone(&problem, settings, SERIAL);
        settings.generations = method == PARETO_GRASP ? 12 : 60;
        struct pareto_result result = solve_alone(&problem, settings, SERIAL);
        assert_in_range(result.front.count, 5, 40);
        assert_true(volume_of(&result) > fmax(0.8 * volume_of(&best), volume_of(&start)));
        pareto_result_free(&start);
        pareto_result_free(&result);
    }
    pareto_result_free(&best);
    input_free(&knapsack);
}

/* No box hides another's corner, which is the hardest case. */
static struct points points_on_a_plane(struct dice *dice, size_t count, uint32_t objectives) {
    struct points points;
    assert_true(points_create(&points, count, objectives, &error));
    for (size_t i = 0; i < count; i++) {
        double *point = point_at(&points, i), sum = 0;
        for (uint32_t k = 0; k < objectives; k++)
            sum += point[k] = (double)roll(dice, 1, 1000);
        for (uint32_t k = 0; k < objectives; k++)
            point[k] /= sum;
    }
    return points;
}

static void a_brake_spares_only_the_measures_that_are_quick(void **state) {
    (void)state;
    static const double origin[MAX_OBJECTIVES];
    const struct brake on = {0, NULL};
    struct dice dice = {7};
    struct points few = points_on_a_plane(&dice, 10, 20), many = points_on_a_plane(&dice, 3000, 20);
    struct points others = points_on_a_plane(&dice, 3000, 20);
    struct hypervolume calm, hurried;
    assert_true(measure_hypervolume(&few, origin, true, 1e18, NO_BRAKE, &calm, &error));
    assert_true(measure_hypervolume(&few, origin, true, 1e18, on, &hurried, &error));
    assert_true(hurried.exact && hurried.value == calm.value);
    assert_true(measure_hypervolume(&many, origin, true, 1e18, on, &hurried, &error));
    assert_true(!hurried.exact && hurried.standard_error > 0);
    double igd;
    assert_true(measure_igd(&few, &few, on, &igd, &error) && igd == 0);
    assert_true(measure_igd(&many, &others, on, &igd, &error) && isnan(igd));
    free(few.at);
    free(many.at);
    free(others.at);
}

static void the_checker_refuses_a_wrong_front(void **state) {
    (void)state;
    struct dice dice = {6};
    struct input knapsack = random_knapsack(&dice, 10, 3, 1, 100);
    struct pareto_problem problem = knapsack_problem(&knapsack);
    struct pareto_result result = solve_alone(&problem, settings_for(PARETO_GRASP, 0, 1), SERIAL);
    front_point(&result.front, result.front.count - 1)[2]++;
    assert_false(check_front(&problem, &result.front, NULL, &error));
    assert_non_null(strstr(error.message, "are worth"));
    front_point(&result.front, result.front.count - 1)[2]--;
    assert_true(result.front.count > 1 && check_front(&problem, &result.front, NULL, &error));
    uint32_t *last = front_solution(&result.front, result.front.count - 1);
    *last = (1 << 10) - 1;
    evaluate_solution(&problem, last, front_point(&result.front, result.front.count - 1));
    assert_false(check_front(&problem, &result.front, NULL, &error));
    assert_non_null(strstr(error.message, "over the capacity"));
    knapsack.model.rows[0].high = 0;
    assert_false(check_front(&problem, &result.front, NULL, &error));
    assert_non_null(strstr(error.message, "over the capacity"));
    pareto_result_free(&result);
    input_free(&knapsack);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pruning_keeps_the_undominated),
        cmocka_unit_test(hypervolume_counts_the_covered_cells),
        cmocka_unit_test(igd_is_the_mean_least_distance),
        cmocka_unit_test(grasp_proves_the_whole_front_of_a_small_knapsack),
        cmocka_unit_test(every_method_nears_the_front_within_its_population),
        cmocka_unit_test(a_brake_spares_only_the_measures_that_are_quick),
        cmocka_unit_test(the_checker_refuses_a_wrong_front),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
