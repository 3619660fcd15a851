/* The simulators against plain versions, and against each other. */
#include "pareto/robots/mujoco_version.h"
#include "pareto/robots/planar/episodes.h"
#include "pareto/robots/planar/evaluators.h"
#include "support/robot_case.h"

enum { POLICIES = 21 };

static void the_shared_functions_are_within_a_few_last_bits(void **state) {
    (void)state;
    for (int i = -200000; i <= 200000; i++) {
        float x = (float)i * (i % 2 ? 5e-5F : 5e-3F);
        assert_true(fabs(turn_by(x).cos - cos((double)x)) < 3e-7);
        assert_true(fabs(turn_by(x).sin - sin((double)x)) < 3e-7);
        assert_true(fabs(hyperbolic_tangent(x) - tanh((double)x)) <= 4e-7 * fabs(tanh((double)x)));
    }
}

static struct planar_job job_for(const struct pareto_problem *problem, struct vectors policies,
                                 uint32_t *next) {
    const struct robot *robot = problem->robot;
    struct starting_state start =
        draw_starting_state(robot->task, robot->noisy, problem->robot_seed);
    struct planar_job job = planar_job_for(robot, &start);
    job.count = policies.count;
    job.policies = policies.at;
    job.costs = calloc((size_t)policies.count * problem->objectives, sizeof(float));
    job.next = next;
    *next = 0;
    return job;
}

/* As a thread of a GPU does. */
static void run_one_at_a_time(const struct planar_job *job) {
    struct episodes episodes = {0};
    float weights[MAX_PLANAR_POLICY];
#define RUN_CASE(constant)                                                                 \
    while (job->task == (constant) && advance_episodes(constant, job, &episodes, weights)) \
        continue;
    FOR_EACH_PLANAR_TASK(RUN_CASE)
}

static void vectors_of_episodes_give_the_bits_of_single_ones(void **state) {
    (void)state;
    struct dice dice = {1};
    for (enum robot_task task = 0; is_planar(task); task++) {
        struct pareto_problem problem =
            robot_problem(task, task % 2 ? "steps=150" : "steps=150 inputs=paper");
        struct vectors policies = random_policies(&dice, task, POLICIES, 1);
        size_t size = POLICIES * sizeof(float) * problem.objectives;
        uint32_t next;
        struct planar_job single = job_for(&problem, policies, &next);
        run_one_at_a_time(&single);
        struct planar_job portable = job_for(&problem, policies, &next);
        assert_false(planar_episodes_portable(&portable, &(struct episode_room){{0}}, INFINITY));
        float *threaded = run_policies(&problem, policies, NO_DEVICE, 3);
        assert_memory_equal(single.costs, portable.costs, size);
        assert_memory_equal(single.costs, threaded, size);
        free(single.costs), free(portable.costs), free(threaded);
        free(policies.at), free(problem.robot);
    }
}

static void starting_states_keep_to_their_laws(void **state) {
    (void)state;
    enum { SEEDS = 4000 };
    double squares = 0, largest = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct starting_state cheetah = draw_starting_state(CHEETAH, true, seed);
        struct starting_state reacher = draw_starting_state(REACHER, true, seed);
        struct starting_state pusher = draw_starting_state(PUSHER, true, seed);
        squares += cheetah.velocities[8] * cheetah.velocities[8];
        largest = fmax(largest, fabs(cheetah.positions[8]));
        assert_true(hypot(reacher.positions[2], reacher.positions[3]) <= 0.2001);
        assert_true(reacher.velocities[2] == 0 && reacher.velocities[1] != 0);
        assert_true(hypot(pusher.positions[7], pusher.positions[8]) > 0.1699 &&
                    pusher.positions[7] < 0);
        assert_true(pusher.positions[6] == 0 && pusher.velocities[6] != 0 &&
                    pusher.velocities[7] == 0);
    }
    assert_true(fabs(sqrt(squares / SEEDS) - 0.1) < 0.004 && largest > 0.099 && largest <= 0.1);
}

static void assert_children_deviate(struct rig *rig, double deviation, double most) {
    const struct population *p = &rig->population;
    size_t count = (size_t)p->size * p->variables;
    double sum = 0, squares = 0, largest = 0;
    make_children(rig->machine, p);
    for (size_t i = 0; i < count; i++) {
        sum += p->trials[i], squares += (double)p->trials[i] * p->trials[i];
        largest = fmax(largest, fabsf(p->trials[i]));
    }
    assert_true(fabs(sum / (double)count) < deviation / 50);
    assert_true(fabs(sqrt(squares / (double)count) / deviation - 1) < 0.01);
    assert_true(largest < most * deviation && largest > 0.7 * most * deviation);
}

static void the_first_policies_and_those_of_random_search_are_the_papers(void **state) {
    (void)state;
    struct rig rig;
    rig_open(&rig, robot_problem(CHEETAH, ""), settings_for(PARETO_RANDOM, 410, 1), NO_DEVICE, 2);
    assert_children_deviate(&rig, sqrt(2.0 / (410 + 390)), 2.28);
    select_survivors(rig.machine, &rig.population);
    rig.population.is_initial = false;
    assert_children_deviate(&rig, 0.1, 5.8);
    select_survivors(rig.machine, &rig.population);
    uint32_t old = 0;
    for (uint32_t member = 0; member < 410; member++)
        old += rig.population.order[member] < 410;
    assert_true(rig.population.state->members.end == 410 && old > 170 && old < 240);
    rig_close(&rig);
    free(rig.problem.robot);
}

static void planar_steps_agree_with_mujocos(void **state) {
    (void)state;
#ifdef MOCHILA_MUJOCO
    struct dice dice = {2};
    for (enum robot_task task = 0; is_planar(task); task++) {
        struct pareto_problem problem = robot_problem(task, "steps=100");
        struct vectors policies = random_policies(&dice, task, 10, 0.7F);
        struct step_agreement agreement = {0};
        for (size_t i = 0; i < policies.count; i++)
            compare_steps(&problem, policies.at + i * problem.variables, 100, &agreement);
        if (agreement.steps < 100 || agreement.apart * 1000 > agreement.steps)
            fail_msg("%s: %zu of %zu steps differ, by up to %g", task_names[task].name,
                     (size_t)agreement.apart, (size_t)agreement.steps, agreement.worst);
        free(policies.at), free(problem.robot);
    }
#else
    skip();
#endif
}

static void threads_do_not_change_mujocos_returns(void **state) {
    (void)state;
    if (!mujoco_version())
        skip();
    struct dice dice = {3};
    struct pareto_problem problem = robot_problem(HUMANOID, "steps=30");
    struct vectors policies = random_policies(&dice, HUMANOID, 9, 0.3F);
    float *alone = run_policies(&problem, policies, NO_DEVICE, 1);
    float *together = run_policies(&problem, policies, NO_DEVICE, 4);
    assert_memory_equal(alone, together, sizeof(float) * policies.count * problem.objectives);
    free(alone), free(together), free(policies.at), free(problem.robot);
}

int main(void) {
    if (skipped_without_models())
        return ALL_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shared_functions_are_within_a_few_last_bits),
        cmocka_unit_test(vectors_of_episodes_give_the_bits_of_single_ones),
        cmocka_unit_test(starting_states_keep_to_their_laws),
        cmocka_unit_test(the_first_policies_and_those_of_random_search_are_the_papers),
        cmocka_unit_test(planar_steps_agree_with_mujocos),
        cmocka_unit_test(threads_do_not_change_mujocos_returns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
