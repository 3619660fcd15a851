/* The tabu search on a GPU: one warp runs one iteration. A lane owns one or two of the items that
 * are out and holds their loads in registers, while the items that are in are broadcast to all from
 * shared memory. rules.h has the arithmetic. */
#include "backends/cuda/checked.h"
#include "methods/tabu/rules.h"

#include <stdlib.h>

enum { WARP = 32, DEFAULT_BLOCK_SIZE = 64, MAX_BLOCK_SIZE = 256, LONGEST_LAUNCH = 1 << 16 };

static constexpr uint32_t ALL_LANES = 0xffffffff;

static __device__ int32_t warp_min(int32_t value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_min_sync(ALL_LANES, value);
#else
    for (int step = 1; step < WARP; step *= 2)
        value = min(value, __shfl_xor_sync(ALL_LANES, value, step));
    return value;
#endif
}

static __device__ uint32_t warp_sum(uint32_t value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(ALL_LANES, value);
#else
    for (int step = 1; step < WARP; step *= 2)
        value += __shfl_xor_sync(ALL_LANES, value, step);
    return value;
#endif
}

/* sum + the absolute differences of four pairs of bytes, in one instruction. sm_120 lacks that one,
 * and builds it of five: a maximum, a minimum, a difference, a dot product and an addition. Asking
 * for the dot product ourselves lets it do the addition too. */
