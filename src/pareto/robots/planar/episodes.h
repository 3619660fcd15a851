/* The episodes of one thread, on a CPU or a GPU. Each element of a `real` runs one, and takes the
 * next policy as soon as it is free. */
#pragma once

#include "pareto/evolve/atomics.h"
#include "pareto/robots/control.h"
#include "pareto/robots/planar/job.h"
#include "pareto/robots/planar/physics.h"

/** All zeros for none. The policies are kept apart, so that a GPU can hold this in registers. */
struct episodes {
    struct planar_state state;
    real returns[MAX_RETURNS];
    uint32_t policies[ELEMENTS], steps_left[ELEMENTS];
    bool are_all_taken;
};

/* An element that is left idle starts afresh too, or it might go on with slow subnormal numbers. */
SHARED_INLINE void begin_episode(enum robot_task task, const struct planar_job *job,
                                 struct episodes *episodes, real *weights, int element) {
    struct planar_state *state = &episodes->state;
    FOR_CHAIN (i, sizes_of(task).positions) {
        ELEMENT(state->q[i], element) = job->start_q[i];
        ELEMENT(state->v[i], element) = job->start_v[i];
    }
    ELEMENT(state->slack.contacts, element) = ELEMENT(state->slack.limits, element) = 0;
    FOR_CHAIN (k, MAX_RETURNS)
        ELEMENT(episodes->returns[k], element) = 0;
    uint32_t policy = episodes->are_all_taken ? job->count : count_one(job->next);
    if ((episodes->are_all_taken = policy >= job->count))
        return;
    episodes->policies[element] = policy;
    episodes->steps_left[element] = job->steps;
    ROLLED
    for (uint32_t i = 0; i < policy_size(task); i++)
        ELEMENT(weights[i], element) = job->policies[(size_t)policy * policy_size(task) + i];
}

SHARED_INLINE void end_episode(enum robot_task task, const struct planar_job *job,
                               struct episodes *episodes, int element, bool blown_up) {
    int returns = sizes_of(task).returns;
    float *costs = job->costs + (size_t)episodes->policies[element] * (size_t)returns;
    FOR_CHAIN (k, returns)
        costs[k] = blown_up ? BLOW_UP_COST * (float)job->steps
                            : 0 - ELEMENT(episodes->returns[k], element);
    episodes->steps_left[element] = 0;
}

/** Whether it holds for any thread of a GPU's block, all of which must ask. */
SHARED_INLINE bool in_any_thread(bool condition) {
#ifdef __CUDA_ARCH__
    return __syncthreads_or(condition);
#else
    return condition;
#endif
}

/** Gives whether each episode goes on. */
SHARED_INLINE truth control_step(enum robot_task task, const struct planar_job *job,
                                 struct episodes *episodes, const real *weights) {
    struct planar_state *state = &episodes->state;
    real seen[MAX_PLANAR_INPUTS] = {0}, actions[MAX_JOINTS], rewards[MAX_RETURNS],
         before = state->q[0];
    observe_joints(task, state->q, state->v, seen);
    real effort = act(task, weights, job->paper_inputs, seen, actions);
    ROLLED
    for (int i = 0; i < sizes_of(task).skip; i++) {
        /* A step's code outgrows the instruction cache, so warps that drifted apart would each wait
         * for it to be fetched. */
        (void)in_any_thread(true);
        planar_step(task, &job->model, actions, state);
    }
    real speed = (state->q[0] - before) / ((float)sizes_of(task).skip * job->model.time_step);
    truth goes_on = reward_planar(task, state->q, state->v, speed, effort, rewards);
    FOR_CHAIN (k, sizes_of(task).returns)
        episodes->returns[k] += choose(goes_on, rewards[k], as_real(0));
    return goes_on;
}

/** One control step for each episode. False if there was none to run, in a whole block of a GPU. */
SHARED_INLINE bool advance_episodes(enum robot_task task, const struct planar_job *job,
                                    struct episodes *episodes, real *weights) {
    bool runs = false;
    for (int element = 0; element < ELEMENTS; element++) {
        if (episodes->steps_left[element] == 0)
            begin_episode(task, job, episodes, weights, element);
        runs |= episodes->steps_left[element] > 0;
    }
    if (!in_any_thread(runs))
        return false;
    truth goes_on = control_step(task, job, episodes, weights);
    truth blown_up = has_blown_up(task, episodes->state.v);
    truth ends = blown_up | (goes_on == 0);
    for (int element = 0; element < ELEMENTS; element++)
        if (episodes->steps_left[element] > 0 &&
            (--episodes->steps_left[element] == 0 || ELEMENT(ends, element)))
            end_episode(task, job, episodes, element, ELEMENT(blown_up, element));
    return true;
}
