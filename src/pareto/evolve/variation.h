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

SHARED_INLINE void draw_genes(const struct population *p, uint32_t child, uint32_t quad,
                              float *genes) {
    philox4x32_ctr_t block = draw_for(p, 0, FOR_CROSSING, child, quad);
    for (uint32_t i = 0; i < 4; i++)
        genes[4 * quad + i] = unit_draw(block.v[i]);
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