static __device__ uint32_t add_differences(uint32_t a, uint32_t b, uint32_t sum) {
#if __CUDA_ARCH__ / 100 == 12
    return __dp4a(__vabsdiffu4(a, b), 0x01010101U, sum);
#else
    asm("vabsdiff4.u32.u32.u32.add %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
    return sum;
#endif
}

/* One warp's shared memory. A word holds the bytes of four rows. */
template <uint32_t WORDS> struct alignas(16) Board {
    uint32_t drops[SIDE][WORDS];
    int32_t drop_keys[SIDE];
    uint32_t adds[WORDS][SIDE + 1]; /* the extra column spreads one slot's words over the banks */
    alignas(16) int16_t excess[4 * WORDS];
    uint32_t seen[SEEN_BITS / 32];
    /* By position. */
    int64_t values[CORE];
    int32_t merits[CORE];
    uint16_t items[CORE], byte_sums[CORE], tags[CORE];
    uint8_t positions[CORE]; /* by slot: those that are in, then those that are out */
};

/* Every member has the same value in all lanes, but for the rows, of which each lane has some. */
template <uint32_t WORDS> struct Trajectory {
    static constexpr uint32_t ROWS_PER_LANE = (4 * WORDS + WARP - 1) / WARP;
    static constexpr uint32_t MOST_ADDS = WORDS <= 18 ? 2 : 1; /* for a lane, at once */

    Board<WORDS> &board;
    const struct pool *pool;
    const struct arm *arm;
    const uint32_t lane, rows, inside, outside;
    int64_t value, best;
    uint32_t hash;
    int64_t excess[ROWS_PER_LANE];
    uint32_t shifts[ROWS_PER_LANE], multipliers[ROWS_PER_LANE];
    struct finding *finding;

    __device__ const int64_t *weights_at(uint32_t position) const {
        return pool_item(pool, rows, board.items[position]) + 1;
    }

    __device__ void set_drop_key(uint32_t slot, uint32_t position) {
        int32_t cost = board.merits[position] - board.byte_sums[position] * (OVERLOAD_COST / 2);
        board.drop_keys[slot] = cost * (1 << SLOT_BITS) + (int32_t)slot;
    }

    __device__ void set_merits(uint32_t inverse_penalty) {
        for (uint32_t position = lane; position < CORE; position += WARP)
            board.merits[position] = merit_of(arm->worths[position], inverse_penalty);
        __syncwarp();
        for (uint32_t slot = lane; slot < inside; slot += WARP)
            set_drop_key(slot, board.positions[slot]);
        __syncwarp();
    }

    __device__ void seat(uint32_t position, uint32_t tag) {
        uint32_t slot = position % SIDE, sum = 0;
        bool seated = slot < (position < SIDE ? inside : outside);
        const int64_t *item = pool_item(pool, rows, arm->items[position]);
        for (uint32_t word = 0; word < WORDS; word++) {
            uint32_t bytes = 0;
            for (uint32_t row = 4 * word; seated && row < min(4 * word + 4, rows); row++) {
                struct arm_row scale = arm_rows(arm)[row];
                bytes |= to_byte_scale(item[1 + row], scale.shift, scale.multiplier) << row % 4 * 8;
            }
            (position < SIDE ? board.drops[slot][word] : board.adds[word][slot]) = bytes;
            sum = add_differences(bytes, 0, sum);
        }
        if (position < SIDE)
            board.drop_keys[slot] = NO_KEY; /* stays, in a slot with no item */
        board.values[position] = seated ? item[0] : 0;
        board.items[position] = arm->items[position];
        board.byte_sums[position] = (uint16_t)sum;
        board.tags[position] = (uint16_t)(tag % SEEN_BITS);
        board.positions[position] = (uint8_t)position;
    }

    /* Stores the solution at hand, or with a swap that of its neighbour. */
    __device__ void record(int64_t worth, uint32_t drop, uint32_t added) {
        uint64_t taken[2] = {0, 0};
        for (uint32_t slot = 0; lane == 0 && slot < inside; slot++) {
            uint32_t position = slot == drop ? added : board.positions[slot];
            taken[0] |= position < 64 ? (uint64_t)1 << position : 0;
            taken[1] |= position < 64 ? 0 : (uint64_t)1 << (position - 64);
        }
        if (lane == 0)
            finding->taken[0] = taken[0], finding->taken[1] = taken[1];
        best = worth;
    }

    __device__ void begin(uint64_t iteration) {
        philox4x32_ctr_t tags = position_tags(pool->seed, iteration, lane);
        UNROLLED
        for (uint32_t i = 0; i < 4; i++)
            seat(4 * lane + i, tags.v[i]);
        bool fits = true;
        UNROLLED
        for (uint32_t i = 0; i < ROWS_PER_LANE; i++) {
            uint32_t row = i * WARP + lane;
            struct arm_row start = row < rows ? arm_rows(arm)[row] : arm_row{0, 0, 0};
            excess[i] = start.excess, shifts[i] = start.shift, multipliers[i] = start.multiplier;
            fits &= start.excess <= 0;
        }
        __syncwarp();
        set_merits(arm->inverse_penalty);
        record(__all_sync(ALL_LANES, fits) ? value : -1, SIDE, 0);
    }

    __device__ void make_swap(struct swap swap) {
        uint32_t dropped = board.positions[swap.drop], added = board.positions[SIDE + swap.add];
        UNROLLED
        for (uint32_t i = 0; i < ROWS_PER_LANE; i++)
            if (uint32_t row = i * WARP + lane; row < rows)
                excess[i] += __ldg(weights_at(added) + row) - __ldg(weights_at(dropped) + row);
        value += board.values[added] - board.values[dropped];
        hash ^= board.tags[added] ^ board.tags[dropped];
        __syncwarp();
        UNROLLED
        for (uint32_t first = 0; first < WORDS; first += WARP) {
            if (uint32_t word = first + lane; word < WORDS) {
                uint32_t bytes = board.drops[swap.drop][word];
                board.drops[swap.drop][word] = board.adds[word][swap.add];
                board.adds[word][swap.add] = bytes;
            }
        }
        if (lane == 0) {
            board.positions[swap.drop] = (uint8_t)added;
            board.positions[SIDE + swap.add] = (uint8_t)dropped;
            set_drop_key(swap.drop, added);
        }
        __syncwarp();
    }

    /* Returns this lane's part of the overload. */
    __device__ uint32_t scale_excess() {
        uint32_t overload = 0;
        UNROLLED
        for (uint32_t i = 0; i < ROWS_PER_LANE; i++) {
            int32_t scaled = to_byte_scale(excess[i], shifts[i], multipliers[i]);
            if (uint32_t row = i * WARP + lane; row < 4 * WORDS)
                board.excess[row] = (int16_t)scaled;
            overload += max(scaled, 0);
        }
        __syncwarp();
        return overload;
    }

    /* The rows' loads with one item added, clamped to bytes. Returns the add's own part of twice
     * the overload. */
    __device__ int32_t load_rows(uint32_t add, uint32_t loads[WORDS]) const {
        uint32_t pairs = 0, clamped = 0;
        UNROLLED
        for (uint32_t word = 0; word < WORDS; word++) {
            uint2 start = *(const uint2 *)&board.excess[4 * word];
            uint32_t bytes = board.adds[word][add];
            uint32_t low = __viaddmax_s16x2(__byte_perm(bytes, 0, 0x4140), start.x, 0);
            uint32_t high = __viaddmax_s16x2(__byte_perm(bytes, 0, 0x4342), start.y, 0);
            pairs += low + high; /* 128 loads of up to 510 fit each half */
            loads[word] =
                __byte_perm(__vmins2(low, 0x00ff00ff), __vmins2(high, 0x00ff00ff), 0x6420);
            clamped = __dp4a(loads[word], 0x01010101U, clamped);
        }
        return (int32_t)(__dp2a_lo(pairs, 0x0202U, 0U) - clamped);
    }

    /* The hot loop: each of this lane's adds against every drop. */
    template <uint32_t ADDS>
    __device__ void scan(const uint32_t loads[ADDS][WORDS], int32_t keys[ADDS]) const {
        constexpr uint32_t AT_ONCE = WORDS <= 4 ? 8 : WORDS <= 18 ? 4 : 2;
#pragma unroll 1
        for (uint32_t first = 0; first < inside; first += AT_ONCE) {
            auto dropped = (const uint32_t *)__builtin_assume_aligned(board.drops[first], 16);
            auto drop_keys = (const int32_t *)__builtin_assume_aligned(&board.drop_keys[first],
                                                                       AT_ONCE < 4 ? 8 : 16);
            UNROLLED
            for (uint32_t drop = 0; drop < AT_ONCE; drop += 2) {
                UNROLLED
                for (uint32_t add = 0; add < ADDS; add++) {
                    uint32_t sums[2] = {0, 0};
                    UNROLLED
                    for (uint32_t i = 0; i < 2 * WORDS; i++)
                        sums[i / WORDS] = add_differences(
                            loads[add][i % WORDS], dropped[drop * WORDS + i], sums[i / WORDS]);
                    keys[add] =
                        __vimin3_s32(keys[add], (int32_t)sums[0] * DIFFERENCE_KEY + drop_keys[drop],
                                     (int32_t)sums[1] * DIFFERENCE_KEY + drop_keys[drop + 1]);
                }
            }
        }
    }

    /* Checks exactly, lowest slot first, the swaps of the lanes that think theirs fits and pays. */
    __device__ void record_those_that_fit(uint32_t lanes, uint32_t first_add, uint32_t my_drop) {
        for (; lanes; lanes &= lanes - 1) {
            uint32_t owner = __ffs(lanes) - 1, drop = __shfl_sync(ALL_LANES, my_drop, owner);
            uint32_t dropped = board.positions[drop],
                     added = board.positions[SIDE + first_add + owner];
            int64_t worth = value + (board.values[added] - board.values[dropped]);
            bool fits = worth > best;
            UNROLLED
            for (uint32_t i = 0; i < ROWS_PER_LANE; i++)
                if (uint32_t row = i * WARP + lane; fits && row < rows)
                    fits = excess[i] + weights_at(added)[row] <= weights_at(dropped)[row];
            if (__all_sync(ALL_LANES, fits))
                record(worth, drop, added);
        }
    }

    /* Weighs the adds from `first` on, and keeps this lane's best unvisited swap. */
    template <uint32_t ADDS>
    __device__ void weigh(uint32_t first, int32_t &chosen, uint32_t &chosen_drop) {
        uint32_t loads[ADDS][WORDS];
        int32_t keys[ADDS], remainders[ADDS];
        UNROLLED
        for (uint32_t i = 0; i < ADDS; i++) {
            remainders[i] = load_rows(first + i * WARP + lane, loads[i]);
            keys[i] = NO_KEY;
        }
        scan<ADDS>(loads, keys);
        UNROLLED
        for (uint32_t i = 0; i < ADDS; i++) {
            uint32_t add = first + i * WARP + lane, drop = (uint32_t)keys[i] % SIDE;
            uint32_t dropped = board.positions[drop], added = board.positions[SIDE + add];
            int32_t cost = (keys[i] >> SLOT_BITS) + remainders[i] * (OVERLOAD_COST / 2);
            bool promising = add < outside && cost == board.merits[dropped] &&
                             value + (board.values[added] - board.values[dropped]) > best;
            record_those_that_fit(__ballot_sync(ALL_LANES, promising), first + i * WARP, drop);
            uint32_t next = hash ^ board.tags[dropped] ^ board.tags[added];
            int32_t key = (cost - board.merits[added]) * (1 << SLOT_BITS) + (int32_t)add;
            if (add < outside && !(board.seen[next / 32] >> next % 32 & 1) && key < chosen)
                chosen = key, chosen_drop = drop;
        }
    }

    /* False if every candidate has been visited. */
    __device__ bool move() {
        int32_t chosen = NO_KEY;
        uint32_t drop = 0;
        if (MOST_ADDS == 2 && outside > WARP)
            weigh<MOST_ADDS>(0, chosen, drop);
        else
            for (uint32_t first = 0; first < outside; first += WARP)
                weigh<1>(first, chosen, drop);
        chosen = warp_min(chosen);
        if (chosen == NO_KEY)
            return false;
        uint32_t add = (uint32_t)chosen % SIDE;
        make_swap({__shfl_sync(ALL_LANES, drop, add % WARP), add});
        return true;
    }

    __device__ void run(uint64_t iteration) {
        begin(iteration);
        for (uint32_t number = 0; number < arm->kicks; number++)
            make_swap(kick(pool->seed, iteration, arm, number));
        struct steering steering = {arm->inverse_penalty, 0, arm->level};
        uint32_t moves = 0;
        for (const uint32_t most = arm->moves; moves < most;) {
            if (moves % MOVES_PER_MEMORY == 0) {
                for (uint32_t word = lane; word < SEEN_BITS / 32; word += WARP)
                    board.seen[word] = 0;
                __syncwarp();
            }
            if (lane == 0)
                board.seen[hash / 32] |= 1U << hash % 32;
            steering.overload += scale_excess();
            if (!move())
                break;
            if (++moves % MOVES_PER_STEERING == 0) {
                steering.overload = warp_sum(steering.overload);
                steer(&steering, arm->overload);
                set_merits(steering.inverse_penalty);
            }
        }
        if (lane == 0) {
            finding->value = best, finding->iteration = iteration;
            finding->moves = moves, finding->level = steering.level;
        }
        __syncwarp();
    }
};

template <uint32_t WORDS>
static __global__ void __launch_bounds__(MAX_BLOCK_SIZE)
    tabu_kernel(const struct pool *pool, const struct epoch *epoch, uint64_t first, uint32_t count,
                struct finding *findings) {
    extern __shared__ __align__(16) char boards[];
    uint32_t warp = threadIdx.x / WARP, warps = blockDim.x / WARP;
    for (uint32_t i = blockIdx.x * warps + warp; i < count; i += gridDim.x * warps) {
        const struct arm *arm = epoch_arm(epoch, pool->rows, arm_of(epoch, first + i));
        Trajectory<WORDS> trajectory = {((Board<WORDS> *)boards)[warp],
                                        pool,
                                        arm,
                                        threadIdx.x % WARP,
                                        pool->rows,
                                        arm->inside,
                                        arm->outside,
                                        arm->value,
                                        -1,
                                        0,
                                        {},
                                        {},
                                        {},
                                        &findings[i]};
        trajectory.run(first + i);
    }
}

struct tabu_gpu {
    void (*kernel)(const struct pool *, const struct epoch *, uint64_t, uint32_t, struct finding *);
    size_t board_bytes;
    uint32_t blocks, warps; /* blocks of 0: as many as the launch needs */
    int64_t target;
    uint64_t epoch_number; /* of the epoch on the device */
    struct finding *host_findings;
    /* On the device. */
    struct pool *pool;
    struct epoch *epoch;
    struct finding *findings;
};

template <uint32_t... SIZES> static void choose_kernel(struct tabu_gpu *gpu, uint32_t rows) {
    ((4 * SIZES >= rows &&
      (gpu->kernel = tabu_kernel<SIZES>, gpu->board_bytes = sizeof(Board<SIZES>))) ||
     ...);
}

/* A block holds whole warps, and no more of them than there is shared memory for. */
static bool choose_shape(struct tabu_gpu *gpu, struct launch launch, uint64_t *width,
                         struct error *error) {
    uint32_t multiprocessors;
    int most_shared = 0, resident = 0;
    if (!gpu_select(launch.device, &multiprocessors, error) ||
        !CUDA_OK(cudaDeviceGetAttribute(&most_shared, cudaDevAttrMaxSharedMemoryPerBlockOptin,
                                        launch.device)))
        return false;
    uint32_t block_size = launch.block_size ? launch.block_size : (uint32_t)DEFAULT_BLOCK_SIZE;
    gpu->warps = (uint32_t)min_u64(divide_up(min_u32(block_size, MAX_BLOCK_SIZE), WARP),
                                   (size_t)most_shared / gpu->board_bytes);
    gpu->blocks = launch.blocks;
    size_t shared = gpu->warps * gpu->board_bytes;
    bool ok = CUDA_OK(cudaFuncSetAttribute(gpu->kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                           (int)shared)) &&
              CUDA_OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
                  &resident, gpu->kernel, (int)(gpu->warps * WARP), shared));
    uint32_t blocks = multiprocessors * max_u32((uint32_t)resident, 1);
    *width = (uint64_t)gpu->warps * (launch.blocks ? min_u32(launch.blocks, blocks) : blocks);
    return ok;
}

