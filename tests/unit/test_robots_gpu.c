/* Episodes on a GPU must give the CPU's bits. */
#include "support/robot_case.h"

static void assert_episodes_agree(enum robot_task task, const char *settings, uint32_t count,
                                  float largest) {
    struct dice dice = {task};
    struct pareto_problem problem = robot_problem(task, settings);
    struct vectors policies = random_policies(&dice, task, count, largest);
    float *cpu = run_policies(&problem, policies, NO_DEVICE, 8);
    float *gpu = run_policies(&problem, policies, 0, 1);
    assert_memory_equal(cpu, gpu, sizeof(float) * count * problem.objectives);
    free(cpu), free(gpu), free(policies.at), free(problem.robot);
}

static void whole_episodes_agree(void **state) {
    (void)state;
    for (enum robot_task task = 0; is_planar(task); task++) {
        assert_episodes_agree(task, "", 1001, 1);
        assert_episodes_agree(task, "inputs=paper noise=0", 333, 5);
    }
}

static void threads_take_more_policies_than_the_card_holds(void **state) {
    (void)state;
    assert_episodes_agree(HOPPER, "steps=60", 150000, 0.5F);
}

static void whole_runs_agree(void **state) {
    (void)state;
    const enum pareto_method methods[] = {PARETO_NSGA3, PARETO_MOEAD,  PARETO_HYPE,
                                          PARETO_RVEA,  PARETO_RANDOM, PARETO_NSGA3};
    for (enum robot_task task = 0; is_planar(task); task++) {
        struct pareto_problem problem = robot_problem(task, "steps=200");
        struct pareto_settings settings = settings_for(methods[task], 300, task);
        struct pareto_result cpu =
            solve_alone(&problem, settings, (struct hardware_options){.backend = BACKEND_THREADS});
        struct pareto_result gpu =
            solve_alone(&problem, settings, (struct hardware_options){.backend = BACKEND_CUDA});
        assert_int_equal(gpu.ranks[0].backend, BACKEND_CUDA);
        assert_fronts_equal(&cpu.front, &gpu.front);
        pareto_result_free(&cpu);
        pareto_result_free(&gpu);
        free(problem.robot);
    }
}

int main(void) {
    if (skipped_without_gpu() || skipped_without_models())
        return ALL_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_episodes_agree),
        cmocka_unit_test(threads_take_more_policies_than_the_card_holds),
        cmocka_unit_test(whole_runs_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
