/* MOEA/D (Zhang and Li, 2007) with a synchronous update: every child challenges its neighbourhood
 * as it stood when the generation began, and each subproblem takes its best challenger. */
#pragma once

#include "pareto/evolve/common_steps.h"

enum { HOLDER = 0 }; /* in place of a challenger's number plus 1; it wins ties */

/* A knapsack's front is convex, where a plain weighted sum does best. */
SHARED_INLINE float pbi_penalty(const struct population *p) {
    return p->kind == PROBLEM_KNAPSACK ? 0 : 5;
}

/** Penalty-based boundary intersection, of a point that is already less the ideal one. */
SHARED_INLINE float boundary_score(const struct population *p, uint32_t objectives,
                                   const float *point, uint32_t direction) {
    float along = 0, across = 0;
    for (uint32_t k = 0; k < objectives; k++)
        along += point[k] * p->directions[k * p->direction_count + direction];
    for (uint32_t k = 0; k < objectives; k++) {
        float offset = point[k] - along * p->directions[k * p->direction_count + direction];
        across += offset * offset;
    }
    return along + pbi_penalty(p) * sqrtf(across);
}

/** For each subproblem, since the ideal point may have moved. */
SHARED_INLINE void step_score_holders(const struct population *p, uint32_t direction) {
    float point[MAX_OBJECTIVES];
    for (uint32_t k = 0; k < p->objectives; k++)
        point[k] = p->row_points[k * p->rows + p->holder[direction]] - box_low(&p->state->ideal, k);
    p->best[direction] = scored(boundary_score(p, p->objectives, point, direction), HOLDER);
}

SHARED_INLINE void challenge_with(const struct population *p, uint32_t objectives, uint32_t child,
                                  uint32_t lane, float *point) {
    const uint32_t *neighbours = p->neighbours + (size_t)child * p->neighbour_count;
    for (uint32_t k = 0; k < objectives; k++)
        point[k] = excess(p, p->state->members.end + child, k);
    for (uint32_t at = lane; at < p->neighbour_count; at += p->lanes) {
        uint32_t direction = neighbours[at];
        keep_least(&p->best[direction],
                   scored(boundary_score(p, objectives, point, direction), child + 1));
    }
}

/** For each lane of each child. With a constant count, the point stays in registers. */
SHARED_INLINE void step_challenge(const struct population *p, uint32_t i) {
    float pair[2], triple[3], point[MAX_OBJECTIVES];
    if (p->objectives == 2)
        challenge_with(p, 2, i / p->lanes, i % p->lanes, pair);
    else if (p->objectives == 3)
        challenge_with(p, 3, i / p->lanes, i % p->lanes, triple);
    else
        challenge_with(p, p->objectives, i / p->lanes, i % p->lanes, point);
}

/** For each subproblem, and the child that it bred. Several may hold one row. */
SHARED_INLINE void step_adopt(const struct population *p, uint32_t direction) {
    uint32_t winner = p->is_initial ? direction + 1 : (uint32_t)p->best[direction];
    if (winner != HOLDER)
        p->holder[direction] = child_row(p, winner - 1);
    p->closeness[child_row(p, direction)] =
        closeness_of(p, p->state->members.end + direction, NULL);
    raise_flag(&p->kept[p->holder[direction]]);
}
