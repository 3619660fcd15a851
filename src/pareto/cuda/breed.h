/* Children on a GPU. A block takes a mating from crossover to evaluation, so that parents are read
 * once from the card's memory, and children are read back while they are still in its cache. */
#pragma once

#include "pareto/evolve/machine.h"

enum { MOST_BREED_THREADS = 512, QUADS_IN_FLIGHT = 2 };

struct alignas(16) quad {
    float genes[4];
};

static __device__ __forceinline__ void cross_quads(philox4x32_ctr_t block, bool upper,
                                                   const float *blends, quad &a, quad &b) {
    if (upper)
        block.v[0] = block.v[2], block.v[1] = block.v[3];
    UNROLLED
    for (uint32_t i = 0; i < 4; i++)
        cross_genes(a.genes[i], b.genes[i], blend_for(gene_draw(block, i), blends), &a.genes[i],
                    &b.genes[i]);
}

/* Two threads draw the same block, which costs less than accesses that leave gaps. */
static __device__ __forceinline__ void cross_rows(const population &p, uint32_t generation,
                                                  uint32_t mating, const float *blends,
                                                  float *first, float *second) {
    const quad *mother = (const quad *)genes_of(&p, p.parents[2 * mating]);
    const quad *father = (const quad *)genes_of(&p, p.parents[2 * mating + 1]);
    uint32_t quads = p.row_words / 4;
    for (uint32_t begin = threadIdx.x; begin < quads; begin += QUADS_IN_FLIGHT * blockDim.x) {
        quad a[QUADS_IN_FLIGHT], b[QUADS_IN_FLIGHT];
        UNROLLED
        for (uint32_t i = 0, at = begin; i < QUADS_IN_FLIGHT; i++, at += blockDim.x)
            if (at < quads)
                a[i] = mother[at], b[i] = father[at];
        UNROLLED
        for (uint32_t i = 0, at = begin; i < QUADS_IN_FLIGHT; i++, at += blockDim.x) {
            if (at >= quads)
                break;
            cross_quads(draw_for(&p, generation, FOR_CROSSING, mating, at / 2), at % 2, blends,
                        a[i], b[i]);
            ((quad *)first)[at] = a[i];
            if (second)
                ((quad *)second)[at] = b[i];
        }
    }
}

template <shape_function function>
static __device__ __forceinline__ partial sum_terms(const benchmark_tables &tables, segment piece,
                                                    const float *genes) {
    partial sum = empty_partial(function);
    float anchor = 10 * genes[0];
#pragma unroll 4
    for (uint32_t at = piece.begin + threadIdx.x % LANES; at < terms_end(piece); at += LANES)
        sum = join_partials(function, sum, term_at(&tables, function, genes, anchor, at));
    UNROLLED
    for (int half = LANES / 2; half > 0; half /= 2) {
        partial other = {__shfl_down_sync(UINT32_MAX, sum.first, half), 0};
        if (function == GRIEWANK || function == ACKLEY)
            other.second = __shfl_down_sync(UINT32_MAX, sum.second, half);
        sum = join_partials(function, sum, other);
    }
    return sum;
}

#define SUM_CASE(function) \
    case function:         \
        return sum_terms<function>(tables, piece, genes);

/** The warp's first lane has the sum. */
static __device__ __forceinline__ partial sum_segment(const benchmark_tables &tables, segment piece,
                                                      const float *genes) {
    switch (piece.function) { FOR_EACH_SHAPE_FUNCTION(SUM_CASE) }
    return {};
}

/** Needs two warps or more. */
static __global__ void __launch_bounds__(MOST_BREED_THREADS, 2)
    breed_kernel(const __grid_constant__ population p) {
    __shared__ float4 blends[BLEND_LEVELS / 4];
    for (uint32_t i = threadIdx.x; i < BLEND_LEVELS / 4; i += blockDim.x)
        blends[i] = ((const float4 *)p.blends)[i];
    __syncthreads();
    uint32_t generation = p.state->generation, segments = p.benchmark.segment_count;
    uint32_t warp = threadIdx.x / LANES, lane = threadIdx.x % LANES;
    const uint32_t *child_rows = p.order + p.state->members.end;
    for (uint32_t mating = blockIdx.x; mating < mating_count(&p); mating += gridDim.x) {
        uint32_t eldest = mating * p.siblings, count = min_u32(p.siblings, p.size - eldest);
        float *first = genes_of(&p, child_rows[eldest]);
        float *second = count > 1 ? genes_of(&p, child_rows[eldest + 1]) : nullptr;
        if (varies_parents(&p)) {
            cross_rows(p, generation, mating, (const float *)blends, first, second);
            __syncthreads();
            if (lane == 0 && warp < count)
                mutate(&p, generation, eldest + warp, warp ? second : first);
        }
        __syncthreads();
        for (uint32_t task = warp; task < count * segments; task += blockDim.x / LANES) {
            bool younger = task >= segments;
            segment piece = p.benchmark.segments[younger ? task - segments : task];
            partial sum = sum_segment(p.benchmark, piece, younger ? second : first);
            if (lane == 0)
                p.parts[(size_t)eldest * segments + task] = close_segment(piece, sum);
        }
    }
}
