#include "worker/range_queue.h"

#include "core/arrays.h"

/* A chunk is long beside the cost of starting one, and short beside a prompt stop. */
static const double CHUNK_SECONDS[LANES_PER_RANK] = {[CPU_LANE] = 0.002, [GPU_LANE] = 0.025};

static const double MEMORY_OF_PACE = 0.8; /* the share of older chunks that a rate keeps */

bool range_queue_open(struct range_queue *queue, enum lane_kind lane, uint32_t threads) {
    *queue = (struct range_queue){lane, .cutoff = NO_ITERATION, .threads = threads};
    return NEW_ARRAY(queue->speeds, threads);
}

void range_queue_close(struct range_queue *queue) {
    free(queue->speeds);
}

int range_queue_add(struct range_queue *queue, struct lease lease) {
    int slot = 0;
    while (queue->ranges[slot].held)
        slot++;
    queue->ranges[slot] = (struct held_range){true, lease.number, lease.span, lease.span.first, 0};
    return slot;
}

static bool has_more(const struct range_queue *queue, const struct held_range *range) {
    return range->held && range->next < min_u64(range->span.end, queue->cutoff);
}

int range_queue_next(const struct range_queue *queue, uint32_t thread) {
    const struct held_range *ranges = queue->ranges;
    int lowest = NO_SLOT;
    for (int slot = 0; slot < RANGES_AHEAD; slot++)
        if (has_more(queue, &ranges[slot]) &&
            (lowest == NO_SLOT || ranges[slot].next < ranges[lowest].next))
            lowest = slot;
    return thread < max_u32(queue->threads, 1) ? lowest : NO_SLOT;
}

struct span range_queue_take_chunk(struct range_queue *queue, int slot, uint32_t thread) {
    struct held_range *range = &queue->ranges[slot];
    const struct thread_speed *speed = &queue->speeds[thread];
    double timely = speed->count / speed->seconds * CHUNK_SECONDS[queue->lane];
    uint64_t fair = divide_up(span_size(range->span), max_u32(queue->threads, 1));
    uint64_t size = divide_up((uint64_t)fmin(timely + 1, (double)fair), speed->width);
    uint64_t left = min_u64(range->span.end, queue->cutoff) - range->next;
    struct span chunk = {range->next, range->next + min_u64(size * speed->width, left)};
    range->next = chunk.end;
    range->running++;
    return chunk;
}

void range_queue_end_chunk(struct range_queue *queue, int slot, uint32_t thread, struct span chunk,
                           double seconds) {
    struct thread_speed *speed = &queue->speeds[thread];
    speed->count = speed->count * MEMORY_OF_PACE + (double)span_size(chunk);
    speed->seconds = speed->seconds * MEMORY_OF_PACE + fmax(seconds, 1e-9);
    double latency = seconds / (double)divide_up(span_size(chunk), speed->width);
    speed->latencies[1] = queue->lane == GPU_LANE ? speed->latencies[0] : latency;
    speed->latencies[0] = latency;
    queue->ranges[slot].running--;
}

void range_queue_trim(struct range_queue *queue, uint64_t end) {
    for (struct held_range *range = queue->ranges; range < queue->ranges + RANGES_AHEAD; range++)
        range->span.end = min_u64(range->span.end, max_u64(end, range->next));
}

void range_queue_fail(struct range_queue *queue, const struct error *error) {
    if (!has_failed(queue))
        queue->error = *error;
    queue->cutoff = 0;
}

int range_queue_find_over(const struct range_queue *queue) {
    for (int slot = 0; slot < RANGES_AHEAD; slot++) {
        const struct held_range *range = &queue->ranges[slot];
        if (range->held && !range->running && !has_more(queue, range))
            return slot;
    }
    return NO_SLOT;
}

/* After a failure there is no telling which chunks ran. */
struct lease range_queue_release(struct range_queue *queue, int slot) {
    struct held_range *range = &queue->ranges[slot];
    range->held = false;
    return (struct lease){range->lease_number,
                          {range->span.first, has_failed(queue) ? range->span.first : range->next}};
}

struct lane_pace range_queue_pace(const struct range_queue *queue) {
    struct lane_pace pace = {0};
    for (uint32_t i = 0; i < queue->threads && !has_failed(queue); i++) {
        const struct thread_speed *speed = &queue->speeds[i];
        pace.rate += speed->count / speed->seconds;
        pace.width += speed->width;
        pace.latency = fmax(pace.latency, fmin(speed->latencies[0], speed->latencies[1]));
    }
    return pace;
}
