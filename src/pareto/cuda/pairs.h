/* Work on every pair of a target and a source, with no matrix of results. Each thread holds a few
 * targets in registers, and the sources pass through shared memory.
 *
 * A rule has the types `element` and `total`, and says how to load an element, to meet two, and to
 * commit a total. Blocks share a target's sources, so commits must commute. */
#pragma once

#include "pareto/evolve/machine.h"

enum { PAIR_THREADS = 256, FEWEST_SOURCES = 32 };

template <class rule>
static __device__ __forceinline__ void meet_all(const rule &how, index_range targets,
                                                index_range sources) {
    constexpr uint32_t held = rule::HELD, tile_size = held * PAIR_THREADS;
    __shared__ typename rule::element staged[PAIR_THREADS];
    uint32_t tiles = (targets.end - targets.begin + tile_size - 1) / tile_size;
    uint32_t source_count = sources.end - sources.begin;
    if (tiles == 0)
        return;
    uint32_t splits = max_u32(gridDim.x / tiles, 1);
    uint32_t share = max_u32((source_count + splits - 1) / splits, FEWEST_SOURCES);
    splits = (source_count + share - 1) / share;
    for (uint32_t job = blockIdx.x; job < tiles * splits; job += gridDim.x) {
        uint32_t entry = targets.begin + job % tiles * tile_size + threadIdx.x;
        uint32_t begin = sources.begin + job / tiles * share;
        uint32_t end = min_u32(begin + share, sources.end);
        typename rule::element mine[held];
        typename rule::total totals[held];
        UNROLLED
        for (uint32_t i = 0; i < held; i++)
            mine[i] = how.target(min_u32(entry + i * PAIR_THREADS, targets.end - 1)),
            totals[i] = {};
        for (; begin < end; begin += PAIR_THREADS) {
            uint32_t count = min_u32(PAIR_THREADS, end - begin);
            __syncthreads();
            if (threadIdx.x < count)
                staged[threadIdx.x] = how.source(begin + threadIdx.x);
            __syncthreads();
#pragma unroll 4
            for (uint32_t at = 0; at < count; at++) {
                typename rule::element other = staged[at];
                UNROLLED
                for (uint32_t i = 0; i < held; i++)
                    how.meet(mine[i], other, totals[i]);
            }
        }
        UNROLLED
        for (uint32_t i = 0; i < held; i++)
            if (entry + i * PAIR_THREADS < targets.end)
                how.commit(mine[i], totals[i]);
    }
}

/** Objectives are padded with zeros to WIDTH. */
template <int WIDTH> struct point_rule {
    static constexpr uint32_t HELD = WIDTH <= 3 ? 4 : WIDTH <= 7 ? 2 : 1;
    struct alignas(16) element {
        float at[WIDTH];
        uint32_t tag;
    };
    point_set targets, sources;
    uint32_t objectives;

    __device__ element load(const point_set &set, uint32_t entry) const {
        element point;
        point.tag = member_of(&set, entry);
        UNROLLED
        for (uint32_t k = 0; k < WIDTH; k++)
            point.at[k] = k < objectives ? set.coordinates[k * set.stride + point.tag] : 0;
        return point;
    }
    __device__ element target(uint32_t entry) const {
        return load(targets, entry);
    }
    __device__ element source(uint32_t entry) const {
        return load(sources, entry);
    }

    /** Negative if `high` is anywhere below `low`, and 0 if they are equal. Subtraction runs at
     * twice the rate of comparison. */
    static __device__ int32_t compare(const element &high, const element &low) {
        uint32_t joined = 0;
        UNROLLED
        for (int k = 0; k < WIDTH; k++)
            joined |= bits_of_float(high.at[k] - low.at[k]);
        return (int32_t)joined;
    }
};

/** Counts the sources that a target exceeds by at least LEAST: 1 for those that dominate it. */
template <int WIDTH, int LEAST> struct count_rule : point_rule<WIDTH> {
    using typename point_rule<WIDTH>::element;
    using total = float; /* exact to 2^24, and it spares the integer units */
    uint32_t *sums;

    __device__ void meet(const element &mine, const element &other, total &sum) const {
        if (this->compare(mine, other) >= LEAST)
            sum += 1;
    }
    __device__ void commit(const element &mine, total sum) const {
        if (sum > 0)
            atomicAdd(&sums[mine.tag], (uint32_t)sum);
    }
};

