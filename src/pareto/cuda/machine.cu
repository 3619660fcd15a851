/* The GPU machine. Every size that varies stays on the card, so a generation is recorded once as a
 * graph, and the host only starts it. */
#include "backends/cuda/checked.h"
#include "pareto/cuda/breed.h"
#include "pareto/cuda/pairs.h"

#include <new>
#include <type_traits>

enum { STEP_THREADS = 128, PARTITION_THREADS = 1024, PAIR_BLOCKS = 4, PEEL_BLOCKS = 2 };

struct gpu_machine : machine {
    uint32_t multiprocessors;
    cudaStream_t stream;
    cudaGraphExec_t generation;
    void *arena;
    struct error failure;
};

static gpu_machine *as_gpu(machine *base) {
    return static_cast<gpu_machine *>(base);
}

static bool is_sound(const gpu_machine *gpu, struct error *error) {
    if (gpu->failure.kind != ERROR_NONE)
        *error = gpu->failure;
    return gpu->failure.kind == ERROR_NONE;
}

template <class... types>
static void launch(machine *base, void (*kernel)(types...), uint64_t blocks, uint32_t threads,
                   std::common_type_t<types>... arguments) {
    gpu_machine *gpu = as_gpu(base);
    struct error *error = &gpu->failure;
    void *addresses[] = {&arguments...};
    if (error->kind == ERROR_NONE)
        (void)CUDA_OK(cudaLaunchKernel((const void *)kernel, (uint32_t)blocks, threads, addresses,
                                       0, gpu->stream));
}

/* The blocks of a kernel that can run at once, up to `most` on each multiprocessor. */
static uint32_t resident_blocks(machine *base, const void *kernel, uint32_t threads,
                                uint32_t most) {
    struct error *error = &as_gpu(base)->failure;
    int each = 1;
    if (error->kind == ERROR_NONE)
        (void)CUDA_OK(
            cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, (int)threads, 0));
    return as_gpu(base)->multiprocessors * min_u32((uint32_t)each, most);
}

#define STEP_KERNEL(name)                                                     \
    static __global__ void __launch_bounds__(STEP_THREADS)                    \
        name##_kernel(const __grid_constant__ population p, uint32_t count) { \
        uint32_t i = blockIdx.x * STEP_THREADS + threadIdx.x;                 \
        if (i < count)                                                        \
            step_##name(&p, i);                                               \
    }
FOR_EACH_STEP(STEP_KERNEL)

#define KERNEL_NAME(name) name##_kernel,

static void for_each(machine *base, const population *p, step which, uint32_t count) {
    static void (*const kernels[])(population, uint32_t) = {FOR_EACH_STEP(KERNEL_NAME)};
    launch(base, kernels[which], divide_up(count, STEP_THREADS), STEP_THREADS, *p, count);
}

static void breed(machine *base, const population *p) {
    uint64_t draws = p->row_words / GENES_PER_DRAW, turns = divide_up(draws, MOST_BREED_THREADS);
    uint32_t threads = LANES * max_u32((uint32_t)divide_up(draws, turns * LANES), 2);
    uint32_t blocks = resident_blocks(base, (const void *)breed_kernel, threads, UINT32_MAX);
    launch(base, breed_kernel, min_u32(blocks, mating_count(p)), threads, *p);
}

static uint64_t most_pair_jobs(uint32_t held, uint32_t targets, uint32_t sources) {
    return divide_up(targets, held * PAIR_THREADS) * divide_up(sources, FEWEST_SOURCES);
}

template <class rule>
static void launch_pairs(machine *base, const rule &how, point_set targets, point_set sources) {
    uint32_t blocks =
        resident_blocks(base, (const void *)pairs_kernel<rule>, PAIR_THREADS, PAIR_BLOCKS);
    launch(base, pairs_kernel<rule>,
           min_u64(blocks, most_pair_jobs(rule::HELD, targets.stride, sources.stride)),
           PAIR_THREADS, how, targets.range, sources.range);
}

/* Calls `work` with the narrowest width that holds the objectives, as a type. With a tag, each
 * fills whole loads of 16 bytes. */
