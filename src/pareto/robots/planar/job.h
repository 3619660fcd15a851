/* What the threads that run planar episodes are given. */
#pragma once

#include "pareto/robots/planar/model.h"

struct planar_job {
    enum robot_task task;
    bool paper_inputs;
    uint32_t steps;
    float start_q[MAX_JOINTS], start_v[MAX_JOINTS];
    struct planar_model model;

    uint32_t count;
    const float *policies;
    float *costs;   /* the returns, negated */
    uint32_t *next; /* the policy that is to be taken */
};

/** A CPU thread's episodes in mid-run, as bytes that begin as zeros. */
struct episode_room {
    unsigned char bytes[14 << 10] __attribute__((aligned(64)));
};

/** Runs episodes until that time. False once it has none, and can take no more. */
typedef bool planar_episodes(const struct planar_job *job, struct episode_room *room, double until);

planar_episodes planar_episodes_portable, planar_episodes_avx2;
