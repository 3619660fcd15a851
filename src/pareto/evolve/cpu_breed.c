/* Children on a CPU, in loops that the compiler can turn into vector code. */
#include "pareto/evolve/cpu.h"

enum { BATCH_GENES = 512 };

struct breeding {
    const struct population *p;
    float *spare_rows;
};

SHARED_INLINE void cross_batch(const float *restrict mother, const float *restrict father,
                               const float *restrict blends, const uint16_t *restrict draws,
                               size_t count, float *restrict first, float *restrict second) {
    for (size_t i = 0; i < count; i++)
        cross_genes(mother[i], father[i], blend_for(draws[i], blends), &first[i], &second[i]);
}

SHARED_INLINE void cross(const struct population *p, uint32_t mating, float *first, float *second) {
    const float *mother = genes_of(p, p->parents[(size_t)mating * 2]);
    const float *father = genes_of(p, p->parents[(size_t)mating * 2 + 1]);
    uint32_t generation = p->state->generation;
    for (uint32_t at = 0; at < p->row_words; at += BATCH_GENES) {
        uint16_t draws[BATCH_GENES];
        uint32_t count = min_u32(BATCH_GENES, p->row_words - at);
        for (uint32_t i = 0; i < count; i += GENES_PER_DRAW) {
            philox4x32_ctr_t block =
                draw_for(p, generation, FOR_CROSSING, mating, (at + i) / GENES_PER_DRAW);
            UNROLLED
            for (uint32_t gene = 0; gene < GENES_PER_DRAW; gene++)
                draws[(size_t)i + gene] = (uint16_t)gene_draw(block, gene);
        }
        cross_batch(mother + at, father + at, p->blends, draws, count, first + at, second + at);
    }
}

/* Terms are joined in the order in which a warp joins them. */
SHARED_INLINE struct partial sum_terms(const struct benchmark_tables *tables,
                                       enum shape_function function, struct segment segment,
                                       const float *genes) {
    float firsts[LANES], seconds[LANES], anchor = 10 * genes[0];
    for (size_t lane = 0; lane < LANES; lane++) {
        firsts[lane] = empty_partial(function).first;
        seconds[lane] = empty_partial(function).second;
    }
    for (size_t at = segment.begin, end = terms_end(segment); at < end; at += LANES) {
        for (size_t lane = 0, count = min_u64(LANES, end - at); lane < count; lane++) {
            struct partial sum =
                join_partials(function, (struct partial){firsts[lane], seconds[lane]},
                              term_at(tables, function, genes, anchor, at + lane));
            firsts[lane] = sum.first;
            seconds[lane] = sum.second;
        }
    }
    UNROLLED
    for (size_t half = LANES / 2; half > 0; half /= 2) {
        for (size_t lane = 0; lane < half; lane++) {
            struct partial sum =
                join_partials(function, (struct partial){firsts[lane], seconds[lane]},
                              (struct partial){firsts[lane + half], seconds[lane + half]});
            firsts[lane] = sum.first;
            seconds[lane] = sum.second;
        }
    }
    return (struct partial){firsts[0], seconds[0]};
}

#define SUM_CASE(function) \
    case function:         \
        return close_segment(segment, sum_terms(tables, function, segment, genes));

SHARED_INLINE float sum_segment(const struct benchmark_tables *tables, struct segment segment,
                                const float *genes) {
    switch ((enum shape_function)segment.function) { FOR_EACH_SHAPE_FUNCTION(SUM_CASE) }
    return 0;
}

SHARED_INLINE void breed_matings(void *context, size_t begin, size_t end, uint32_t member) {
    const struct breeding *breeding = context;
    const struct population *p = breeding->p;
    const struct benchmark_tables tables = p->benchmark;
    for (uint32_t mating = (uint32_t)begin; mating < end; mating++) {
        uint32_t eldest = mating * p->siblings, count = min_u32(p->siblings, p->size - eldest);
        if (varies_parents(p))
            cross(p, mating, genes_of(p, child_row(p, eldest)),
                  count > 1 ? genes_of(p, child_row(p, eldest + 1))
                            : breeding->spare_rows + (size_t)member * p->row_words);
        for (uint32_t child = eldest; child < eldest + count; child++) {
            float *genes = genes_of(p, child_row(p, child));
            if (varies_parents(p))
                mutate(p, p->state->generation, child, genes);
            for (uint32_t i = 0; i < tables.segment_count; i++)
                p->parts[(size_t)child * tables.segment_count + i] =
                    sum_segment(&tables, tables.segments[i], genes);
        }
    }
}

VECTOR_WORK(breed_piece, breed_matings)

void cpu_breed(struct machine *machine, const struct population *p) {
    struct breeding breeding = {p, as_cpu(machine)->spare_rows};
    cpu_for(as_cpu(machine), mating_count(p), grain_for((size_t)p->row_words * 10 + 500),
            breed_piece, &breeding);
}
