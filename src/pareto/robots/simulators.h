/* The evaluators that run a robot's episodes. Each gives NULL after a failure. */
#pragma once

#include "pareto/costly/evaluator.h"
#include "pareto/robots/planar/job.h"
#include "pareto/robots/robot.h"

/** Episodes differ in length, so a batch must have several for each that runs at once. */
enum { EPISODES_PER_PLACE = 4 };

struct team;

/** The one that the robot names, on the island's hardware. */
C_LINKAGE struct evaluator *simulator_open(const struct island *island, struct error *error);

/** With no batch yet. */
C_LINKAGE struct planar_job planar_job_for(const struct robot *robot,
                                           const struct starting_state *start);

C_LINKAGE struct evaluator *planar_gpu_open(const struct planar_job *job, int device,
                                            struct error *error);

/** NULL in a build without MuJoCo, which lacks the next function. */
C_LINKAGE const char *mujoco_version(void);

C_LINKAGE struct evaluator *mujoco_open(const struct robot *robot,
                                        const struct starting_state *start, struct team *team,
                                        struct error *error);
