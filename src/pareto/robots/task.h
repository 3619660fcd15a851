/* The nine tasks of MoRobtrol (Liang, Li, Yu, Sun and Cheng, 2025). docs/robots.md describes them.
 */
#pragma once

#include "core/portable.h"

/** The planar ones come first. */
enum robot_task {
    CHEETAH,
    HOPPER,
    WALKER,
    SWIMMER,
    PENDULUM,
    REACHER,
    PUSHER,
    HUMANOID,
    STANDUP,
    TASK_COUNT
};

/** Calls `CASE(task)` with a constant, so that each simulator is compiled for its own. */
#define FOR_EACH_PLANAR_TASK(CASE) \
    CASE(CHEETAH) CASE(HOPPER) CASE(WALKER) CASE(SWIMMER) CASE(PENDULUM) CASE(REACHER)

enum {
    HIDDEN_UNITS = 16,
    MAX_POSITIONS = 24,
    MAX_INPUTS = 244,
    MAX_ACTIONS = 17,
    MAX_RETURNS = 3,
    WEIGHT_LIMIT = 5,
};

struct task_sizes {
    int positions, velocities; /* MuJoCo's nq and nv */
    int skip;                  /* physics steps in a control step */
    int inputs, actions, returns;
};

SHARED_INLINE struct task_sizes sizes_of(enum robot_task task) {
    const struct task_sizes sizes[TASK_COUNT] = {
        {9, 9, 5, 17, 6, 2},   {6, 6, 4, 11, 3, 3},     {9, 9, 4, 17, 6, 2},
        {5, 5, 4, 8, 2, 2},    {3, 3, 2, 8, 1, 2},      {4, 4, 2, 11, 2, 2},
        {11, 11, 5, 23, 7, 3}, {24, 23, 5, 244, 17, 2}, {24, 23, 5, 244, 17, 2}};
    return sizes[task];
}

SHARED_INLINE uint32_t policy_size(enum robot_task task) {
    struct task_sizes sizes = sizes_of(task);
    return (uint32_t)(HIDDEN_UNITS * (sizes.inputs + 1) + (HIDDEN_UNITS + 1) * sizes.actions);
}

static inline bool is_planar(enum robot_task task) {
    return task <= REACHER;
}

struct task_names {
    const char *name, *file;
    const char *objectives[MAX_RETURNS];
    double corner[MAX_RETURNS]; /* of the hypervolume */
};

C_LINKAGE const struct task_names task_names[TASK_COUNT];

/** What is added to the model's own pose, at rest, for every episode of a run. */
struct starting_state {
    double positions[MAX_POSITIONS], velocities[MAX_POSITIONS];
};

/** It has the same bits on every machine. */
C_LINKAGE struct starting_state draw_starting_state(enum robot_task task, bool noisy,
                                                    uint64_t seed);
