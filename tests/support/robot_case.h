/* Robots for the tests. Those that need the model files skip themselves without them. */
#pragma once

#include "pareto/robots/robot.h"
#include "support/pareto_case.h"

/** Prints why, if so. */
bool skipped_without_models(void);

/** `settings` are those of --set, with blanks between. Free the problem's robot. */
struct pareto_problem robot_problem(enum robot_task task, const char *settings);

/** The robot's costs for those policies, on an island with that hardware. The caller frees them. */
float *run_policies(const struct pareto_problem *problem, struct vectors policies, int device,
                    uint32_t threads);

/** With weights up to `largest` in size. */
struct vectors random_policies(struct dice *dice, enum robot_task task, uint32_t count,
                               float largest);

#ifdef MOCHILA_MUJOCO
struct step_agreement {
    uint64_t steps, apart; /* the latter by over 1e-3 in some velocity */
    double worst;
};

/** Runs a policy on MuJoCo, and has the planar simulator take each physics step from the same
 * state. `most_iterations` replaces the model's limit on MuJoCo's solver, unless it is 0. */
void compare_steps(const struct pareto_problem *problem, const float *policy, int most_iterations,
                   struct step_agreement *agreement);
#endif
