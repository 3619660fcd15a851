/* The back end of a method with elites on a GPU. One warp runs one iteration. */
#pragma once

#include "backends/cuda/checked.h"
#include "methods/population/findings.h"

#include <stdlib.h>

enum { WARP = 32, DEFAULT_WARPS = 2, MOST_WARPS = 8, LONGEST_LAUNCH = 1 << 14 };

/* With fewer warps than this on a multiprocessor, scratch memory is better kept in the cache. */
enum { FEWEST_WARPS = 4 };

struct launch_buffers {
    struct population_plan *plan;
    struct population_epoch *epoch;
    char *scratch; /* or NULL, for shared memory */
    struct elite *findings;
    struct trial_result *results;
    uint32_t *next; /* iteration of the launch that no warp has yet */
};

static __host__ __device__ size_t scratch_stride(const struct population_plan *plan) {
    return divide_up(plan->scratch_size, 32) * 32;
}

/* Iterations differ in length, so each warp takes another when it is free. */
template <void search(struct trial *), bool in_shared>
static __global__ void __launch_bounds__(MOST_WARPS *WARP, 2)
    trial_kernel(struct launch_buffers buffers, uint64_t first, uint32_t count) {
    extern __shared__ __align__(32) char shared[];
    const struct population_plan *__restrict__ plan = buffers.plan;
    size_t warp = threadIdx.x / WARP + (in_shared ? 0 : (size_t)blockIdx.x * blockDim.x / WARP);
    char *scratch = (in_shared ? shared : buffers.scratch) + warp * scratch_stride(plan);
    for (;;) {
        uint32_t offset = this_lane() == 0 ? atomicAdd(buffers.next, 1) : 0;
        offset = __shfl_sync(UINT32_MAX, offset, 0);
        if (offset >= count)
            return;
        struct elite *finding = nth_elite(buffers.findings, plan->decisions, offset);
        struct trial trial = begin_trial(plan, buffers.epoch, first + offset, scratch, finding);
        search(&trial);
        struct trial_result result = end_trial(&trial, buffers.epoch, first + offset, finding);
        ON_ONE_LANE(buffers.results[offset] = result);
    }
}

struct trial_launcher {
    void (*kernel)(struct launch_buffers, uint64_t, uint32_t);
    uint32_t blocks, warps;
    size_t shared_size;
    int64_t target;
    struct launch_buffers on_card;
    struct trial_result results[LONGEST_LAUNCH];
};

/* Only the findings that are kept leave the card. */
static bool run_launch(struct trial_launcher *launcher, const struct population_epoch *epoch,
                       struct span span, struct outcome *outcome, struct error *error) {
    const struct launch_buffers on_card = launcher->on_card;
    uint32_t count = (uint32_t)span_size(span);
    uint32_t blocks = min_u32(launcher->blocks, (uint32_t)divide_up(count, launcher->warps));
    if (!CUDA_OK(cudaMemset(on_card.next, 0, sizeof *on_card.next)))
        return false;
    launcher->kernel<<<blocks, launcher->warps * WARP, launcher->shared_size>>>(on_card, span.first,
                                                                                count);
    if (!CUDA_OK(cudaGetLastError()) ||
        !CUDA_OK(cudaMemcpy(launcher->results, on_card.results, count * sizeof *on_card.results,
                            cudaMemcpyDeviceToHost)))
        return false;
    for (uint32_t i = 0; i < count; i++)
        record_trial(outcome, epoch, span.first + i, launcher->results[i], launcher->target);
    for (uint32_t place = 0; place < epoch->count; place++) {
        struct elite *kept = outcome_finding(outcome, epoch, place);
        uint64_t offset = kept->iteration - span.first;
        if (kept->value != NO_SOLUTION && offset < count &&
            !CUDA_OK(cudaMemcpy(kept, nth_elite(on_card.findings, epoch->decisions, offset),
                                elite_size(epoch->decisions), cudaMemcpyDeviceToHost)))
            return false;
    }
    return true;
}

