/* NSGA-III (Deb and Jain, 2014).
 *
 * The paper's niching fills the emptiest direction, one pick at a time. Give each contender a
 * level: the members that its direction would have when its turn came. The picks are then the
 * contenders of the lowest levels, and all can be made at once. */
#pragma once

#include "pareto/evolve/common_steps.h"

/* A key is a direction or a level, then a draw, then the candidate. */
enum { TIE_BITS = 19, NICHE_SHIFT = CANDIDATE_BITS + TIE_BITS };

SHARED_INLINE uint64_t niche_key(uint32_t head, uint32_t tie, uint32_t candidate) {
    return (uint64_t)head << NICHE_SHIFT | (uint64_t)(tie >> (32 - TIE_BITS)) << CANDIDATE_BITS |
           candidate;
}

/** For each entry of the shortlist: offers it as the extreme point of every axis. */
SHARED_INLINE void step_find_extremes(const struct population *p, uint32_t entry) {
    const float off_axis_cost = 1e3F;
    if (entry >= p->state->shortlist.end)
        return;
    uint32_t i = p->ranked[entry];
    for (uint32_t axis = 0; axis < p->objectives; axis++) {
        float worst = 0;
        for (uint32_t k = 0; k < p->objectives; k++)
            worst = larger(worst, excess(p, i, k) * (k == axis ? 1 : off_axis_cost));
        keep_least_of_all(&p->state->extremes[axis], scored(worst, i));
        keep_least_of_all(&p->state->shortlist_box.highs[axis],
                          ~ordered(p->points[axis * p->rows + i]));
    }
}

/* Gauss-Jordan elimination. False if the extreme points span no plane. */
SHARED_INLINE bool solve_for_plane(double (*system)[MAX_OBJECTIVES + 1], uint32_t size) {
    for (uint32_t column = 0; column < size; column++) {
        uint32_t pivot = column;
        for (uint32_t row = column + 1; row < size; row++)
            pivot = fabs(system[row][column]) > fabs(system[pivot][column]) ? row : pivot;
        double lead = system[pivot][column];
        if (fabs(lead) < 1e-9)
            return false;
        for (uint32_t k = column; k <= size; k++) {
            double scaled = system[pivot][k] / lead;
            system[pivot][k] = system[column][k];
            system[column][k] = scaled;
        }
        for (uint32_t row = 0; row < size; row++) {
            double factor = system[row][column];
            for (uint32_t k = column; row != column && k <= size; k++)
                system[row][k] -= factor * system[column][k];
        }
    }
    return true;
}

/** For one element. Without a plane that cuts every axis, the worst values stand in. */
SHARED_INLINE void step_find_intercepts(const struct population *p, uint32_t only) {
    struct generation_state *state = p->state;
    uint32_t size = p->objectives;
    (void)only;
    for (uint32_t k = 0; k < size; k++) {
        double span = box_high(&state->shortlist_box, k) - box_low(&state->ideal, k);
        state->intercepts[k] = span = span > 0 ? span : 1;
        for (uint32_t axis = 0; axis < size; axis++)
            state->system[axis][k] = excess(p, (uint32_t)state->extremes[axis], k) / span;
        state->system[k][size] = 1;
    }
    bool cuts = solve_for_plane(state->system, size);
    for (uint32_t k = 0; k < size; k++)
        cuts = cuts && state->system[k][size] > 1e-6 && state->system[k][size] < 1e12;
    for (uint32_t k = 0; cuts && k < size; k++)
        state->intercepts[k] /= state->system[k][size];
}

/** This and those that follow are for each entry of the shortlist. */
SHARED_INLINE void step_normalise(const struct population *p, uint32_t entry) {
    if (entry < p->state->shortlist.end)
        write_unit(p, p->ranked[entry], p->state->intercepts);
}

SHARED_INLINE void step_count_niches(const struct population *p, uint32_t entry) {
    if (entry >= p->state->shortlist.end)
        return;
    uint32_t i = p->ranked[entry], direction = (uint32_t)p->nearest[i];
    if (entry < p->state->contenders.begin) {
        count_one(&p->crowd[direction]);
        return;
    }
    float chord_squared = score_in(p->nearest[i]);
    float offset = sqrtf(chord_squared * (1 - chord_squared / 4));
    keep_least(&p->best[direction],
               scored((float)length_of(p, i, p->state->intercepts) * offset, i));
}

/* An empty direction takes its closest contender first. Otherwise the order is random. */
SHARED_INLINE void step_queue_in_niches(const struct population *p, uint32_t entry) {
    if (!in_range(p->state->contenders, entry))
        return;
    uint32_t i = p->ranked[entry], direction = (uint32_t)p->nearest[i];
    bool first = p->crowd[direction] == 0 && (uint32_t)p->best[direction] == i;
    p->keys[i] = niche_key(direction, first ? 0 : tie_break(p, i, 0) | 1U << 31, i);
}

SHARED_INLINE void step_queue_by_level(const struct population *p, uint32_t entry) {
    if (!in_range(p->state->contenders, entry))
        return;
    uint32_t i = p->ranked[entry], level = p->crowd[(uint32_t)p->nearest[i]] + p->places[i];
    p->keys[i] = niche_key(min_u32(level, MAX_POPULATION - 1), tie_break(p, i, 1), i);
    p->places[i] = 0;
}
