/* A proof's lists on a GPU. Each thread merges a short part twice: once to count its survivors, and
 * after a prefix sum once more to write them in place. */
#include "backends/cuda/checked.h"
#include "methods/dp/device_list.h"

#include <cub/device/device_scan.cuh>
#include <stdlib.h>

enum { PART = 8, BLOCK_SIZE = 256 };

struct list_summary {
    struct cut end;
    struct marked marked;
    /* Of a join: the best value, the first state that has a part in it, and that pair. */
    long long best;
    unsigned long long place;
    struct state pair[2];
};

struct device_context {
    struct buffer spare;
    struct list_summary *summary;
    /* For each part: where it starts in the list, and where its survivors go. Then CUB's scratch.
     */
    char *tables;
    size_t table_bytes;
};

static __global__ void find_end(const struct state *states, size_t count,
                                struct extension extension, struct list_summary *summary) {
    summary->end = merge_end(states, count, &extension);
}

static __device__ struct cut part_start(const uint32_t *starts, size_t part, struct cut end) {
    size_t before = min_u64(part * PART, end.kept + end.moved);
    return cut{starts[part], before - starts[part]};
}

static __global__ void cut_parts(const struct state *states, struct state item, size_t parts,
                                 const struct list_summary *summary, uint32_t *starts) {
    size_t part = (size_t)blockIdx.x * BLOCK_SIZE + threadIdx.x;
    struct cut end = summary->end;
    if (part <= parts)
        starts[part] =
            (uint32_t)cut_merge(states, item, end, min_u64(part * PART, end.kept + end.moved)).kept;
}

/* With no `out` it writes the counts to `places`; with one it reads their sums from there. */
static __global__ void merge_parts(const struct state *states, struct extension extension,
                                   size_t parts, const struct list_summary *summary,
                                   const uint32_t *starts, uint32_t *places, struct state *out) {
    size_t part = (size_t)blockIdx.x * BLOCK_SIZE + threadIdx.x;
    if (part >= parts)
        return;
    struct cut from = part_start(starts, part, summary->end),
               to = part_start(starts, part + 1, summary->end);
    if (out)
        merge_part(states, extension, from, to, out + places[part],
                   places[part + 1] - places[part]);
    else
        places[part] = (uint32_t)merge_part(states, extension, from, to, NULL, PART);
}

static __global__ void find_mark(const struct state *states, size_t count, int64_t mark,
                                 struct list_summary *summary) {
    summary->marked.count = count_within(states, count, mark);
    summary->marked.last = summary->marked.count ? states[summary->marked.count - 1] : state{0, -1};
}

/* The value of the state with its best partner, or -1. */
static __device__ long long pair_up(struct state_run first, size_t place, struct state_run second,
                                    int64_t capacity, struct state *partner) {
    if (place >= first.count)
        return -1;
    struct state own = first.states[place];
    size_t fitting = count_within(second.states, second.count, capacity - own.weight);
    if (fitting == 0)
        return -1;
    *partner = second.states[fitting - 1];
    return own.value + partner->value;
}

/* A first launch finds the best value, and a second the first state that reaches it. */
static __global__ void weigh_pairs(struct state_run first, struct state_run second,
                                   int64_t capacity, bool locating, struct list_summary *summary) {
    size_t place = (size_t)blockIdx.x * BLOCK_SIZE + threadIdx.x;
    struct state partner;
    long long value = pair_up(first, place, second, capacity, &partner);
    /* A stale read only costs a needless atomic. */
    if (!locating && value > __ldcg(&summary->best))
        atomicMax(&summary->best, value);
    if (locating && value >= 0 && value == summary->best && place < __ldcg(&summary->place))
        atomicMin(&summary->place, (unsigned long long)place);
}

static __global__ void fetch_pair(struct state_run first, struct state_run second, int64_t capacity,
                                  struct list_summary *summary) {
    summary->pair[0] = summary->pair[1] = state{0, -1};
    if (pair_up(first, summary->place, second, capacity, &summary->pair[1]) >= 0)
        summary->pair[0] = first.states[summary->place];
}

/* A proof falls back to the host whatever the cause, so only the fact of a failure matters. */
static bool worked(cudaError_t status) {
    return (cudaGetLastError() == cudaSuccess) & (status == cudaSuccess);
}

template <class T> static bool make_room(T **block, size_t *room, size_t wanted) {
    if (wanted <= *room)
        return true;
    gpu_free(*block);
    *block = NULL;
    *room = wanted + wanted / 2;
    if (!worked(cudaMalloc(block, *room * sizeof(T))) &&
        !worked(cudaMalloc(block, (*room = wanted) * sizeof(T))))
        *room = 0;
    return *room > 0;
}