static bool run_trials(void *state, const struct task *task, struct outcome *outcome,
                       struct error *error) {
    struct trial_launcher *launcher = (struct trial_launcher *)state;
    bool ok = CUDA_OK(cudaMemcpy(launcher->on_card.epoch, task->epoch, task->epoch->size,
                                 cudaMemcpyHostToDevice));
    for (struct span span = task->span; ok && span.first < task->span.end; span.first = span.end) {
        span.end = min_u64(span.first + LONGEST_LAUNCH, task->span.end);
        ok = run_launch(launcher, (const struct population_epoch *)task->epoch, span, outcome,
                        error);
    }
    return ok;
}

static void close_launcher(void *state) {
    struct trial_launcher *launcher = (struct trial_launcher *)state;
    const struct launch_buffers on_card = launcher->on_card;
    void *buffers[] = {on_card.plan,     on_card.epoch,   on_card.scratch,
                       on_card.findings, on_card.results, on_card.next};
    for (void *buffer : buffers)
        gpu_free(buffer);
    free(launcher);
}

template <void search(struct trial *)>
static bool choose_shape(struct trial_launcher *launcher, size_t scratch, struct launch launch,
                         struct error *error) {
    uint32_t multiprocessors;
    int room = 0, resident = 0;
    if (!gpu_select(launch.device, &multiprocessors, error) ||
        !CUDA_OK(
            cudaDeviceGetAttribute(&room, cudaDevAttrMaxSharedMemoryPerBlockOptin, launch.device)))
        return false;
    launcher->warps = launch.block_size
                          ? min_u32((uint32_t)divide_up(launch.block_size, WARP), MOST_WARPS)
                          : (uint32_t)DEFAULT_WARPS;
    bool in_shared = max_u32(launcher->warps, FEWEST_WARPS) * scratch <= (size_t)room;
    launcher->kernel = in_shared ? trial_kernel<search, true> : trial_kernel<search, false>;
    launcher->shared_size = in_shared ? launcher->warps * scratch : 0;
    /* Lanes that share a card share this limit too, so each asks for the most. */
    if (!CUDA_OK(cudaFuncSetAttribute(trial_kernel<search, true>,
                                      cudaFuncAttributeMaxDynamicSharedMemorySize, room)) ||
        !CUDA_OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
            &resident, launcher->kernel, (int)(launcher->warps * WARP), launcher->shared_size)))
        return false;
    uint32_t blocks = multiprocessors * max_u32((uint32_t)resident, 1);
    launcher->blocks = launch.blocks ? min_u32(launch.blocks, blocks) : blocks;
    return true;
}

static bool allocate(struct trial_launcher *launcher, const struct population_plan *plan,
                     struct error *error) {
    struct launch_buffers *on_card = &launcher->on_card;
    size_t elite = elite_size(plan->decisions);
    return CUDA_OK(cudaMalloc(&on_card->plan, plan->size)) &&
           CUDA_OK(cudaMemcpy(on_card->plan, plan, plan->size, cudaMemcpyHostToDevice)) &&
           CUDA_OK(
               cudaMalloc(&on_card->epoch, sizeof *on_card->epoch + MOST_ELITES_KEPT * elite)) &&
           CUDA_OK(cudaMalloc(&on_card->findings, LONGEST_LAUNCH * elite)) &&
           CUDA_OK(cudaMemset(on_card->findings, 0, LONGEST_LAUNCH * elite)) &&
           CUDA_OK(cudaMalloc(&on_card->results, sizeof launcher->results)) &&
           CUDA_OK(cudaMalloc(&on_card->next, sizeof *on_card->next)) &&
           (launcher->shared_size > 0 ||
            CUDA_OK(cudaMalloc(&on_card->scratch,
                               scratch_stride(plan) * launcher->blocks * launcher->warps)));
}

template <void search(struct trial *)>
static void *open_launcher(const struct job *job, struct launch launch, uint64_t *width,
                           struct error *error) {
    const struct population_plan *plan = (const struct population_plan *)job->plan;
    struct trial_launcher *launcher = (struct trial_launcher *)calloc(1, sizeof *launcher);
    if (!launcher) {
        out_of_memory(error);
        return NULL;
    }
    launcher->target = job->target;
    if (!choose_shape<search>(launcher, scratch_stride(plan), launch, error) ||
        !allocate(launcher, plan, error)) {
        close_launcher(launcher);
        return NULL;
    }
    *width = (uint64_t)launcher->blocks * launcher->warps;
    return launcher;
}
