#include "pareto/costly/own_evaluator.h"

#include "pareto/costly/callback.h"
#include "pareto/robots/mujoco/threads.h"
#include "pareto/robots/planar/evaluators.h"

static struct evaluator *simulator_open(const struct island *island, struct error *error) {
    const struct robot *robot = island->problem->robot;
    struct starting_state start =
        draw_starting_state(robot->task, robot->noisy, island->problem->robot_seed);
    if (robot->simulator == SIMULATOR_MUJOCO) {
#ifdef MOCHILA_MUJOCO
        return mujoco_open(robot, &start, island->team, error);
#else
        error_set(error, ERROR_INPUT, "this mochila was built without MuJoCo");
        return NULL;
#endif
    }
    struct planar_job job = planar_job_for(robot, &start);
#ifdef MOCHILA_CUDA
    if (island->device != NO_DEVICE)
        return planar_gpu_open(&job, island->device, error);
#endif
    return planar_cpu_open(&job, island->team, error);
}

struct evaluator *evaluator_open(const struct island *island, struct error *error) {
    const struct pareto_problem *problem = island->problem;
    struct evaluator *evaluator = problem->kind == PROBLEM_ROBOT ? simulator_open(island, error)
                                                                 : callback_open(island, error);
    if (evaluator) {
        evaluator->variables = problem->variables;
        evaluator->objectives = problem->objectives;
    }
    return evaluator;
}
