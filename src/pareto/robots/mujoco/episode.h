/* An episode of any task on MuJoCo, a control step at a time. */
#pragma once

#include "pareto/robots/robot.h"

#include <mujoco/mujoco.h>

/** The pusher's bodies whose places it sees. */
enum landmark { WRIST, OBJECT, GOAL, LANDMARKS };

/** Threads share it. */
struct mujoco_scene {
    const struct robot *robot;
    struct starting_state start;
    mjModel *model;
    int landmarks[LANDMARKS];
};

struct mujoco_episode {
    mjData *data;
    uint32_t steps_left; /* 0 once it is over */
    double returns[MAX_RETURNS];
};

/** Compiles the robot's model, and checks that it suits the task. Call mj_deleteModel either way.
 */
bool scene_load(struct mujoco_scene *scene, const struct robot *robot,
                const struct starting_state *start, struct error *error);

void episode_begin(const struct mujoco_scene *scene, struct mujoco_episode *episode);
void episode_step(const struct mujoco_scene *scene, struct mujoco_episode *episode,
                  const float *policy);
