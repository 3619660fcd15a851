/* The join's queries on a GPU, which builds its own table. The host checks the few pairs that pass.
 */
#include "backends/cuda/checked.h"
#include "methods/join/cuda/kernels.h"
#include "methods/join/matches.h"
#include "methods/join/pieces.h"

#include <stdlib.h>
#include <utility>

enum { LONGEST_INSERT = 1 << 27, FIRST_PAIR_ROOM = 1 << 16, MOST_BLOCKS = 4096 };

/* In probes: a launch that is long beside its end, and a run that is long beside taking
 * one. */
static const double LEAST_LAUNCH_WORK = 1e9, RUN_WORK = 2000;

struct device_array {
    void *start;
    size_t bytes;
};

struct join_gpu {
    const struct workplace *workplace;
    uint32_t multiprocessors, blocks;
    const struct join_plan *plan;
    struct join_table table;
    struct device_array block, memory, counts, pairs, unfinished;
};

static bool reserve(struct device_array *array, size_t bytes, struct error *error) {
    if (bytes <= array->bytes)
        return true;
    gpu_free(array->start);
    *array = {NULL, 0};
    if (!CUDA_OK(cudaMalloc(&array->start, bytes)))
        return false;
    array->bytes = bytes;
    return true;
}

static bool is_called_off(const struct join_gpu *gpu) {
    return gpu->workplace->must_stop(gpu->workplace->context);
}

static bool build_table(struct join_gpu *gpu, struct error *error) {
    auto kernel = gpu->plan->width == NARROW ? insert_kernel<NARROW> : insert_kernel<WIDE>;
    uint64_t size = gpu->table.size;
    bool ok = CUDA_OK(cudaMemset(gpu->table.buckets, 0, bucket_bytes(size)));
    for (uint64_t first = 0; ok && first < size && !is_called_off(gpu); first += LONGEST_INSERT) {
        struct span entries = {first, min_u64(first + LONGEST_INSERT, size)};
        kernel<<<(uint32_t)divide_up(span_size(entries), BLOCK_SIZE), BLOCK_SIZE>>>(
            *gpu->plan, gpu->block.start, gpu->table, entries);
        ok = CUDA_OK(cudaGetLastError()) && CUDA_OK(cudaDeviceSynchronize());
    }
    return ok;
}

static auto query_kernel_for(const struct join_plan *plan) {
    return plan->width == NARROW ? query_kernel<NARROW> : query_kernel<WIDE>;
}

static bool load(void *state, uint64_t, struct bytes bytes, uint64_t *width, struct error *error) {
    struct join_gpu *gpu = (struct join_gpu *)state;
    const struct join_plan *plan = gpu->plan = (const struct join_plan *)bytes.start;
    int resident = 0;
    if (!reserve(&gpu->block, bytes.size, error) ||
        !reserve(&gpu->memory, table_bytes(plan->entries.subsets, plan->width), error) ||
        !CUDA_OK(cudaMemcpy(gpu->block.start, plan, bytes.size, cudaMemcpyHostToDevice)) ||
        !CUDA_OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, query_kernel_for(plan),
                                                               BLOCK_SIZE, 0)))
        return false;
    uint32_t asked = min_u32(gpu->workplace->launch.blocks, MOST_BLOCKS);
    gpu->blocks = asked ? asked : gpu->multiprocessors * max_u32((uint32_t)resident, 1);
    gpu->table = table_at(gpu->memory.start, plan);
    *width = 1 + (uint64_t)(LEAST_LAUNCH_WORK / plan->query_work);
    size_t threads = (size_t)gpu->blocks * BLOCK_SIZE;
    return reserve(&gpu->unfinished, 2 * threads * sizeof(struct unfinished_query), error) &&
           build_table(gpu, error);
}

static bool check_pairs(const struct join_gpu *gpu, uint64_t count, struct matches *matches,
                        struct error *error) {
    struct pair *pairs = (struct pair *)malloc((count + 1) * sizeof *pairs);
    bool ok = (pairs || out_of_memory(error)) &&
              (count == 0 || CUDA_OK(cudaMemcpy(pairs, gpu->pairs.start, count * sizeof *pairs,
                                                cudaMemcpyDeviceToHost)));
    for (uint64_t i = 0; ok && i < count; i++) {
        ok = (pairs[i].query < gpu->plan->queries.subsets &&
              pairs[i].entry < gpu->plan->entries.subsets) ||
             FAIL(error, ERROR_RUN, "it found a pair that does not exist");
        if (ok)
            matches_offer(matches, pairs[i].query, pairs[i].entry);
    }
    free(pairs);
    return ok;
}

