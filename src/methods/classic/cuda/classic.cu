/* The classic GRASP on a GPU: one thread runs one iteration at a time. Iterations that escape the
 * window, or outgrow their scratch, are queued for a later launch, so that no warp waits for one.
 */
#include "backends/cuda/checked.h"
#include "methods/classic/iterate.h"
#include "methods/classic/window.h"
#include "methods/job.h"

#include <stdlib.h>

enum {
    DEFAULT_BLOCK_SIZE = 512,
    MAX_BLOCK_SIZE = 1024,
    LONGEST_LAUNCH = 1 << 28,
    QUEUE_SIZE = 1 << 23,
    SCRATCH_GROWTH = 8,
};

/* Iterations, as offsets in a launch. A count past the size means "all of the launch". */
struct queue {
    uint32_t count;
    uint32_t offsets[QUEUE_SIZE];
};

struct launch_work {
    uint64_t first;
    uint32_t count;
    const uint32_t *offsets; /* or NULL for 0..count-1 */
    int64_t target;
    struct queue *unfinished;
    struct best *block_bests;
};

static __device__ void enqueue(struct queue *queue, uint32_t offset) {
    uint32_t at = atomicAdd(&queue->count, 1);
    if (at < QUEUE_SIZE)
        queue->offsets[at] = offset;
}

/* Atomics, unlike warp shuffles, serve any block size that a user may ask for. */
static __device__ void record_block_best(struct best mine, struct best *block_bests) {
    __shared__ long long score;
    __shared__ unsigned long long iteration;
    if (threadIdx.x == 0)
        score = -1, iteration = NO_ITERATION;
    __syncthreads();
    atomicMax(&score, (long long)mine.score);
    __syncthreads();
    if (mine.score == score)
        atomicMin(&iteration, (unsigned long long)mine.iteration);
    __syncthreads();
    if (threadIdx.x == 0)
        block_bests[blockIdx.x] = better_of(block_bests[blockIdx.x], best{score, iteration});
}

template <uint32_t WORDS>
static __global__ void __launch_bounds__(MAX_BLOCK_SIZE)
    window_kernel(const __grid_constant__ classic_view view, const launch_work work) {
    extern __shared__ __align__(16) uint64_t tables[];
    for (uint32_t i = threadIdx.x; i < window_layout(WORDS).size; i += blockDim.x)
        tables[i] = view.window[i];
    __syncthreads();
    struct window window = {&view.plan, tables, WORDS};
    struct best best = no_best();
    for (uint32_t offset = blockIdx.x * blockDim.x + threadIdx.x; offset < work.count;
         offset += gridDim.x * blockDim.x) {
        struct window_state state;
        if (window_iterate(window, work.first + offset, &state))
            offer(&best, state.value, work.target, work.first + offset);
        else
            enqueue(work.unfinished, offset);
    }
    record_block_best(best, work.block_bests);
}

/* scratch.stride is the number of threads that the scratch has room for. */
static __global__ void __launch_bounds__(MAX_BLOCK_SIZE)
    general_kernel(const __grid_constant__ classic_view view, const launch_work work,
                   struct scratch scratch) {
    size_t thread = blockIdx.x * blockDim.x + threadIdx.x;
    struct best best = no_best();
    scratch.cells += thread;
    for (size_t i = thread; thread < scratch.stride && i < work.count; i += scratch.stride) {
        uint32_t offset = work.offsets ? work.offsets[i] : (uint32_t)i;
        struct packing packing;
        if (classic_iterate(&view, work.first + offset, scratch, &packing))
            offer(&best, packing.value, work.target, work.first + offset);
        else
            enqueue(work.unfinished, offset);
    }
    record_block_best(best, work.block_bests);
}

struct classic_gpu {
    struct classic_view view;
    int64_t target;
    uint32_t blocks, block_size;
    void (*window_kernel)(classic_view, launch_work); /* or NULL */
    size_t table_bytes, cell_count;
    struct best *host_bests;
    /* On the device. */
    void *plan;
    struct queue *queues; /* two: one is read while the other fills */
    struct best *block_bests;
    uint32_t *cells;
};

static bool choose_shape(struct classic_gpu *gpu, uint32_t words, struct launch launch,
                         struct error *error) {
    uint32_t multiprocessors;
    if (!gpu_select(launch.device, &multiprocessors, error))
        return false;
#define CHOOSE_IF_SIZE(size) \
    if (words == (size))     \
        gpu->window_kernel = window_kernel<size>;
    WINDOW_SIZES(CHOOSE_IF_SIZE)
    const void *kernel = words ? (const void *)gpu->window_kernel : (const void *)general_kernel;
    gpu->table_bytes = words ? window_layout(words).size * sizeof(uint64_t) : 0;
    gpu->block_size = launch.block_size ? launch.block_size : (uint32_t)DEFAULT_BLOCK_SIZE;
    int resident = 0;
    bool ok = CUDA_OK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                           (int)gpu->table_bytes)) &&
              CUDA_OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
                  &resident, kernel, (int)gpu->block_size, gpu->table_bytes));
    gpu->blocks = launch.blocks ? launch.blocks : multiprocessors * max_u32((uint32_t)resident, 1);
    return ok;
}

