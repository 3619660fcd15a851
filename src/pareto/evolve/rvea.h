/* RVEA (Cheng, Jin, Olhofer and Sendhoff, 2016). Each direction keeps the one candidate near it
 * that has the least angle-penalised distance, so the population may be less than full. */
#pragma once

#include "pareto/evolve/common_steps.h"

enum { ADAPTATIONS = 10, LEAST_ADAPTATION_INTERVAL = 10, OPEN_ADAPTATION_INTERVAL = 100 };

/** For each candidate. */
SHARED_INLINE void step_find_units(const struct population *p, uint32_t i) {
    if (i < p->state->candidates.end)
        write_unit(p, i, NULL);
}

/** For each candidate. */
SHARED_INLINE void step_penalise(const struct population *p, uint32_t i) {
    const struct generation_state *state = p->state;
    if (i >= state->candidates.end)
        return;
    uint32_t direction = (uint32_t)p->nearest[i];
    float progress = (float)state->generation * p->generation_cost + state->time_used;
    /* The exponent, which the paper calls alpha, is 8, so that convergence comes first for most of
     * the run. */
    for (int squaring = 0; squaring < 3; squaring++)
        progress *= progress;
    float gap = larger(angle_between(score_in(p->gaps[direction])), 1e-9F);
    float penalty = (float)p->objectives * progress * angle_between(score_in(p->nearest[i])) / gap;
    keep_least(&p->best[direction], scored((1 + penalty) * (float)length_of(p, i, NULL), i));
}

SHARED_INLINE bool adaptation_is_due(const struct population *p) {
    return p->state->generation % p->adaptation_interval == 0;
}

/** For each direction. The first population survives whole. */
SHARED_INLINE void step_keep_best(const struct population *p, uint32_t direction) {
    if (!p->is_initial && p->best[direction] == UINT64_MAX)
        return;
    uint32_t i = p->is_initial ? direction : (uint32_t)p->best[direction];
    p->kept[p->order[i]] = 1;
    p->fitness[p->order[i]] = p->closeness[p->order[i]] = closeness_of(p, i, NULL);
    for (uint32_t k = 0; adaptation_is_due(p) && k < p->objectives; k++)
        box_include(&p->state->member_box, k, p->points[k * p->rows + i]);
}

SHARED_INLINE double stretched(const struct population *p, uint32_t direction, uint32_t k) {
    const struct box *box = &p->state->member_box;
    double span = p->is_initial ? 1 : box_high(box, k) - box_low(box, k);
    return span * p->first_directions[k * p->direction_count + direction];
}

/** For each direction: stretches it to the survivors' ranges, unless one of those is empty. */
SHARED_INLINE void step_adapt(const struct population *p, uint32_t direction) {
    const struct box *box = &p->state->member_box;
    bool adapts = adaptation_is_due(p);
    for (uint32_t k = 0; adapts && !p->is_initial && k < p->objectives; k++)
        adapts = box_high(box, k) > box_low(box, k);
    if (direction == 0)
        p->state->new_directions.end = adapts ? p->direction_count : 0;
    if (!adapts)
        return;
    double sum = 0;
    for (uint32_t k = 0; k < p->objectives; k++)
        sum += stretched(p, direction, k) * stretched(p, direction, k);
    for (uint32_t k = 0; k < p->objectives; k++)
        p->directions[k * p->direction_count + direction] =
            (float)(stretched(p, direction, k) / sqrt(sum));
    p->gaps[direction] = UINT64_MAX;
}