/* Launches again for as long as queries are left unfinished. */
static bool launch_queries(const struct join_gpu *gpu, struct query_launch launch, uint64_t *found,
                           struct error *error) {
    struct launch_counts counts = {0, 0, 0};
    launch.unfinished = (struct unfinished_query *)gpu->unfinished.start;
    launch.inherited = launch.unfinished + (size_t)gpu->blocks * BLOCK_SIZE;
    do {
        counts.unfinished = 0;
        if (!CUDA_OK(cudaMemcpy(launch.counts, &counts, sizeof counts, cudaMemcpyHostToDevice)))
            return false;
        query_kernel_for(gpu->plan)<<<gpu->blocks, BLOCK_SIZE>>>(*gpu->plan, gpu->block.start,
                                                                 gpu->table, launch);
        if (!CUDA_OK(cudaGetLastError()) ||
            !CUDA_OK(cudaMemcpy(&counts, launch.counts, sizeof counts, cudaMemcpyDeviceToHost)))
            return false;
        std::swap(launch.inherited, launch.unfinished);
        launch.inherited_count = (uint32_t)counts.unfinished;
    } while (counts.unfinished > 0 && !is_called_off(gpu));
    *found = counts.pairs_found;
    return true;
}

/* Where more pairs pass than there is room for, it takes fewer queries at a time. Those raise the
 * value to beat for the rest. */
static bool run_queries(struct join_gpu *gpu, struct span queries, struct matches *matches,
                        struct error *error) {
    uint32_t run_size = WARP * (1 + (uint32_t)(RUN_WORK / WARP / gpu->plan->query_work));
    for (uint64_t size = span_size(queries), found;
         queries.first < queries.end && !is_called_off(gpu);) {
        size = min_u64(size, span_size(queries));
        struct query_launch launch = {{queries.first, queries.first + size},
                                      run_size,
                                      {},
                                      (struct launch_counts *)gpu->counts.start,
                                      (struct pair *)gpu->pairs.start,
                                      gpu->pairs.bytes / sizeof(struct pair),
                                      NULL,
                                      NULL,
                                      0};
        empty_query(gpu->plan, matches->later_to_beat, launch.empty);
        if (launch.empty[COST_LANE] < 0)
            return true;
        if (!launch_queries(gpu, launch, &found, error))
            return false;
        if (found <= launch.pair_room) {
            if (!check_pairs(gpu, found, matches, error))
                return false;
            queries.first += size;
            size *= 2;
        } else if (size > 1) {
            size = divide_up(size, 16);
        } else if (!reserve(&gpu->pairs, found * sizeof(struct pair), error)) {
            return false;
        }
    }
    return true;
}

static bool run(void *state, struct bytes orders, struct span pieces, struct word_list *findings,
                struct error *error) {
    struct join_gpu *gpu = (struct join_gpu *)state;
    struct matches matches = matches_begin(gpu->plan, orders.start);
    bool ok = run_queries(gpu, pieces, &matches, error);
    matches_end(&matches, findings);
    return ok && (!findings->out_of_memory || out_of_memory(error));
}

static void close_gpu(void *state) {
    struct join_gpu *gpu = (struct join_gpu *)state;
    gpu_free(gpu->block.start);
    gpu_free(gpu->memory.start);
    gpu_free(gpu->counts.start);
    gpu_free(gpu->pairs.start);
    gpu_free(gpu->unfinished.start);
    free(gpu);
}

static void *open_gpu(const struct workplace *workplace, struct error *error) {
    struct join_gpu *gpu = (struct join_gpu *)calloc(1, sizeof *gpu);
    if (!gpu) {
        out_of_memory(error);
        return NULL;
    }
    gpu->workplace = workplace;
    if (gpu_select(workplace->launch.device, &gpu->multiprocessors, error) &&
        reserve(&gpu->counts, sizeof(struct launch_counts), error) &&
        reserve(&gpu->pairs, FIRST_PAIR_ROOM * sizeof(struct pair), error))
        return gpu;
    close_gpu(gpu);
    return NULL;
}

extern "C" const struct piece_backend join_on_gpu = {open_gpu, load, run, close_gpu};
