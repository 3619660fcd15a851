/* Simulated annealing on a GPU: one warp runs one iteration of cooling.h. */
#include "backends/cuda/checked.h"
#include "methods/anneal/cooling.h"
#include "methods/job.h"

#include <stdlib.h>

enum { WARP = 32, DEFAULT_BLOCK_SIZE = 256, MAX_BLOCK_SIZE = 256, LONGEST_LAUNCH = 1 << 16 };

/* A block's warps take iterations that are a whole number of cores apart, so that they share one
 * core's loads in the cache. */
static __global__ void __launch_bounds__(MAX_BLOCK_SIZE)
    anneal_kernel(const struct anneal_plan *__restrict__ plan, uint64_t first, uint32_t count,
                  int64_t *values) {
    extern __shared__ struct anneal_scratch scratches[];
    uint32_t cores = (uint32_t)plan->core_count, warps = blockDim.x / WARP,
             warp = threadIdx.x / WARP;
    for (uint64_t group = blockIdx.x; group / cores * warps * cores < count; group += gridDim.x) {
        uint64_t offset = (group / cores * warps + warp) * cores + group % cores;
        if (offset >= count)
            continue;
        int64_t value = cool(plan, first + offset, &scratches[warp], NULL);
        if (this_lane() == 0)
            values[offset] = value;
    }
}

struct anneal_gpu {
    uint32_t blocks, warps, cores; /* blocks of 0: as many as the launch needs */
    int64_t target;
    int64_t host_values[LONGEST_LAUNCH];
    /* On the device. */
    struct anneal_plan *plan;
    int64_t *values;
};

static bool run(void *state, const struct task *task, struct outcome *outcome,
                struct error *error) {
    struct anneal_gpu *gpu = (struct anneal_gpu *)state;
    for (uint64_t first = task->span.first; first < task->span.end; first += LONGEST_LAUNCH) {
        uint32_t count = (uint32_t)min_u64(task->span.end - first, LONGEST_LAUNCH);
        uint32_t groups = (uint32_t)divide_up(count, gpu->warps * gpu->cores) * gpu->cores;
        anneal_kernel<<<gpu->blocks ? gpu->blocks : groups, gpu->warps * WARP,
                        gpu->warps * sizeof(struct anneal_scratch)>>>(gpu->plan, first, count,
                                                                      gpu->values);
        if (!CUDA_OK(cudaGetLastError()) ||
            !CUDA_OK(cudaMemcpy(gpu->host_values, gpu->values, count * sizeof *gpu->values,
                                cudaMemcpyDeviceToHost)))
            return false;
        for (uint32_t i = 0; i < count; i++)
            offer(&outcome->best, gpu->host_values[i], gpu->target, first + i);
    }
    return true;
}

static void close_gpu(void *state) {
    struct anneal_gpu *gpu = (struct anneal_gpu *)state;
    gpu_free(gpu->plan);
    gpu_free(gpu->values);
    free(gpu);
}

static void *open_gpu(const struct job *job, struct launch launch, uint64_t *width,
                      struct error *error) {
    struct anneal_gpu *gpu = (struct anneal_gpu *)calloc(1, sizeof *gpu);
    if (!gpu) {
        out_of_memory(error);
        return NULL;
    }
    uint32_t block_size = launch.block_size ? launch.block_size : (uint32_t)DEFAULT_BLOCK_SIZE;
    gpu->warps = (uint32_t)divide_up(min_u32(block_size, MAX_BLOCK_SIZE), WARP);
    gpu->blocks = launch.blocks;
    gpu->cores = (uint32_t)((const struct anneal_plan *)job->plan)->core_count;
    gpu->target = job->target;
    uint32_t multiprocessors;
    int resident = 0;
    if (!gpu_select(launch.device, &multiprocessors, error) ||
        !CUDA_OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
            &resident, anneal_kernel, (int)(gpu->warps * WARP),
            gpu->warps * sizeof(struct anneal_scratch))) ||
        !CUDA_OK(cudaMalloc(&gpu->plan, job->plan_size)) ||
        !CUDA_OK(cudaMemcpy(gpu->plan, job->plan, job->plan_size, cudaMemcpyHostToDevice)) ||
        !CUDA_OK(cudaMalloc(&gpu->values, sizeof gpu->host_values))) {
        close_gpu(gpu);
        return NULL;
    }
    /* Whole rounds of the cores, so that every block is full. */
    uint32_t blocks = multiprocessors * max_u32((uint32_t)resident, 1);
    blocks = launch.blocks ? min_u32(launch.blocks, blocks) : blocks;
    *width =
        (uint64_t)gpu->warps * (blocks < gpu->cores ? blocks : blocks / gpu->cores * gpu->cores);
    return gpu;
}

extern "C" const struct backend anneal_on_gpu = {open_gpu, run, close_gpu};
