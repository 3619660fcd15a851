/* Planar episodes on a GPU. A thread runs one whole episode after another, with its network, and
 * one launch does a whole batch while the host watches. */
#include "backends/cuda/checked.h"
#include "core/clock.h"
#include "pareto/robots/planar/episodes.h"
#include "pareto/robots/planar/evaluators.h"

#include <initializer_list>
#include <new>

/* A warp for each scheduler of a multiprocessor. */
enum { EPISODE_THREADS = 128, STEPS_BETWEEN_LOOKS = 128 };

static const double LONGEST_PAUSE = 2e-4;

struct episode_signals {
    uint32_t next, abandoned;
};

struct planar_gpu : evaluator {
    planar_job job;
    episode_signals *signals;
    uint32_t cost_room;
    cudaStream_t stream, beside; /* the kernel's, and one for copies while it runs */
};

template <robot_task task>
static __global__ void __launch_bounds__(EPISODE_THREADS)
    episodes_kernel(const __grid_constant__ planar_job job, const volatile uint32_t *abandoned) {
    episodes own = {};
    float weights[MAX_PLANAR_POLICY] = {};
    for (uint32_t step = 1; advance_episodes(task, &job, &own, weights); step++)
        if (step % STEPS_BETWEEN_LOOKS == 0 && in_any_thread(*abandoned))
            return;
}

#define KERNEL_NAME(task) (const void *)episodes_kernel<task>,
static const void *const kernels[] = {FOR_EACH_PLANAR_TASK(KERNEL_NAME)};

static size_t costs_size(const evaluator *base) {
    return (size_t)base->batch.count * base->objectives * sizeof(float);
}

static bool launch_batch(evaluator *base, struct error *error) {
    planar_gpu *gpu = static_cast<planar_gpu *>(base);
    planar_job *job = &gpu->job;
    job->count = base->batch.count;
    job->policies = base->batch.variables;
    if (job->count > gpu->cost_room) {
        gpu_free(job->costs);
        job->costs = (float *)gpu_allocate(costs_size(base), error);
        if ((gpu->cost_room = job->costs ? job->count : 0) == 0)
            return false;
    }
    const uint32_t *abandoned = &gpu->signals->abandoned;
    void *addresses[] = {job, &abandoned};
    uint32_t blocks = (uint32_t)divide_up(min_u32(job->count, base->width), EPISODE_THREADS);
    const int nan_bytes = 0xFF;
    return CUDA_OK(cudaMemsetAsync(job->costs, nan_bytes, costs_size(base), gpu->stream)) &&
           CUDA_OK(cudaMemsetAsync(gpu->signals, 0, sizeof *gpu->signals, gpu->stream)) &&
           CUDA_OK(cudaStreamSynchronize(gpu->stream)) &&
           CUDA_OK(cudaLaunchKernel(kernels[job->task], blocks, EPISODE_THREADS, addresses, 0,
                                    gpu->stream));
}

static batch_state watch(evaluator *base, double until, struct error *error) {
    planar_gpu *gpu = static_cast<planar_gpu *>(base);
    cudaError_t status;
    for (double began = clock_seconds();
         (status = cudaStreamQuery(gpu->stream)) == cudaErrorNotReady && clock_seconds() < until;)
        sleep_for(polling_pause(clock_seconds() - began, LONGEST_PAUSE));
    bool ok = (status == cudaErrorNotReady || cuda_succeeded(status, "the episodes", error)) &&
              CUDA_OK(cudaMemcpyAsync(base->batch.costs, gpu->job.costs, costs_size(base),
                                      cudaMemcpyDeviceToHost, gpu->beside)) &&
              CUDA_OK(cudaStreamSynchronize(gpu->beside));
    return !ok ? BATCH_FAILED : status == cudaSuccess ? BATCH_DONE : BATCH_UNDER_WAY;
}

static void close_gpu(evaluator *base) {
    planar_gpu *gpu = static_cast<planar_gpu *>(base);
    struct error unheard, *error = &unheard;
    const uint32_t yes = 1;
    if (gpu->signals)
        (void)CUDA_OK(cudaMemcpyAsync(&gpu->signals->abandoned, &yes, sizeof yes,
                                      cudaMemcpyHostToDevice, gpu->beside));
    for (cudaStream_t stream : {gpu->beside, gpu->stream})
        if (stream)
            (void)(CUDA_OK(cudaStreamSynchronize(stream)) && CUDA_OK(cudaStreamDestroy(stream)));
    gpu_free(gpu->signals);
    gpu_free(gpu->job.costs);
    delete gpu;
}

evaluator *planar_gpu_open(const planar_job *job, int device, struct error *error) {
    planar_gpu *gpu = new (std::nothrow) planar_gpu{};
    if (!gpu) {
        out_of_memory(error);
        return nullptr;
    }
    uint32_t multiprocessors;
    int blocks_each;
    bool ok = gpu_select(device, &multiprocessors, error) &&
              CUDA_OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
                  &blocks_each, kernels[job->task], EPISODE_THREADS, 0)) &&
              CUDA_OK(cudaStreamCreateWithFlags(&gpu->stream, cudaStreamNonBlocking)) &&
              CUDA_OK(cudaStreamCreateWithFlags(&gpu->beside, cudaStreamNonBlocking)) &&
              (gpu->signals = (episode_signals *)gpu_allocate(sizeof *gpu->signals, error));
    if (!ok) {
        close_gpu(gpu);
        return nullptr;
    }
    gpu->job = *job;
    gpu->job.next = &gpu->signals->next;
    gpu->begin = launch_batch, gpu->work = watch, gpu->close = close_gpu;
    gpu->width = multiprocessors * (uint32_t)blocks_each * EPISODE_THREADS;
    gpu->on_device = true;
    return gpu;
}