static bool upload(struct buffer *to, size_t first, const struct state *states, size_t count) {
    return make_room(&to->states, &to->room, first + count) &&
           worked(cudaMemcpy(to->states + first, states, count * sizeof *states,
                             cudaMemcpyHostToDevice));
}

static bool download(struct state *to, const struct state *states, size_t count) {
    return worked(cudaMemcpy(to, states, count * sizeof *states, cudaMemcpyDeviceToHost));
}

static bool extend(struct device_context *dp, struct buffer *list, size_t first, size_t *count,
                   const struct extension *extension, int64_t mark, struct marked *marked) {
    const struct state *states = list->states + first;
    size_t parts = divide_up(2 * *count, PART),
           table = divide_up(parts + 1, 64) * 64 * sizeof(uint32_t);
    size_t scan_bytes = 0;
    if (*count > INT32_MAX ||
        !worked(
            cub::DeviceScan::ExclusiveSum(NULL, scan_bytes, (uint32_t *)NULL, (int)parts + 1)) ||
        !make_room(&dp->tables, &dp->table_bytes, 2 * table + scan_bytes))
        return false;
    uint32_t *starts = (uint32_t *)dp->tables, *places = (uint32_t *)(dp->tables + table), total;
    uint32_t blocks = (uint32_t)divide_up(parts + 1, BLOCK_SIZE);
    find_end<<<1, 1>>>(states, *count, *extension, dp->summary);
    cut_parts<<<blocks, BLOCK_SIZE>>>(states, extension->item, parts, dp->summary, starts);
    merge_parts<<<blocks, BLOCK_SIZE>>>(states, *extension, parts, dp->summary, starts, places,
                                        NULL);
    if (!worked(cudaMemsetAsync(places + parts, 0, sizeof *places)) ||
        !worked(cub::DeviceScan::ExclusiveSum(dp->tables + 2 * table, scan_bytes, places,
                                              (int)parts + 1)) ||
        !worked(cudaMemcpy(&total, places + parts, sizeof total, cudaMemcpyDeviceToHost)) ||
        !make_room(&dp->spare.states, &dp->spare.room, (size_t)total + 1))
        return false;
    struct buffer out = dp->spare;
    merge_parts<<<blocks, BLOCK_SIZE>>>(states, *extension, parts, dp->summary, starts, places,
                                        out.states);
    find_mark<<<1, 1>>>(out.states, total, mark, dp->summary);
    if (!worked(cudaMemcpy(marked, &dp->summary->marked, sizeof *marked, cudaMemcpyDeviceToHost)))
        return false;
    dp->spare = *list;
    *list = out;
    *count = total;
    return true;
}

static bool join(struct device_context *dp, struct state_run first, struct state_run second,
                 int64_t capacity, struct state best[2]) {
    uint32_t blocks = (uint32_t)divide_up(first.count, BLOCK_SIZE);
    struct list_summary found;
    /* All ones: a best of -1, and a place past any list. */
    if (!worked(cudaMemsetAsync(dp->summary, 0xff, sizeof found)))
        return false;
    weigh_pairs<<<blocks, BLOCK_SIZE>>>(first, second, capacity, false, dp->summary);
    weigh_pairs<<<blocks, BLOCK_SIZE>>>(first, second, capacity, true, dp->summary);
    fetch_pair<<<1, 1>>>(first, second, capacity, dp->summary);
    if (!worked(cudaMemcpy(&found, dp->summary, sizeof found, cudaMemcpyDeviceToHost)))
        return false;
    best[0] = found.pair[0];
    best[1] = found.pair[1];
    return true;
}

static void release(struct buffer *buffer) {
    gpu_free(buffer->states);
    *buffer = {};
}

static void close_lists(struct device_context *dp) {
    release(&dp->spare);
    gpu_free(dp->summary);
    gpu_free(dp->tables);
    free(dp);
}

static struct device_context *open_lists(int device) {
    struct device_context *dp = (struct device_context *)calloc(1, sizeof *dp);
    struct error ignored;
    uint32_t multiprocessors;
    if (dp && gpu_select(device, &multiprocessors, &ignored) &&
        worked(cudaMalloc(&dp->summary, sizeof *dp->summary)))
        return dp;
    free(dp);
    return NULL;
}

extern "C" const struct device_lists lists_on_gpu = {open_lists, upload,  download,   extend,
                                                     join,       release, close_lists};
