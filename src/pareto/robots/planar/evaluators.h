/* The planar simulator on threads, and on a card. Each is NULL after a failure. */
#pragma once

#include "pareto/costly/evaluator.h"
#include "pareto/robots/planar/job.h"
#include "pareto/robots/robot.h"

struct team;

/** With no batch yet. */
C_LINKAGE struct planar_job planar_job_for(const struct robot *robot,
                                           const struct starting_state *start);

C_LINKAGE struct evaluator *planar_cpu_open(const struct planar_job *job, struct team *team,
                                            struct error *error);

/** Only a build with CUDA has it. */
C_LINKAGE struct evaluator *planar_gpu_open(const struct planar_job *job, int device,
                                            struct error *error);
