/* Episodes on MuJoCo, each taken by the first thread that is free. An episode waits from one turn
 * to the next, so threads are idle only at the end of a batch. */
#pragma once

#include "backends/team.h"
#include "pareto/costly/evaluator.h"
#include "pareto/robots/robot.h"

/** NULL after a failure. Only a build with MuJoCo has it. */
struct evaluator *mujoco_open(const struct robot *robot, const struct starting_state *start,
                              struct team *team, struct error *error);