template <int WIDTH> struct weight_rule : point_rule<WIDTH> {
    using typename point_rule<WIDTH>::element;
    using total = uint32_t;
    const uint32_t *weights;
    uint32_t *sums;

    __device__ element source(uint32_t entry) const {
        element point = this->load(this->sources, entry);
        point.tag = weights[point.tag];
        return point;
    }
    __device__ void meet(const element &mine, const element &other, total &sum) const {
        if (this->compare(other, mine) >= 0)
            sum += other.tag;
    }
    __device__ void commit(const element &mine, total sum) const {
        if (sum > 0)
            atomicAdd(&sums[mine.tag], sum);
    }
};

template <int WIDTH, bool SKIP_SELF> struct nearest_rule : point_rule<WIDTH> {
    using typename point_rule<WIDTH>::element;
    struct total {
        float square = INFINITY;
        uint32_t tag = 0;
    };
    uint64_t *nearest;

    __device__ void meet(const element &mine, const element &other, total &least) const {
        float square = 0;
        UNROLLED
        for (int k = 0; k < WIDTH; k++) {
            float x = mine.at[k] - other.at[k];
            square = k ? square + x * x : x * x;
        }
        if (square < least.square && !(SKIP_SELF && mine.tag == other.tag))
            least = {square, other.tag};
    }
    __device__ void commit(const element &mine, total least) const {
        keep_least(&nearest[mine.tag], scored(least.square, least.tag));
    }
};

struct queue_rule {
    static constexpr uint32_t HELD = 4;
    struct element {
        uint64_t key, floor;
        uint32_t candidate;
    };
    using total = uint32_t;
    const uint32_t *ranked;
    const uint64_t *keys;
    uint64_t group;
    uint32_t *places;

    __device__ element target(uint32_t entry) const {
        uint64_t key = keys[ranked[entry]];
        return {key, key & group, ranked[entry]};
    }
    __device__ element source(uint32_t entry) const {
        return target(entry);
    }
    __device__ void meet(const element &mine, const element &other, total &count) const {
        count += other.key >= mine.floor && other.key < mine.key;
    }
    __device__ void commit(const element &mine, total count) const {
        if (count > 0)
            atomicAdd(&places[mine.candidate], count);
    }
};

template <class rule>
static __global__ void __launch_bounds__(PAIR_THREADS)
    pairs_kernel(const __grid_constant__ rule how, const index_range *targets,
                 const index_range *sources) {
    meet_all(how, *targets, *sources);
}

/** Takes a front's members from the counts of dominators. Whoever reaches 0 joins the next. */
template <int WIDTH> struct peel_rule : count_rule<WIDTH, 1> {
    using typename point_rule<WIDTH>::element;
    uint32_t *rank, *ranked, *front_sizes;
    uint32_t next_rank, next_begin;

    __device__ void enrol(uint32_t candidate) const {
        rank[candidate] = next_rank;
        ranked[next_begin + atomicAdd(&front_sizes[next_rank], 1)] = candidate;
    }
    __device__ void commit(const element &mine, float sum) const {
        if (sum > 0 && atomicSub(&this->sums[mine.tag], (uint32_t)sum) == (uint32_t)sum)
            enrol(mine.tag);
    }
};

/** One cooperative launch peels every front, since the host cannot know how many there are. */
template <int WIDTH>
static __global__ void __launch_bounds__(PAIR_THREADS)
    peel_kernel(peel_rule<WIDTH> how, generation_state *state, uint32_t wanted) {
    cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    index_range candidates = state->candidates, front = {0, 0};
    for (uint32_t i = (uint32_t)grid.thread_rank(); i < candidates.end; i += (uint32_t)grid.size())
        if (how.sums[i] == 0)
            how.enrol(i);
    for (;;) {
        grid.sync();
        front = {front.end, front.end + __ldcg(&how.front_sizes[how.next_rank])};
        if (front.end >= wanted || front.end == front.begin)
            break;
        how.next_rank++;
        how.next_begin = front.end;
        meet_all(how, candidates, front);
    }
    if (grid.thread_rank() == 0) {
        state->contenders = front;
        state->shortlist.end = front.end;
    }
}
