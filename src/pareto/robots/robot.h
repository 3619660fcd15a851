/* A task with its settings and its model, as bytes that can be sent to other ranks. */
#pragma once

#include "core/option.h"
#include "pareto/robots/planar/model.h"

enum simulator { SIMULATOR_PLANAR, SIMULATOR_MUJOCO };

/** In the order of their enumeration, then NULL. */
C_LINKAGE const char *const simulator_names[];

/** By `paper_inputs`, then NULL. */
C_LINKAGE const char *const input_names[];

/** Episodes differ in length, so a batch must have several for each that runs at once. */
enum { EPISODES_PER_PLACE = 4 };

enum { MAX_MODEL_BYTES = 1 << 17, MODEL_NAME_SIZE = 256 };

struct robot {
    enum robot_task task;
    enum simulator simulator;
    bool paper_inputs, noisy;
    uint32_t steps;
    struct planar_model planar;
    uint32_t model_checksum; /* the CRC-32 of its text */
    char model_name[MODEL_NAME_SIZE], model[MAX_MODEL_BYTES];
};

/** TASK_COUNT if there is none of that name. */
C_LINKAGE enum robot_task find_task(const char *name);

/** Applies the uses of --set, and reads the model. The caller frees it. NULL after a failure. */
C_LINKAGE struct robot *robot_load(enum robot_task task, struct option_value settings,
                                   struct error *error);
