#include "support/robot_case.h"

#include "pareto/costly/own_evaluator.h"
#include "pareto/robots/planar/physics.h"

#include <stdio.h>

#ifdef MOCHILA_MUJOCO
#include "pareto/robots/mujoco/episode.h"
#endif

bool skipped_without_models(void) {
    struct error error;
    struct robot *robot = robot_load(HOPPER, (struct option_value){0}, &error);
    bool is_missing = !robot && strstr(error.message, "not installed");
    if (is_missing)
        printf("SKIPPED: %s\n", error.message);
    free(robot);
    return is_missing;
}

struct pareto_problem robot_problem(enum robot_task task, const char *settings) {
    struct error error;
    char text[512], *uses[8], *rest = text;
    struct option_value value = {.uses = uses};
    snprintf(text, sizeof text, "%s", settings);
    while (*settings && rest)
        uses[value.use_count++] = strsep(&rest, " ");
    struct robot *robot = robot_load(task, value, &error);
    assert_ok(robot != NULL, &error);
    return (struct pareto_problem){PROBLEM_ROBOT, (uint32_t)sizes_of(task).returns,
                                   policy_size(task), .robot = robot, .robot_seed = 1};
}

/* In turns so short that most episodes are left and taken up again. */
float *run_policies(const struct pareto_problem *problem, struct vectors policies, int device,
                    uint32_t threads) {
    struct error error;
    struct island island = {problem, .team = team_open(threads, NULL, &error), .device = device};
    struct evaluator *evaluator = evaluator_open(&island, &error);
    size_t count = (size_t)policies.count * problem->objectives;
    float *costs = calloc(count, sizeof *costs);
    assert_ok(evaluator && (costs || out_of_memory(&error)), &error);
    mark_unknown(costs, count);
    assert_ok(evaluator_begin(evaluator,
                              (struct evaluation_batch){policies.count, policies.at, costs}, false,
                              &error),
              &error);
    enum batch_state state;
    while ((state = evaluator->work(evaluator, clock_seconds() + 2e-4, &error)) == BATCH_UNDER_WAY)
        continue;
    assert_ok(state == BATCH_DONE, &error);
    assert_int_equal(count_known(costs, policies.count, problem->objectives), policies.count);
    evaluator_close(evaluator);
    team_close(island.team);
    return costs;
}

struct vectors random_policies(struct dice *dice, enum robot_task task, uint32_t count,
                               float largest) {
    size_t size = policy_size(task);
    struct vectors policies = {count, calloc(count * size, sizeof(float))};
    for (size_t i = 0; policies.at && i < count; i++) {
        float scale = largest * (float)roll(dice, 1, 10) / 1e7F;
        for (size_t at = 0; at < size; at++)
            policies.at[i * size + at] = scale * (float)roll(dice, -1000000, 1000000);
    }
    return policies;
}

#ifdef MOCHILA_MUJOCO
static void compare_step(const struct robot *robot, const mjModel *model, mjData *data,
                         struct planar_state *state, struct step_agreement *agreement) {
    float actions[MAX_JOINTS] = {0};
    for (int i = 0; i < model->nv; i++)
        state->q[i] = (float)data->qpos[i], state->v[i] = (float)data->qvel[i];
    for (int i = 0; i < model->nu; i++)
        actions[i] = (float)data->ctrl[i];
#define STEP_CASE(constant)        \
    if (robot->task == (constant)) \
        planar_step(constant, &robot->planar, actions, state);
    FOR_EACH_PLANAR_TASK(STEP_CASE)
    mj_step(model, data);
    double distance = 0;
    for (int i = 0; i < model->nv; i++)
        distance = isnan(state->v[i]) ? (double)INFINITY
                                      : fmax(distance, fabs(state->v[i] - data->qvel[i]));
    agreement->steps++;
    agreement->apart += distance > 1e-3;
    agreement->worst = fmax(agreement->worst, distance);
}

/* A second state follows the episode, a physics step at a time. */
void compare_steps(const struct pareto_problem *problem, const float *policy, int most_iterations,
                   struct step_agreement *agreement) {
    const struct robot *robot = problem->robot;
    struct starting_state start =
        draw_starting_state(robot->task, robot->noisy, problem->robot_seed);
    struct mujoco_scene scene;
    struct error error;
    assert_ok(scene_load(&scene, robot, &start, &error), &error);
    if (most_iterations)
        scene.model->opt.iterations = most_iterations;
    struct mujoco_episode leader = {mj_makeData(scene.model)},
                          follower = {mj_makeData(scene.model)};
    struct planar_state state = {0};
    episode_begin(&scene, &leader);
    episode_begin(&scene, &follower);
    while (leader.steps_left > 0) {
        episode_step(&scene, &leader, policy);
        mju_copy(follower.data->ctrl, leader.data->ctrl, (int)scene.model->nu);
        for (int i = 0; i < sizes_of(robot->task).skip; i++)
            compare_step(robot, scene.model, follower.data, &state, agreement);
    }
    mj_deleteData(leader.data);
    mj_deleteData(follower.data);
    mj_deleteModel(scene.model);
}
#endif
