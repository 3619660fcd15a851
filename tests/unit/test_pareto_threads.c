/* The number of threads must never change a result. */
#include "pareto/selections.h"
#include "support/pareto_case.h"

static void run_side_by_side(struct pareto_problem problem, struct pareto_settings settings) {
    struct rig one, three;
    struct dice first = {settings.seed}, second = first;
    rig_open(&one, problem, settings, NO_DEVICE, 1);
    rig_open(&three, problem, settings, NO_DEVICE, 3);
    for (int generation = 0; generation < 2; generation++) {
        rig_generation(&one, &first, 12);
        rig_generation(&three, &second, 12);
        assert_rigs_agree(&one, &three);
    }
    rig_close(&one);
    rig_close(&three);
}

static void generations_agree(void **state) {
    (void)state;
    struct dice dice = {1};
    struct input knapsack = random_knapsack(&dice, 70, 2, 2, 100);
    for (enum pareto_method method = PARETO_NSGA3; method <= PARETO_RVEA; method++) {
        run_side_by_side(dealt_problem(5), settings_for(method, 501, method));
        run_side_by_side(benchmark_problem(LSMOP2, 3, 200), settings_for(method, 99, method));
        run_side_by_side(knapsack_problem(&knapsack), settings_for(method, 99, method));
    }
    input_free(&knapsack);
}

static void grasp_agrees(void **state) {
    (void)state;
    struct dice dice = {2};
    for (uint32_t rows = 1; rows <= 4; rows += 3) {
        struct input knapsack = random_knapsack(&dice, 28, 3, rows, 1000);
        struct pareto_problem problem = knapsack_problem(&knapsack);
        struct pareto_settings settings = settings_for(PARETO_GRASP, rows == 1 ? 0 : 20, 1);
        settings.generations = 3;
        struct pareto_result one =
            solve_alone(&problem, settings, (struct hardware_options){.threads = 1});
        struct pareto_result three =
            solve_alone(&problem, settings, (struct hardware_options){.threads = 3});
        assert_fronts_equal(&one.front, &three.front);
        pareto_result_free(&one);
        pareto_result_free(&three);
        input_free(&knapsack);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(generations_agree),
                                       cmocka_unit_test(grasp_agrees)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
