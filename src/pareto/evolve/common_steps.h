/* Steps that the methods share. A step does the work of one element, and may run for all its
 * elements at once. */
#pragma once

#include "pareto/evolve/benchmark_steps.h"

SHARED_INLINE void clear_scratch(const struct population *p, uint32_t i) {
    struct generation_state *state = p->state;
    p->kept[i] = 0;
    p->dominators[i] = p->front_sizes[i] = p->shares[i] = p->places[i] = 0;
    p->nearest[i] = UINT64_MAX;
    if (i < p->direction_count) {
        p->best[i] = UINT64_MAX;
        p->crowd[i] = 0;
    }
    for (uint32_t k = i; k < p->objectives; k += p->rows) {
        state->member_box.lows[k] = state->member_box.highs[k] = UINT64_MAX;
        state->shortlist_box.lows[k] = state->shortlist_box.highs[k] = UINT64_MAX;
        state->extremes[k] = UINT64_MAX;
        if (p->is_initial || p->method == PARETO_RVEA)
            state->ideal.lows[k] = UINT64_MAX;
    }
    if (i == 0)
        state->candidates.end = state->members.end + p->size;
}

SHARED_INLINE uint32_t tournament(const struct population *p, const uint32_t *fitness,
                                  uint32_t draw, uint32_t other_draw) {
    uint32_t first = p->order[take_digit(&draw, p->state->members.end)];
    uint32_t second = p->order[take_digit(&other_draw, p->state->members.end)];
    return fitness[second] > fitness[first] ? second : first;
}

/** For each row. */
SHARED_INLINE void step_mate(const struct population *p, uint32_t i) {
    clear_scratch(p, i);
    if (draws_children(p) || i >= mating_count(p))
        return;
    philox4x32_ctr_t block = draw_for(p, p->state->generation, FOR_MATING, i, 0);
    uint32_t *parents = p->parents + (size_t)i * 2;
    if (p->method != PARETO_MOEAD) {
        parents[0] = tournament(p, p->closeness, block.v[0], block.v[1]);
        parents[1] = tournament(p, p->fitness, block.v[2], block.v[3]);
        return;
    }
    const uint32_t *neighbours = p->neighbours + (size_t)i * p->neighbour_count;
    uint32_t first = take_digit(&block.v[0], p->neighbour_count);
    uint32_t second = take_digit(&block.v[1], p->neighbour_count - 1);
    parents[0] = p->holder[neighbours[first]];
    parents[1] = p->holder[neighbours[second + (second >= first)]];
    UNROLLED
    for (uint32_t k = 0; k < 2; k++) {
        uint32_t rival = p->holder[neighbours[take_digit(&block.v[2 + k], p->neighbour_count)]];
        if (rival != parents[1 - k] && p->closeness[rival] > p->closeness[parents[k]])
            parents[k] = rival;
    }
}

/** For each lane of each child. */
SHARED_INLINE void step_export_child(const struct population *p, uint32_t i) {
    uint32_t child = i / p->lanes;
    const float *genes = genes_of(p, child_row(p, child));
    for (uint32_t at = i % p->lanes; at < p->variables; at += p->lanes)
        p->trials[(size_t)child * p->variables + at] =
            gene_value(genes[at], p->lower[at], p->upper[at]);
}

/** For each candidate: completes a child's objectives, and lines everyone's up. */
SHARED_INLINE void step_score(const struct population *p, uint32_t i) {
    if (i >= p->state->candidates.end)
        return;
    uint32_t row = p->order[i];
    if (i >= p->state->members.end) {
        size_t child = i - p->state->members.end;
        if (p->kind == PROBLEM_BENCHMARK)
            finish_benchmark(p, genes_of(p, row), p->parts + child * p->benchmark.segment_count,
                             p->row_points + row);
        else
            for (uint32_t k = 0; k < p->objectives; k++)
                p->row_points[k * p->rows + row] = p->parts[child * p->objectives + k];
    }
    for (uint32_t k = 0; k < p->objectives; k++) {
        float x = p->row_points[k * p->rows + row] + 0.0F; /* dominance must never meet -0 */
        p->points[k * p->rows + i] = x;
        if (ordered(x) < peek(&p->state->ideal.lows[k]))
            keep_least_of_all(&p->state->ideal.lows[k], ordered(x));
    }
}

/** Of a candidate from the ideal point, with each objective over its `scales`, if there are any. */
SHARED_INLINE double length_of(const struct population *p, uint32_t i, const double *scales) {
    double sum = 0;
    for (uint32_t k = 0; k < p->objectives; k++) {
        double x = scales ? excess(p, i, k) / scales[k] : excess(p, i, k);
        sum += x * x;
    }
    return sqrt(sum);
}

SHARED_INLINE void write_unit(const struct population *p, uint32_t i, const double *scales) {
    double length = length_of(p, i, scales);
    for (uint32_t k = 0; k < p->objectives; k++)
        p->units[k * p->rows + i] =
            length > 0 ? (float)(excess(p, i, k) / (scales ? scales[k] * length : length)) : 0;
}

/** To the ideal point, in 24 bits. On a knapsack's convex front it would only favour the middle. */
SHARED_INLINE uint32_t closeness_of(const struct population *p, uint32_t i, const double *scales) {
    return p->kind == PROBLEM_KNAPSACK ? 0
                                       : ~(bits_of_float((float)length_of(p, i, scales)) << 1) >> 8;
}

/** Random bits that break ties between candidates. */
SHARED_INLINE uint32_t tie_break(const struct population *p, uint32_t candidate, uint32_t turn) {
    return draw_for(p, p->state->generation, FOR_TIES, candidate, turn).v[0];
}

/** For each entry of the shortlist, once every contender knows its place. */
SHARED_INLINE void step_admit(const struct population *p, uint32_t entry) {
    const struct generation_state *state = p->state;
    if (entry >= state->shortlist.end)
        return;
    uint32_t i = p->ranked[entry], safe = state->contenders.begin, row = p->order[i];
    p->kept[row] = entry < safe || safe + p->places[i] < p->size;
    p->fitness[row] = p->method == PARETO_NSGA3 ? ~p->rank[i] : 0;
    p->closeness[row] = ~min_u32(p->rank[i], 255) << 24 |
                        closeness_of(p, i, p->method == PARETO_NSGA3 ? state->intercepts : NULL);
}
