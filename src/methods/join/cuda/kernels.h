/* The join's two kernels. `plan` is the plan's head, and `block` all of it on the card. */
#pragma once

#include "core/span.h"
#include "methods/join/subsets.h"
#include "methods/join/table.h"

enum { WARP = 32, BLOCK_SIZE = 128 };
#define WHOLE_WARP 0xffffffffU

/* Finding a query costs a warp as much for one thread as for all, so it waits for so many, or
 * for so many turns. */
enum { IDLE_FOR_REFILL = 16, TURNS_FOR_REFILL = 32 };

/* With no query left to begin, a warp takes only so many turns. The next launch spreads what is
 * left of its queries over all warps, as one of them can outweigh millions of others. */
enum { LAST_TURNS = 256 };

struct launch_counts {
    unsigned long long queries_taken, unfinished, pairs_found;
};

struct pair {
    uint64_t query, entry;
};

struct unfinished_query {
    uint64_t number;
    struct cell cell;
    uint32_t movable, link, places[WIDE / 4], steps[WIDE];
};

struct query_launch {
    struct span queries;
    uint32_t run_size;
    int32_t empty[WIDE];
    struct launch_counts *counts;
    struct pair *pairs;
    uint64_t pair_room; /* the kernel gives up once it has found more */
    /* From the last launch, and for the next. Each has room for one a thread. */
    struct unfinished_query *inherited, *unfinished;
    uint32_t inherited_count;
};

template <uint32_t WIDTH>
static __global__ void __launch_bounds__(BLOCK_SIZE)
    insert_kernel(const __grid_constant__ struct join_plan plan, const void *block,
                  struct join_table table, struct span entries) {
    uint64_t number = entries.first + (uint64_t)blockIdx.x * BLOCK_SIZE + threadIdx.x;
    if (number >= entries.end)
        return;
    int32_t sum[WIDTH];
    uint32_t words[WIDTH / 4];
    find_subset(WIDTH, numbering_of(block, &plan.entries), plan.entries.empty, number, NULL, sum);
    struct cell cell = own_cell(WIDTH, &plan, sum);
    find_places(WIDTH, &plan, sum, words);
    sign(WIDTH, &plan, words, cell, words);
    struct bucket *bucket = bucket_of(table, cell);
    atomicOr(&bucket->filter, filter_bits(&plan, cell));
    words[0] = atomicExch(&bucket->link, (uint32_t)number + 1);
    uint4 *entry = (uint4 *)table.entries + number * (WIDTH / 16);
    UNROLLED
    for (uint32_t part = 0; part < WIDTH / 16; part++)
        entry[part] = make_uint4(words[4 * part], words[4 * part + 1], words[4 * part + 2],
                                 words[4 * part + 3]);
}

/* One thread's query. Each turn of the warp it reads one bucket, or one entry of a chain. */
template <uint32_t WIDTH> struct prober {
    bool busy;
    uint64_t number;
    struct cell cell;
    uint32_t movable, link, places[WIDTH / 4];
    uint32_t *steps; /* in shared memory, BLOCK_SIZE apart */
};

template <uint32_t COUNT>
static __device__ __forceinline__ void copy_words(uint32_t *to, uint32_t to_stride,
                                                  const uint32_t *from, uint32_t from_stride) {
    UNROLLED
    for (uint32_t word = 0; word < COUNT; word++)
        to[word * to_stride] = from[word * from_stride];
}

/* Neighbouring queries share most of their flips, so a warp takes a run of them. */
struct query_run {
    struct span queries; /* that are still to begin */
    uint64_t offset;     /* of a query's number from that of its remainder */
    uint32_t end;
    int32_t *common; /* the sum of those flips, in shared memory */
};