static bool run(void *state, const struct task *task, struct outcome *outcome,
                struct error *error) {
    struct tabu_gpu *gpu = (struct tabu_gpu *)state;
    const struct epoch *epoch = task->epoch;
    if (epoch->number != gpu->epoch_number &&
        !CUDA_OK(cudaMemcpy(gpu->epoch, epoch, epoch->size, cudaMemcpyHostToDevice)))
        return false;
    gpu->epoch_number = epoch->number;
    for (uint64_t first = task->span.first; first < task->span.end; first += LONGEST_LAUNCH) {
        uint32_t count = (uint32_t)min_u64(task->span.end - first, LONGEST_LAUNCH);
        uint32_t blocks = gpu->blocks ? gpu->blocks : (uint32_t)divide_up(count, gpu->warps);
        gpu->kernel<<<blocks, gpu->warps * WARP, gpu->warps * gpu->board_bytes>>>(
            gpu->pool, gpu->epoch, first, count, gpu->findings);
        if (!CUDA_OK(cudaGetLastError()) ||
            !CUDA_OK(cudaMemcpy(gpu->host_findings, gpu->findings, count * sizeof *gpu->findings,
                                cudaMemcpyDeviceToHost)))
            return false;
        for (uint32_t i = 0; i < count; i++)
            outcome_add(outcome, arm_of(epoch, first + i), &gpu->host_findings[i], gpu->target);
    }
    return true;
}

