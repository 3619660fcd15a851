/* A control step but for its physics: what a robot sees, how its network acts, and what it earns.
 * q and v are positions and velocities, in MuJoCo's order. */
#pragma once

#include "pareto/robots/real.h"
#include "pareto/robots/task.h"

/** No sound simulation of these robots comes near this speed, in metres or radians a second. */
#define BLOW_UP_SPEED R(1000)

/** What each step of a full episode is taken to cost after a blow-up. Any real step costs less. */
#define BLOW_UP_COST 1e4F

SHARED_INLINE truth has_blown_up(enum robot_task task, const real *v) {
    truth sound = size_of(v[0]) < BLOW_UP_SPEED;
    UNROLLED
    for (int i = 1; i < sizes_of(task).velocities; i++)
        sound &= size_of(v[i]) < BLOW_UP_SPEED;
    return sound == 0;
}

/** From the target to the reacher's fingertip. */
SHARED_INLINE void find_gap(const real *q, real *gap) {
    struct turn upper = turn_by(q[0]), lower = turn_by(q[0] + q[1]);
    gap[0] = R(0.1) * upper.cos + R(0.11) * lower.cos - q[2];
    gap[1] = R(0.1) * upper.sin + R(0.11) * lower.sin - q[3];
}

/* Entries 6 and 7 are Brax's idea of the fingertip's velocity. */
SHARED_INLINE void observe_reacher(const real *q, const real *v, real *seen) {
    struct turn first = turn_by(q[0]), second = turn_by(q[1]);
    seen[0] = first.cos, seen[1] = second.cos, seen[2] = first.sin, seen[3] = second.sin;
    seen[4] = q[2], seen[5] = q[3];
    seen[6] = R(-0.1) * first.sin * v[0];
    seen[7] = R(0.1) * first.cos * v[0] + R(0.11) * (v[0] + v[1]);
    find_gap(q, seen + 8);
    seen[10] = as_real(0);
}

SHARED_INLINE void observe_pendulum(const real *q, const real *v, real *seen) {
    struct turn first = turn_by(q[1]), second = turn_by(q[2]);
    seen[0] = q[0];
    seen[1] = first.sin, seen[2] = second.sin, seen[3] = first.cos, seen[4] = second.cos;
    UNROLLED
    for (int i = 0; i < 3; i++)
        seen[5 + i] = clip(v[i], 10);
}

/** The part of the observation that needs only q and v, which for a planar robot is all of it. */
SHARED_INLINE void observe_joints(enum robot_task task, const real *q, const real *v, real *seen) {
    if (task == REACHER || task == PENDULUM) {
        task == REACHER ? observe_reacher(q, v, seen) : observe_pendulum(q, v, seen);
        return;
    }
    struct task_sizes sizes = sizes_of(task);
    bool upright = task == HOPPER || task == WALKER;
    int unseen = task == PUSHER ? 0 : task <= WALKER ? 1 : 2;
    int positions = task == PUSHER ? sizes.actions : sizes.positions - unseen;
    int velocities = task == PUSHER ? sizes.actions : sizes.velocities;
    UNROLLED
    for (int i = 0; i < positions; i++)
        seen[i] = q[unseen + i];
    UNROLLED
    for (int i = 0; i < velocities; i++)
        seen[positions + i] = upright ? clip(v[i], 10) : v[i];
    if (upright)
        seen[0] += R(1.25);
}

/** A layer's biases come before its weights, which go by input. */
SHARED_INLINE void apply_layer(const network_weight *layer, const real *inputs, int input_count,
                               real *outputs, int output_count) {
    UNROLLED
    for (int j = 0; j < output_count; j++)
        outputs[j] = layer[j];
    UNROLLED
    for (int i = 0; i < input_count; i++) {
        UNROLLED
        for (int j = 0; j < output_count; j++)
            outputs[j] += inputs[i] * layer[(i + 1) * output_count + j];
    }
    UNROLLED
    for (int j = 0; j < output_count; j++)
        outputs[j] = hyperbolic_tangent(outputs[j]);
}

/** Gives the effort, which is the sum of the actions' squares. It may change `seen`. */
SHARED_INLINE real act(enum robot_task task, const network_weight *policy, bool paper_inputs,
                       real *seen, real *actions) {
    struct task_sizes sizes = sizes_of(task);
    real hidden[HIDDEN_UNITS], effort = as_real(0);
    if (paper_inputs) {
        UNROLLED
        for (int i = 0; i < sizes.inputs; i++)
            seen[i] = clip(1000 * seen[i], 5);
    }
    apply_layer(policy, seen, sizes.inputs, hidden, HIDDEN_UNITS);
    apply_layer(policy + (size_t)HIDDEN_UNITS * (size_t)(sizes.inputs + 1), hidden, HIDDEN_UNITS,
                actions, sizes.actions);
    UNROLLED
    for (int i = 0; i < sizes.actions; i++) {
        actions[i] *= task >= HUMANOID ? R(0.4) : 1;
        effort += actions[i] * actions[i];
    }
    return effort;
}

SHARED_INLINE truth hopper_is_up(const real *q, const real *v) {
    truth up = R(1.25) + q[1] > R(0.7);
    up &= size_of(q[2]) < R(0.2);
    UNROLLED
    for (int i = 0; i < 6; i++) {
        up &= size_of(v[i]) < 100;
        up &= size_of(q[i < 2 ? 2 : i]) < 100;
    }
    return up;
}

/** Of a planar robot, after a step in which q[0] had that `speed`. Gives whether the episode goes
 * on; if not, the rewards do not count. */
SHARED_INLINE truth reward_planar(enum robot_task task, const real *q, const real *v, real speed,
                                  real effort, real *rewards) {
    if (task == HOPPER) {
        rewards[0] = speed + 1, rewards[1] = 10 * q[1] + 1, rewards[2] = 1 - effort;
        return hopper_is_up(q, v);
    }
    if (task == WALKER) {
        real height = R(1.25) + q[1];
        rewards[0] = speed + 1, rewards[1] = 1 - R(0.001) * effort;
        return (height > R(0.8)) & (height < 2) & (size_of(q[2]) < 1);
    }
    if (task == PENDULUM) { /* (x, y) is straight above the second hinge, as in the paper */
        struct turn pole = turn_by(q[1]);
        real x = q[0] + R(0.6) * pole.sin, y = R(0.6) + R(0.6) * pole.cos;
        rewards[0] = 10 - R(0.01) * x * x - (y - 2) * (y - 2);
        rewards[1] = 10 - R(0.001) * v[1] * v[1] - R(0.005) * v[2] * v[2];
        return y > 1;
    }
    if (task == REACHER) {
        real gap[2];
        find_gap(q, gap);
        rewards[0] = -square_root(gap[0] * gap[0] + gap[1] * gap[1]), rewards[1] = -effort;
    } else {
        rewards[0] = speed, rewards[1] = (task == CHEETAH ? R(-0.1) : R(-0.0001)) * effort;
    }
    return as_real(1) > 0;
}