template <uint32_t WIDTH>
static __device__ __forceinline__ void take_run(const struct join_plan &plan, const void *block,
                                                const struct query_launch &launch,
                                                struct query_run &run) {
    uint64_t first = launch.queries.end;
    if (threadIdx.x % WARP == 0 && __ldcg(&launch.counts->pairs_found) <= launch.pair_room)
        first = launch.queries.first + atomicAdd(&launch.counts->queries_taken, launch.run_size);
    first = min_u64(__shfl_sync(WHOLE_WARP, first, 0), launch.queries.end);
    run.queries = {first, min_u64(first + launch.run_size, launch.queries.end)};
    if (span_size(run.queries) == 0)
        return;
    int32_t sum[WIDTH];
    copy_lanes(WIDTH, sum, launch.empty);
    struct remainder rest =
        add_common_flips(WIDTH, numbering_of(block, &plan.queries), {first, plan.queries.flips},
                         (uint32_t)span_size(run.queries), NULL, sum);
    run.offset = first - rest.number;
    run.end = rest.end;
    __syncwarp();
    if (threadIdx.x % WARP == 0)
        copy_lanes(WIDTH, run.common, sum);
    __syncwarp();
}

template <uint32_t WIDTH>
static __device__ __forceinline__ void begin_query(const struct join_plan &plan, const void *block,
                                                   const struct query_run &run, uint64_t number,
                                                   struct prober<WIDTH> &prober) {
    int32_t sum[WIDTH];
    copy_lanes(WIDTH, sum, run.common);
    add_common_flips(WIDTH, numbering_of(block, &plan.queries), {number - run.offset, run.end}, 1,
                     NULL, sum);
    prober.busy = sum[COST_LANE] >= 0;
    prober.number = number;
    prober.cell = own_cell(WIDTH, &plan, sum);
    prober.movable = plan_steps(WIDTH, &plan, sum, prober.steps, BLOCK_SIZE);
    find_places(WIDTH, &plan, sum, prober.places);
}

template <uint32_t WIDTH>
static __device__ __forceinline__ void leave_query(const struct prober<WIDTH> &prober,
                                                   struct unfinished_query &left) {
    left.number = prober.number;
    left.cell = prober.cell;
    left.movable = prober.movable;
    left.link = prober.link;
    copy_words<WIDTH / 4>(left.places, 1, prober.places, 1);
    copy_words<WIDTH>(left.steps, 1, prober.steps, BLOCK_SIZE);
}

template <uint32_t WIDTH>
static __device__ __forceinline__ void resume_query(const struct unfinished_query &left,
                                                    struct prober<WIDTH> &prober) {
    prober = {true, left.number, left.cell, left.movable, left.link, {}, prober.steps};
    copy_words<WIDTH / 4>(prober.places, 1, left.places, 1);
    copy_words<WIDTH>(prober.steps, BLOCK_SIZE, left.steps, 1);
}

/* A few queries have thousands of times the usual cells. So once none are left to begin, each idle
 * thread takes over from a busy one all further steps in its highest lane. */
template <uint32_t WIDTH>
static __device__ __forceinline__ void share_queries(const struct join_plan &prices, uint32_t idle,
                                                     struct prober<WIDTH> &prober) {
    uint32_t thread = threadIdx.x % WARP, before = (1U << thread) - 1;
    bool has_spare = prober.busy && (prober.movable & (prober.movable - 1)) != 0;
    uint32_t givers = __ballot_sync(WHOLE_WARP, has_spare);
    if (givers == 0)
        return;
    bool takes = !prober.busy && __popc(idle & before) < __popc(givers);
    uint32_t from = takes ? nth_bit(givers, (uint32_t)__popc(idle & before)) : thread;
    prober.number = __shfl_sync(WHOLE_WARP, prober.number, from);
    prober.cell.hash = __shfl_sync(WHOLE_WARP, prober.cell.hash, from);
    prober.cell.budget = __shfl_sync(WHOLE_WARP, prober.cell.budget, from);
    prober.cell.moved = __shfl_sync(WHOLE_WARP, prober.cell.moved, from);
    prober.movable = __shfl_sync(WHOLE_WARP, prober.movable, from);
    UNROLLED
    for (uint32_t word = 1; word < WIDTH / 4; word++)
        prober.places[word] = __shfl_sync(WHOLE_WARP, prober.places[word], from);
    uint32_t highest = 1U << highest_bit(prober.movable | 1);
    __syncwarp();
    if (takes) {
        const uint32_t *steps = prober.steps - thread + from;
        for (uint32_t lanes = prober.movable; lanes; lanes &= lanes - 1)
            prober.steps[lowest_bit(lanes) * BLOCK_SIZE] = steps[lowest_bit(lanes) * BLOCK_SIZE];
        prober.busy =
            next_cell(&prices, prober.movable, highest, prober.steps, BLOCK_SIZE, &prober.cell);
    } else if (has_spare && __popc(givers & before) < __popc(idle)) {
        prober.movable &= ~highest;
    }
    __syncwarp();
}