template <class function> static void with_width(const population *p, function work) {
    if (p->objectives <= 3)
        work(std::integral_constant<int, 3>());
    else if (p->objectives <= 7)
        work(std::integral_constant<int, 7>());
    else if (p->objectives <= 15)
        work(std::integral_constant<int, 15>());
    else
        work(std::integral_constant<int, MAX_OBJECTIVES>());
}

template <int WIDTH> static void launch_peel(machine *base, const population *p) {
    point_set all = all_candidates(p), ranked = all;
    ranked.index = p->ranked;
    peel_rule<WIDTH> how = {
        {{all, ranked, p->objectives}, p->dominators}, p->rank, p->ranked, p->front_sizes, 0, 0};
    const void *kernel = (const void *)peel_kernel<WIDTH>;
    uint32_t blocks = (uint32_t)min_u64(resident_blocks(base, kernel, PAIR_THREADS, PEEL_BLOCKS),
                                        most_pair_jobs(how.HELD, p->rows, p->size));
    void *addresses[] = {&how, (void *)&p->state, (void *)&p->size};
    struct error *error = &as_gpu(base)->failure;
    if (error->kind == ERROR_NONE)
        (void)CUDA_OK(cudaLaunchCooperativeKernel(kernel, blocks, PAIR_THREADS, addresses, 0,
                                                  as_gpu(base)->stream));
}

static void sort_fronts(machine *base, const population *p) {
    with_width(p, [&](auto width) {
        constexpr int WIDTH = decltype(width)::value;
        point_set all = all_candidates(p);
        launch_pairs(base, count_rule<WIDTH, 1>{{all, all, p->objectives}, p->dominators}, all,
                     all);
        launch_peel<WIDTH>(base, p);
    });
}

static void find_nearest(machine *base, const population *p, point_set points, bool skip_self,
                         uint64_t *nearest) {
    with_width(p, [&](auto width) {
        constexpr int WIDTH = decltype(width)::value;
        point_rule<WIDTH> sets = {points, all_directions(p), p->objectives};
        if (skip_self)
            launch_pairs(base, nearest_rule<WIDTH, true>{sets, nearest}, points, sets.sources);
        else
            launch_pairs(base, nearest_rule<WIDTH, false>{sets, nearest}, points, sets.sources);
    });
}

static void sum_covers(machine *base, const population *p, point_set targets, point_set sources,
                       const uint32_t *weights, uint32_t *sums) {
    with_width(p, [&](auto width) {
        constexpr int WIDTH = decltype(width)::value;
        point_rule<WIDTH> sets = {targets, sources, p->objectives};
        if (weights)
            launch_pairs(base, weight_rule<WIDTH>{sets, weights, sums}, targets, sources);
        else
            launch_pairs(base, count_rule<WIDTH, 0>{sets, sums}, targets, sources);
    });
}

static void count_ahead(machine *base, const population *p, uint64_t group) {
    point_set contenders = point_set_of(p->points, p->rows, p->ranked, &p->state->contenders);
    launch_pairs(base, queue_rule{p->ranked, p->keys, group, p->places}, contenders, contenders);
}

/* Each block counts all the flags for itself, which costs less than a second launch. */
static __global__ void __launch_bounds__(PARTITION_THREADS)
    partition_kernel(const __grid_constant__ population p) {
    __shared__ uint32_t members, earlier, in_warp[PARTITION_THREADS / LANES];
    if (threadIdx.x == 0)
        members = earlier = 0;
    __syncthreads();
    uint32_t first = blockIdx.x * PARTITION_THREADS, all = 0, before = 0;
    for (uint32_t at = threadIdx.x; at * FLAGS_PER_LOAD < p.rows; at += PARTITION_THREADS) {
        uint4 flags = ((const uint4 *)p.kept)[at];
        uint32_t count = __popc(flags.x | flags.y << 1 | flags.z << 2 | flags.w << 3);
        all += count;
        before += at * FLAGS_PER_LOAD < first ? count : 0;
    }
    for (int half = LANES / 2; half > 0; half /= 2) {
        all += __shfl_down_sync(UINT32_MAX, all, half);
        before += __shfl_down_sync(UINT32_MAX, before, half);
    }
    uint32_t row = first + threadIdx.x, warp = threadIdx.x / LANES, lane = threadIdx.x % LANES;
    bool kept = row < p.rows && p.kept[row];
    uint32_t votes = __ballot_sync(UINT32_MAX, kept);
    if (lane == 0) {
        atomicAdd(&members, all);
        atomicAdd(&earlier, before);
        in_warp[warp] = __popc(votes);
    }
    __syncthreads();
    before = earlier + __popc(votes & ((1U << lane) - 1));
    for (uint32_t other = 0; other < warp; other++)
        before += in_warp[other];
    if (row < p.rows)
        p.order[kept ? before : members + row - before] = row;
    if (row == 0) {
        p.state->members.end = members;
        p.state->generation++;
    }
}