static void close_gpu(void *state) {
    struct tabu_gpu *gpu = (struct tabu_gpu *)state;
    gpu_free(gpu->pool);
    gpu_free(gpu->epoch);
    gpu_free(gpu->findings);
    free(gpu->host_findings);
    free(gpu);
}

static bool allocate(struct tabu_gpu *gpu, const struct pool *pool, struct error *error) {
    gpu->host_findings = (struct finding *)malloc(LONGEST_LAUNCH * sizeof *gpu->findings);
    return (gpu->host_findings || out_of_memory(error)) &&
           CUDA_OK(cudaMalloc(&gpu->pool, pool->size)) &&
           CUDA_OK(cudaMemcpy(gpu->pool, pool, pool->size, cudaMemcpyHostToDevice)) &&
           CUDA_OK(cudaMalloc(&gpu->epoch, sizeof *gpu->epoch + MAX_ARMS * arm_size(pool->rows))) &&
           CUDA_OK(cudaMalloc(&gpu->findings, LONGEST_LAUNCH * sizeof *gpu->findings));
}

static void *open_gpu(const struct job *job, struct launch launch, uint64_t *width,
                      struct error *error) {
    const struct pool *pool = (const struct pool *)job->plan;
    struct tabu_gpu *gpu = (struct tabu_gpu *)calloc(1, sizeof *gpu);
    if (!gpu) {
        out_of_memory(error);
        return NULL;
    }
    gpu->target = job->target;
    gpu->epoch_number = UINT64_MAX;
    choose_kernel<1, 2, 3, 4, 6, 8, 13, 18, 26, 40, 64>(gpu, pool->rows);
    if (choose_shape(gpu, launch, width, error) && allocate(gpu, pool, error))
        return gpu;
    close_gpu(gpu);
    return NULL;
}

extern "C" const struct backend tabu_on_gpu = {open_gpu, run, close_gpu};
