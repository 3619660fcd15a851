/* Simulated binary crossover (Deb and Agrawal, 1995) and polynomial mutation (Deb and Goyal, 1996),
 * on genes that run from 0 to 1. */
#pragma once

#include "pareto/evolve/population.h"

enum { DISTRIBUTION_INDEX = 20 };

/** The 16 bits of a block that fall to one of its genes. */
SHARED_INLINE uint32_t gene_draw(philox4x32_ctr_t block, uint32_t gene) {
    return block.v[gene / 2] >> gene % 2 * 16 & 0xFFFF;
}

/** How far each child moves towards the other parent. Half of the genes are not crossed, and half
 * of the others change sides. `blends` tabulates (1 - spread factor) / 2 by quantile. */
SHARED_INLINE float blend_for(uint32_t draw, const float *blends) {
    float blend = blends[draw % BLEND_LEVELS];
    uint32_t sided = bits_of_float((float)(int32_t)(draw >> 14 & 1) +
                                   float_of_bits(bits_of_float(blend) ^ (draw >> 14) << 31));
    return float_of_bits(sided & (0U - (draw >> 15)));
}

SHARED_INLINE void cross_genes(float mother, float father, float blend, float *first,
                               float *second) {
    float move = blend * (father - mother);
    *first = clamp_unit(mother + move);
    *second = clamp_unit(father - move);
}

/* The first population's normal law is cut off at two deviations, which narrows it by this. */
#define TRUNCATED_DEVIATION 0.87962566F

SHARED_INLINE float normal_gene(const struct population *p, uint32_t child, uint32_t at) {
    for (uint32_t attempt = 0;; attempt++) {
        philox4x32_ctr_t block = random_block(p->seed, (uint64_t)p->state->generation << 32 | child,
                                              FOR_NORMAL_GENES + attempt, at);
        float draw = normal_draw(block.v[0], block.v[1]);
        if (!p->is_initial)
            return clamp_unit(0.5F + p->search_deviation * draw);
        if (fabsf(draw) <= 2)
            return clamp_unit(0.5F + p->first_deviation / TRUNCATED_DEVIATION * draw);
    }
}

/** For each lane of each child. */
SHARED_INLINE void step_draw_child(const struct population *p, uint32_t i) {
    uint32_t child = i / p->lanes;
    float *genes = genes_of(p, child_row(p, child));
    for (uint32_t quad = i % p->lanes; quad < p->row_words / 4; quad += p->lanes) {
        philox4x32_ctr_t block = draw_for(p, p->state->generation, FOR_CROSSING, child, quad);
        UNROLLED
        for (uint32_t k = 0, at = 4 * quad; k < 4; k++, at++)
            genes[at] = p->first_deviation > 0 ? normal_gene(p, child, at) : unit_draw(block.v[k]);
    }
}

/** Genes to pass over before the next that mutates, when each mutates with a chance of 1 /
 * variables. */
SHARED_INLINE uint32_t mutation_skip(const struct population *p, uint32_t bits) {
    return (uint32_t)(logarithm(unit_draw(bits)) * p->mutation_gap);
}

SHARED_INLINE float mutated(float gene, uint32_t bits) {
    const float exponent = DISTRIBUTION_INDEX + 1;
    bool falls = bits & 1;
    float draw = unit_draw(bits);
    float floor = power(falls ? 1 - gene : gene, exponent);
    float step = 1 - power(draw + (1 - draw) * floor, 1 / exponent);
    return clamp_unit(falls ? gene - step : gene + step);
}

SHARED_INLINE void mutate(const struct population *p, uint32_t generation, uint32_t child,
                          float *genes) {
    for (uint32_t at = 0, turn = 0;; at++, turn++) {
        philox4x32_ctr_t block = draw_for(p, generation, FOR_MUTATION, child, turn);
        at += mutation_skip(p, block.v[0]);
        if (at >= p->variables)
            return;
        genes[at] = mutated(genes[at], block.v[1]);
    }
}
