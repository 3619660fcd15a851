/* From a model file to the simulator's constants, by the rules of MuJoCo's compiler. */
#pragma once

#include "io/source.h"
#include "pareto/robots/planar/model.h"

/** Refuses what the simulator could not follow. */
bool planar_model_read(struct planar_model *model, enum robot_task task,
                       const struct source *source, struct error *error);
