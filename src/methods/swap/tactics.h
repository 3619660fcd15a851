/* What the settings of an iteration of `swap` mean, and how it steers its penalty. */
#pragma once

#include "methods/swap/core.h"

enum swap_setting { OVERLOAD, CORE_SIZE, BLUR, FAVOURED, RELATIVE, KICKS, USES_MATE, MARGIN };

enum { MOVES_PER_STEERING = 8 };

/* Of those that are not 0. */
SHARED_INLINE int32_t mean_step(const struct swap_core *core) {
    int32_t total = 0, count = 0;
    for (size_t row = 0; row < core->rows; row++)
        FOR_LANES (slot, 0, SLOTS) {
            int32_t step = core->scratch.steps[row * STEPS_PER_ROW + slot];
            total += max_i32(step, -step);
            count += step != 0;
        }
    return (int32_t)(sum_of_lanes(total) / (sum_of_lanes(count) + 1));
}

/* Too low a penalty lets the search drift off, and with too high a one it crawls. So the penalty is
 * steered towards a mean overload. */
struct swap_steering {
    float penalty, most;
    float rush;               /* a further step, which fades */
    int32_t wanted, overload; /* in steps: of a move, and this lane's since the last change */
};

SHARED_INLINE void steer_penalty(struct swap_steering *steering, const struct swap_core *core,
                                 uint32_t move) {
    FOR_LANES (row, 0, core->rows)
        steering->overload += max_i32(core->scratch.excess_steps[row] - core->margin, 0);
    if (move % MOVES_PER_STEERING != 0)
        return;
    float factor = 1 + 1.0F / 32 + steering->rush;
    bool drifts = sum_of_lanes(steering->overload) > MOVES_PER_STEERING * steering->wanted;
    steering->penalty = clamp_float(
        drifts ? steering->penalty * factor : steering->penalty / factor, 0.25F, steering->most);
    steering->rush *= 0.875F;
    steering->overload = 0;
}

SHARED_INLINE struct core_tactics core_tactics(const struct trial *trial) {
    bool is_small = setting_byte(trial, CORE_SIZE) < 208;
    struct core_tactics tactics = {
        is_small ? (uint32_t)SIDE_SLOTS / 2 : (uint32_t)SIDE_SLOTS,
        setting_between(trial, BLUR, 1, 60), setting_between(trial, FAVOURED, 0.125F, 4),
        setting_byte(trial, RELATIVE) >= 160,
        trial->mate && setting_byte(trial, USES_MATE) >= 32 ? choices_of(trial->mate) : NULL};
    return tactics;
}

/* A penalty that is not inherited has further to go. Without a solution it may rise higher. */
SHARED_INLINE struct swap_steering first_steering(const struct trial *trial, float step) {
    bool is_known = trial->prices[0] > 0;
    struct swap_steering steering = {
        is_known ? trial->prices[0] : 8,
        trial->parent && holds_solution(trial->parent->value) ? 64.0F : 256.0F,
        is_known ? 0.125F : 0.5F, (int32_t)(setting_between(trial, OVERLOAD, 0.5F, 6) * step), 0};
    return steering;
}

/** The first moves are drawn by lot. */
SHARED_INLINE uint32_t kicks_of(const struct trial *trial) {
    return (uint32_t)setting_between(trial, KICKS, 1, 24);
}

SHARED_INLINE uint32_t moves_of(const struct trial *trial) {
    uint32_t moves = ((const struct swap_plan *)trial->plan)->moves;
    return core_tactics(trial).slots < SIDE_SLOTS ? moves : moves / 2;
}

/** A row that only just fits will hardly survive the next move, so it counts as overloaded too.
 * Some iterations have almost no margin, as the best solution may be tight in many rows. */
SHARED_INLINE int32_t margin_of(const struct trial *trial, float step) {
    return (int32_t)(setting_between(trial, MARGIN, 0.005F, 1) * step);
}
