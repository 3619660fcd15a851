/* The GPU against the CPU: every array of every generation must have the same bits. */
#include "mochila/mochila_pareto.h"
#include "pareto/selections.h"
#include "support/pareto_case.h"

#include <stdio.h>

static void run_side_by_side(struct pareto_problem problem, struct pareto_settings settings,
                             int generations, int64_t levels) {
    struct rig cpu, gpu;
    struct dice first = {settings.seed}, second = first;
    rig_open(&cpu, problem, settings, NO_DEVICE, 4);
    rig_open(&gpu, problem, settings, 0, 1);
    for (int generation = 0; generation <= generations; generation++) {
        rig_generation(&cpu, &first, levels);
        rig_generation(&gpu, &second, levels);
        assert_rigs_agree(&cpu, &gpu);
    }
    rig_close(&cpu);
    rig_close(&gpu);
}

static void select_with_ties(enum pareto_method method) {
    static const struct {
        uint32_t objectives, population;
        int64_t levels;
    } cases[] = {{2, 2, 5},   {2, 1300, 40},    {3, 33, 1},   {3, 91, 4},   {3, 2501, 100000},
                 {4, 700, 6}, {7, 300, 100000}, {10, 275, 3}, {15, 140, 9}, {32, 70, 2}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        run_side_by_side(dealt_problem(cases[i].objectives),
                         settings_for(method, cases[i].population, i), i % 2 ? 3 : 11,
                         cases[i].levels);
}

static void nsga3_selects_alike(void **state) {
    (void)state;
    select_with_ties(PARETO_NSGA3);
}

static void moead_selects_alike(void **state) {
    (void)state;
    select_with_ties(PARETO_MOEAD);
}

static void hype_selects_alike(void **state) {
    (void)state;
    select_with_ties(PARETO_HYPE);
}

static void rvea_selects_alike(void **state) {
    (void)state;
    select_with_ties(PARETO_RVEA);
}

static void random_search_selects_alike(void **state) {
    (void)state;
    select_with_ties(PARETO_RANDOM);
}

static void benchmarks_breed_alike(void **state) {
    (void)state;
    for (uint32_t i = 0; i < 2 * BENCHMARK_COUNT; i++) {
        enum benchmark benchmark = i / 2;
        uint32_t variables = i % 2 ? 4500 + 37 * i : benchmark < LSMOP1 ? 4 + i : 150 + i;
        run_side_by_side(benchmark_problem(benchmark, 2 + i % 3, variables),
                         settings_for(PARETO_NSGA3 + (i + i / 4) % 4, 41, i), 3, 0);
    }
}

static void knapsacks_breed_alike(void **state) {
    (void)state;
    struct dice dice = {1};
    for (enum pareto_method method = PARETO_NSGA3; method <= PARETO_RVEA; method++) {
        struct input knapsack = random_knapsack(&dice, 65 * method, 1 + method, method, 1000);
        run_side_by_side(knapsack_problem(&knapsack), settings_for(method, 151, method), 4, 0);
        input_free(&knapsack);
    }
}

static void assert_runs_agree(const struct pareto_problem *on_cpu,
                              const struct pareto_problem *on_gpu,
                              struct pareto_settings settings) {
    struct pareto_result cpu =
        solve_alone(on_cpu, settings, (struct hardware_options){.backend = BACKEND_THREADS});
    struct pareto_result gpu =
        solve_alone(on_gpu, settings, (struct hardware_options){.backend = BACKEND_CUDA});
    assert_int_equal(gpu.ranks[0].backend, BACKEND_CUDA);
    assert_fronts_equal(&cpu.front, &gpu.front);
    pareto_result_free(&cpu);
    pareto_result_free(&gpu);
}

/* These go through the recorded graph, with more matings than the card has blocks. */
static void whole_runs_agree(void **state) {
    (void)state;
    struct pareto_problem problem = benchmark_problem(DTLZ1, 3, 30);
    for (enum pareto_method method = PARETO_NSGA3; method <= PARETO_RVEA; method++)
        assert_runs_agree(&problem, &problem, settings_for(method, 9000, 3));
}

static void grasp_agrees(void **state) {
    (void)state;
    struct dice dice = {2};
    for (uint32_t rows = 1; rows <= 2; rows++) {
        struct input knapsack = random_knapsack(&dice, 40, 2, rows, 1000);
        struct pareto_problem problem = knapsack_problem(&knapsack);
        assert_runs_agree(&problem, &problem, settings_for(PARETO_GRASP, 0, 1));
        input_free(&knapsack);
    }
}

enum { CALLED = 50, CALLED_VARIABLES = 3 };

static int two_bowls(size_t count, const float *x, float *f, void *context) {
    (void)context;
    for (size_t i = 0; i < count; i++, x += CALLED_VARIABLES) {
        *f++ = x[0] * x[0] + x[1];
        *f++ = (x[0] - 1) * (x[0] - 1) + x[1] * x[2];
    }
    return 0;
}

/* Stands in for a caller's kernel. */
static int two_bowls_on_device(size_t count, const float *x, float *f, void *context) {
    struct machine *mover = context;
    float variables[CALLED * CALLED_VARIABLES], objectives[CALLED * 2];
    struct error error;
    return !mover->copy(mover, variables, x, sizeof variables, &error) ||
           two_bowls(count, variables, objectives, NULL) ||
           !mover->copy(mover, f, objectives, sizeof objectives, &error);
}

static void callbacks_agree_in_either_memory(void **state) {
    (void)state;
    struct error error;
    struct machine *mover = gpu_machine_open(0, &error);
    struct pareto_problem host = dealt_problem(2), device = host;
    host.callback.evaluate = two_bowls;
    device.callback = (struct callback){two_bowls_on_device, mover, true, host.callback.lower,
                                        host.callback.upper};
    assert_runs_agree(&host, &host, settings_for(PARETO_NSGA3, CALLED, 1));
    assert_runs_agree(&host, &device, settings_for(PARETO_MOEAD, CALLED, 1));
    mover->close(mover);
}

static int fail_and_count(size_t count, const float *x, float *f, void *calls) {
    two_bowls(count, x, f, NULL);
    return ++*(int *)calls;
}

/* The run is long enough for `auto` to take the card. */
static void a_failing_evaluator_is_not_tried_again_on_the_cpu(void **state) {
    (void)state;
    int calls = 0;
    struct pareto_problem shape = dealt_problem(2);
    mochila_pareto *problem;
    mochila_front *front;
    assert_int_equal(mochila_pareto_create(CALLED_VARIABLES, 2, shape.callback.lower,
                                           shape.callback.upper, fail_and_count, &calls, &problem,
                                           NULL),
                     MOCHILA_OK);
    assert_int_equal(mochila_pareto_set(problem, "population", "20000", NULL), MOCHILA_OK);
    assert_int_equal(mochila_pareto_solve(problem, &front, NULL), MOCHILA_ERROR_RUN);
    assert_int_equal(calls, 1);
    mochila_pareto_free(problem);
}

int main(int count, char **words) {
    if (skipped_without_gpu())
        return ALL_SKIPPED;
    if (count > 1)
        cmocka_set_test_filter(words[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nsga3_selects_alike),
        cmocka_unit_test(moead_selects_alike),
        cmocka_unit_test(hype_selects_alike),
        cmocka_unit_test(rvea_selects_alike),
        cmocka_unit_test(random_search_selects_alike),
        cmocka_unit_test(benchmarks_breed_alike),
        cmocka_unit_test(knapsacks_breed_alike),
        cmocka_unit_test(whole_runs_agree),
        cmocka_unit_test(grasp_agrees),
        cmocka_unit_test(callbacks_agree_in_either_memory),
        cmocka_unit_test(a_failing_evaluator_is_not_tried_again_on_the_cpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