static bool allocate(struct classic_gpu *gpu, const struct classic_plan *plan,
                     struct error *error) {
    size_t free_bytes, total_bytes;
    if (!CUDA_OK(cudaMalloc(&gpu->plan, plan->size)) ||
        !CUDA_OK(cudaMemcpy(gpu->plan, plan, plan->size, cudaMemcpyHostToDevice)) ||
        !CUDA_OK(cudaMalloc(&gpu->queues, 2 * sizeof *gpu->queues)) ||
        !CUDA_OK(cudaMalloc(&gpu->block_bests, gpu->blocks * sizeof *gpu->block_bests)) ||
        !CUDA_OK(cudaMemGetInfo(&free_bytes, &total_bytes)))
        return false;
    gpu->view = classic_view_at(plan, gpu->plan);
    size_t wanted = plan->usual_cells * gpu->blocks * gpu->block_size;
    size_t affordable = free_bytes / 8 / sizeof *gpu->cells; /* the card may be shared */
    gpu->cell_count = max_u64(min_u64(wanted, affordable), ample_cells(plan));
    gpu->host_bests = (struct best *)malloc(gpu->blocks * sizeof *gpu->host_bests);
    return (gpu->host_bests || out_of_memory(error)) &&
           CUDA_OK(cudaMalloc(&gpu->cells, gpu->cell_count * sizeof *gpu->cells));
}

static size_t threads_with(const struct classic_gpu *gpu, size_t cells) {
    return min_u64(gpu->cell_count / cells, (uint64_t)gpu->blocks * gpu->block_size);
}

/* With `cells` of 0 it launches the window kernel. */
static bool launch_once(struct classic_gpu *gpu, struct launch_work work, size_t cells,
                        uint32_t *unfinished, struct error *error) {
    if (!CUDA_OK(cudaMemsetAsync(&work.unfinished->count, 0, sizeof *unfinished)))
        return false;
    size_t threads = min_u64(threads_with(gpu, max_u64(cells, 1)), work.count);
    uint32_t blocks = (uint32_t)divide_up(threads, gpu->block_size);
    if (cells == 0)
        gpu->window_kernel<<<blocks, gpu->block_size, gpu->table_bytes>>>(gpu->view, work);
    else
        general_kernel<<<blocks, gpu->block_size>>>(gpu->view, work,
                                                    scratch{gpu->cells, cells, threads});
    return CUDA_OK(cudaGetLastError()) &&
           CUDA_OK(cudaMemcpy(unfinished, &work.unfinished->count, sizeof *unfinished,
                              cudaMemcpyDeviceToHost));
}

static bool run_to_the_end(struct classic_gpu *gpu, uint64_t first, uint32_t count,
                           struct error *error) {
    const struct classic_plan *plan = &gpu->view.plan;
    struct launch_work work = {first, count, NULL, gpu->target, NULL, gpu->block_bests};
    size_t cells = gpu->window_kernel ? 0 : plan->usual_cells;
    for (unsigned pass = 0; work.count > 0; pass++) {
        uint32_t unfinished;
        work.unfinished = &gpu->queues[pass % 2];
        if (!launch_once(gpu, work, cells, &unfinished, error))
            return false;
        work.count = unfinished > QUEUE_SIZE ? count : unfinished;
        work.offsets = unfinished > QUEUE_SIZE ? NULL : work.unfinished->offsets;
        cells = cells ? min_u64(cells * SCRATCH_GROWTH, ample_cells(plan)) : plan->usual_cells;
    }
    return true;
}

static bool run(void *state, const struct task *task, struct outcome *outcome,
                struct error *error) {
    struct classic_gpu *gpu = (struct classic_gpu *)state;
    size_t best_bytes = gpu->blocks * sizeof(struct best);
    if (!CUDA_OK(
            cudaMemsetAsync(gpu->block_bests, 0xff, best_bytes))) /* a score of -1 in every one */
        return false;
    for (uint64_t first = task->span.first; first < task->span.end; first += LONGEST_LAUNCH)
        if (!run_to_the_end(gpu, first, (uint32_t)min_u64(task->span.end - first, LONGEST_LAUNCH),
                            error))
            return false;
    if (!CUDA_OK(cudaMemcpy(gpu->host_bests, gpu->block_bests, best_bytes, cudaMemcpyDeviceToHost)))
        return false;
    for (uint32_t block = 0; block < gpu->blocks; block++)
        if (gpu->host_bests[block].iteration != NO_ITERATION)
            outcome->best = better_of(outcome->best, gpu->host_bests[block]);
    return true;
}

static void close_gpu(void *state) {
    struct classic_gpu *gpu = (struct classic_gpu *)state;
    gpu_free(gpu->plan);
    gpu_free(gpu->queues);
    gpu_free(gpu->block_bests);
    gpu_free(gpu->cells);
    free(gpu->host_bests);
    free(gpu);
}

/* Loads the kernels, so that a card that cannot run them is found out before the search. */
static bool load_kernels(struct error *error) {
    struct cudaFuncAttributes attributes;
    return CUDA_OK(cudaFuncGetAttributes(&attributes, general_kernel));
}

static void *open_gpu(const struct job *job, struct launch launch, uint64_t *width,
                      struct error *error) {
    const struct classic_plan *plan = (const struct classic_plan *)job->plan;
    struct classic_gpu *gpu = (struct classic_gpu *)calloc(1, sizeof *gpu);
    if (!gpu) {
        out_of_memory(error);
        return NULL;
    }
    gpu->target = job->target;
    if (!choose_shape(gpu, plan->window.words, launch, error) || !load_kernels(error) ||
        !allocate(gpu, plan, error)) {
        close_gpu(gpu);
        return NULL;
    }
    *width = threads_with(gpu, gpu->window_kernel ? 1 : plan->usual_cells);
    return gpu;
}

extern "C" const struct backend classic_on_gpu = {open_gpu, run, close_gpu};
