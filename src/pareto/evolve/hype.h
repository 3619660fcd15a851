/* HypE (Bader and Zitzler, 2011). A point's fitness is its share of the hypervolume that would be
 * lost with it, estimated from samples. Those to go are chosen from one estimate, not one each. */
#pragma once

#include "pareto/evolve/common_steps.h"

/** For each entry of the set. */
SHARED_INLINE void step_enclose(const struct population *p, uint32_t entry) {
    const struct point_set *set = &p->hype.set;
    if (!in_range(*set->range, entry))
        return;
    uint32_t i = member_of(set, entry);
    for (uint32_t k = 0; k < p->objectives; k++)
        box_include(p->hype.box, k, set->coordinates[k * set->stride + i]);
}

/** For each sample. The reference point lies a fifth of the box beyond its worst corner. */
SHARED_INLINE void step_draw_samples(const struct population *p, uint32_t sample) {
    for (uint32_t k = 0; k < p->objectives; k++) {
        uint32_t block = 2 * k + p->hype.for_mating;
        float draw = unit_draw(draw_for(p, p->state->generation, FOR_SAMPLES, sample, block).v[0]);
        float low = box_low(p->hype.box, k), span = box_high(p->hype.box, k) - low;
        p->samples[k * p->sample_count + sample] = low + 1.2F * span * draw + 0.0F;
    }
    p->sample_weights[sample] = 0;
}

/** For each sample: turns the count of points that cover it into what it is worth to each. That is
 * the chance that the others are all among those to go, shared among them. */
SHARED_INLINE void step_weigh_samples(const struct population *p, uint32_t sample) {
    const struct index_range *range = p->hype.set.range;
    uint32_t count = range->end - range->begin, covers = p->sample_weights[sample];
    uint32_t going = p->hype.for_mating ? count : range->end - p->size;
    float weight = 0;
    if (covers > 0 && covers <= going) {
        const double *logs = p->log_factorials;
        double chance =
            (logs[going - 1] - logs[going - covers]) - (logs[count - 1] - logs[count - covers]);
        uint32_t whole = INT32_MAX / p->sample_count; /* so that no sum overflows */
        weight = exponential((float)chance) / (float)covers * (float)whole;
    }
    p->sample_weights[sample] = (uint32_t)(weight + 0.5F);
}

/** For each entry of the shortlist. */
SHARED_INLINE void step_queue_by_share(const struct population *p, uint32_t entry) {
    if (!in_range(p->state->contenders, entry))
        return;
    uint32_t i = p->ranked[entry];
    p->keys[i] = (uint64_t)~p->shares[i] << 32 | tie_break(p, i, 0) << CANDIDATE_BITS | i;
}
