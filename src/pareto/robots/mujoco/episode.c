#include "pareto/robots/mujoco/episode.h"

#define REAL_IS_DOUBLE
#include "core/text.h"
#include "pareto/robots/control.h"
#include "pareto/robots/mujoco/humanoid.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Through a file in memory, as MuJoCo's virtual file system differs between its versions. */
static bool compile_model(struct mujoco_scene *scene, struct error *error) {
    const struct robot *robot = scene->robot;
    char path[32], fault[256] = "";
    int file = memfd_create("model.xml", MFD_CLOEXEC);
    if (file < 0 || dprintf(file, "%s", robot->model) < 0)
        snprintf(fault, sizeof fault, "%s", strerror(errno));
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    if (!*fault)
        scene->model = mj_loadXML(path, NULL, fault, sizeof fault);
    if (file >= 0)
        close(file);
    return scene->model || FAIL(error, ERROR_INPUT, "%s: MuJoCo cannot load it: %s",
                                robot->model_name, text_make_one_line(fault));
}

bool scene_load(struct mujoco_scene *scene, const struct robot *robot,
                const struct starting_state *start, struct error *error) {
    static const char *const landmarks[LANDMARKS] = {"r_wrist_flex_link", "object", "goal"};
    *scene = (struct mujoco_scene){robot, .start = *start};
    if (!compile_model(scene, error))
        return false;
    mjModel *model = scene->model;
    struct task_sizes sizes = sizes_of(robot->task);
    /* Brax ignores margins, and MuJoCo's versions treat them differently. */
    mju_zero(model->geom_margin, (int)model->ngeom);
    mju_zero(model->jnt_margin, (int)model->njnt);
    bool fits = model->nq == sizes.positions && model->nv == sizes.velocities &&
                model->nu == sizes.actions && (robot->task < HUMANOID || is_humanoid(model));
    for (int i = 0; robot->task == PUSHER && i < LANDMARKS; i++)
        fits &= (scene->landmarks[i] = mj_name2id(model, mjOBJ_BODY, landmarks[i])) >= 0;
    return fits ||
           FAIL(error, ERROR_INPUT, "%s: %s needs the bodies, joints and motors of %s",
                robot->model_name, task_names[robot->task].name, task_names[robot->task].file);
}

void episode_begin(const struct mujoco_scene *scene, struct mujoco_episode *episode) {
    const mjModel *model = scene->model;
    mjData *data = episode->data;
    *episode = (struct mujoco_episode){data, .steps_left = scene->robot->steps};
    mj_resetData(model, data);
    mju_addTo(data->qpos, scene->start.positions, (int)model->nq);
    mju_copy(data->qvel, scene->start.velocities, (int)model->nv);
    mj_kinematics(model, data);
}

static const double *place_of(const struct mujoco_scene *scene, const mjData *data,
                              enum landmark landmark) {
    return data->xipos + 3 * (size_t)scene->landmarks[landmark];
}

static void observe(const struct mujoco_scene *scene, const mjData *data, double *seen) {
    enum robot_task task = scene->robot->task;
    double *end = seen + sizes_of(task).inputs;
    observe_joints(task, data->qpos, data->qvel, seen);
    for (enum landmark i = 0; task == PUSHER && i < LANDMARKS; i++)
        mju_copy3(end - 3 * (size_t)(LANDMARKS - i), place_of(scene, data, i));
    if (task >= HUMANOID)
        observe_links(scene->model, data, end - LINK_INPUTS);
}

static double forward_position(const struct mujoco_scene *scene, const mjData *data) {
    double centre[3] = {data->qpos[0]};
    if (scene->robot->task == HUMANOID)
        find_centre_of_mass(scene->model, data, centre);
    return centre[0];
}

/* MuJoCo answers a state that is no longer valid with a warning, and goes on from the start. */
static bool is_sound(enum robot_task task, const mjData *data) {
    bool sound = !has_blown_up(task, data->qvel);
    for (int i = 0; i < mjNWARNING; i++)
        sound &= data->warning[i].number == 0;
    return sound;
}

void episode_step(const struct mujoco_scene *scene, struct mujoco_episode *episode,
                  const float *policy) {
    const struct robot *robot = scene->robot;
    enum robot_task task = robot->task;
    mjData *data = episode->data;
    const double *q = data->qpos, duration = sizes_of(task).skip * scene->model->opt.timestep;
    double seen[MAX_INPUTS] = {0}, rewards[MAX_RETURNS] = {0},
           before = forward_position(scene, data);
    observe(scene, data, seen);
    double effort = act(task, policy, robot->paper_inputs, seen, data->ctrl);
    if (task == PUSHER) { /* its distances are those before the step */
        rewards[0] = -mju_dist3(place_of(scene, data, OBJECT), place_of(scene, data, WRIST));
        rewards[1] = -mju_dist3(place_of(scene, data, OBJECT), place_of(scene, data, GOAL));
        rewards[2] = -effort;
    }
    for (int i = 0; i < sizes_of(task).skip; i++)
        mj_step(scene->model, data);
    if (!is_planar(task)) /* mj_step leaves the bodies' places one step old */
        mj_kinematics(scene->model, data);
    double speed = (forward_position(scene, data) - before) / duration;
    if (task == HUMANOID)
        rewards[0] = 1.25 * speed + 5, rewards[1] = 5 - effort;
    if (task == STANDUP)
        rewards[0] = q[2] / duration, rewards[1] = -0.01 * effort;
    bool goes_on = is_planar(task) ? reward_planar(task, q, data->qvel, speed, effort, rewards)
                                   : task != HUMANOID || (q[2] >= 1 && q[2] <= 2);
    bool sound = is_sound(task, data);
    for (int k = 0; k < MAX_RETURNS; k++)
        episode->returns[k] = !sound    ? -(double)BLOW_UP_COST * robot->steps
                              : goes_on ? episode->returns[k] + rewards[k]
                                        : episode->returns[k];
    episode->steps_left = sound && goes_on ? episode->steps_left - 1 : 0;
}