static void partition(machine *base, const population *p) {
    launch(base, partition_kernel, divide_up(p->rows, PARTITION_THREADS), PARTITION_THREADS, *p);
}

static void *allocate(machine *base, const population *, size_t size, struct error *error) {
    gpu_machine *gpu = as_gpu(base);
    bool ok = CUDA_OK(cudaMalloc(&gpu->arena, size)) &&
              CUDA_OK(cudaMemsetAsync(gpu->arena, 0, size, gpu->stream));
    return ok ? gpu->arena : nullptr;
}

/* The stream waits for the default one, on which a callback may have left work. */
static bool copy(machine *base, void *to, const void *from, size_t size, struct error *error) {
    gpu_machine *gpu = as_gpu(base);
    return is_sound(gpu, error) &&
           CUDA_OK(cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, gpu->stream)) &&
           CUDA_OK(cudaStreamSynchronize(gpu->stream));
}

static bool record(gpu_machine *gpu, generation_function *generation, const population *p,
                   struct error *error) {
    if (!CUDA_OK(cudaStreamBeginCapture(gpu->stream, cudaStreamCaptureModeThreadLocal)))
        return false;
    generation(gpu, p);
    cudaGraph_t graph = nullptr;
    bool ok = CUDA_OK(cudaStreamEndCapture(gpu->stream, &graph));
    ok = is_sound(gpu, error) && ok && CUDA_OK(cudaGraphInstantiate(&gpu->generation, graph, 0));
    return (!graph || CUDA_OK(cudaGraphDestroy(graph))) && ok;
}

static bool repeat(machine *base, generation_function *generation, const population *p,
                   uint32_t count, struct error *error) {
    gpu_machine *gpu = as_gpu(base);
    bool ok = is_sound(gpu, error) && (gpu->generation || record(gpu, generation, p, error));
    for (uint32_t i = 0; ok && i < count; i++)
        ok = CUDA_OK(cudaGraphLaunch(gpu->generation, gpu->stream));
    return ok && CUDA_OK(cudaStreamSynchronize(gpu->stream));
}

static void close_machine(machine *base) {
    gpu_machine *gpu = as_gpu(base);
    struct error *error = &gpu->failure; /* there is no one left to tell */
    if (gpu->generation)
        (void)CUDA_OK(cudaGraphExecDestroy(gpu->generation));
    if (gpu->stream)
        (void)CUDA_OK(cudaStreamDestroy(gpu->stream));
    gpu_free(gpu->arena);
    delete gpu;
}

machine *gpu_machine_open(int device, struct error *error) {
    gpu_machine *gpu = new (std::nothrow) gpu_machine{};
    if (!gpu) {
        out_of_memory(error);
        return nullptr;
    }
    size_t available = 0, total = 0;
    if (!gpu_select(device, &gpu->multiprocessors, error) ||
        !CUDA_OK(cudaStreamCreate(&gpu->stream)) || !CUDA_OK(cudaMemGetInfo(&available, &total))) {
        close_machine(gpu);
        return nullptr;
    }
    static_cast<machine &>(*gpu) = {
        true,     LANES, (double)available, allocate,     copy,       repeat,      close_machine,
        for_each, breed, sort_fronts,       find_nearest, sum_covers, count_ahead, partition};
    return gpu;
}