/* Both kinds of read are issued before either is awaited. They pass by the first-level cache, which
 * the numbering needs. */
template <uint32_t WIDTH>
static __device__ __forceinline__ void
take_turn(const struct join_plan &plan, const struct join_plan &prices, struct join_table table,
          const struct query_launch &launch, struct prober<WIDTH> &prober) {
    uint2 bucket = {0, 0};
    uint4 entry[WIDTH / 16] = {};
    if (prober.link == 0)
        bucket = __ldcg((const uint2 *)bucket_of(table, prober.cell));
    UNROLLED
    for (uint32_t part = 0; part < WIDTH / 16; part++)
        if (prober.link != 0)
            entry[part] = __ldcg((const uint4 *)table.entries +
                                 (size_t)(prober.link - 1) * (WIDTH / 16) + part);
    uint32_t signature[WIDTH / 4];
    sign(WIDTH, &plan, prober.places, prober.cell, signature);
    if (prober.link != 0 && may_match(WIDTH, signature, (const uint32_t *)entry)) {
        uint64_t place = atomicAdd(&launch.counts->pairs_found, 1);
        if (place < launch.pair_room)
            launch.pairs[place] = {prober.number, prober.link - 1};
    }
    prober.link = entry[0].x | first_link(&plan, {bucket.x, bucket.y}, prober.cell);
    if (prober.link == 0)
        prober.busy =
            next_cell(&prices, prober.movable, UINT32_MAX, prober.steps, BLOCK_SIZE, &prober.cell);
}

template <uint32_t WIDTH>
static __global__ void __launch_bounds__(BLOCK_SIZE)
    query_kernel(const __grid_constant__ struct join_plan plan, const void *block,
                 struct join_table table, const __grid_constant__ struct query_launch launch) {
    /* Threads read the prices at different lanes, which constant memory would serve one by one. */
    __shared__ struct join_plan prices;
    __shared__ uint32_t steps[WIDTH * BLOCK_SIZE];
    __shared__ alignas(16) int32_t commons[BLOCK_SIZE / WARP][WIDTH];
    if (threadIdx.x < WIDTH) {
        prices.cell_prices[threadIdx.x] = plan.cell_prices[threadIdx.x];
        prices.multipliers[threadIdx.x] = plan.multipliers[threadIdx.x];
    }
    __syncthreads();
    struct prober<WIDTH> prober = {};
    prober.steps = steps + threadIdx.x;
    struct query_run run = {{0, 0}, 0, 0, commons[threadIdx.x / WARP]};
    uint32_t place =
        (threadIdx.x % WARP * (BLOCK_SIZE / WARP) + threadIdx.x / WARP) * gridDim.x + blockIdx.x;
    if (place < launch.inherited_count)
        resume_query(launch.inherited[place], prober);
    take_run<WIDTH>(plan, block, launch, run);
    for (uint32_t turn = 1, turns_left = LAST_TURNS; turns_left > 0; turn++) {
        uint32_t idle = __ballot_sync(WHOLE_WARP, !prober.busy);
        bool refills = __popc(idle) >= (turn % TURNS_FOR_REFILL ? IDLE_FOR_REFILL : 1);
        turns_left -= span_size(run.queries) == 0;
        if (refills && span_size(run.queries) > 0) {
            uint64_t number =
                run.queries.first + (uint64_t)__popc(idle & ((1U << threadIdx.x % WARP) - 1));
            if (!prober.busy && number < run.queries.end)
                begin_query(plan, block, run, number, prober);
            run.queries.first += (uint64_t)__popc(idle);
            if (run.queries.first >= run.queries.end)
                take_run<WIDTH>(plan, block, launch, run);
        } else if (idle == WHOLE_WARP) {
            return;
        } else if (__popc(idle) >= IDLE_FOR_REFILL) {
            share_queries(prices, idle, prober);
        }
        if (prober.busy)
            take_turn(plan, prices, table, launch, prober);
    }
    if (prober.busy)
        leave_query(prober, launch.unfinished[atomicAdd(&launch.counts->unfinished, 1)]);
}
