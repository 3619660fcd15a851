/* The ranges of one kind of work that a lane holds. Threads take chunks of a few milliseconds in
 * rising order, so a stop is prompt and what has finished of a range is always its start. The
 * lane's lock guards it. */
#pragma once

#include "worker/protocol.h"

enum { NO_SLOT = -1 };

struct held_range {
    bool held;
    uint64_t lease_number;
    struct span span;
    uint64_t next;    /* the first that no thread has taken */
    uint32_t running; /* threads */
};

struct thread_speed {
    uint64_t width;
    double count, seconds; /* of recent chunks */
    double latencies[2];   /* of the last; on a card of two, as one may have loaded its code */
};

struct range_queue {
    enum lane_kind lane;
    struct held_range ranges[RANGES_AHEAD];
    uint64_t cutoff;
    uint32_t threads; /* that work on it; with none, the first finishes what is held */
    struct thread_speed *speeds;
    struct error error; /* the first; nothing starts after it */
};

bool range_queue_open(struct range_queue *queue, enum lane_kind lane, uint32_t threads);
void range_queue_close(struct range_queue *queue);

/** Returns the range's slot. One must be free. */
int range_queue_add(struct range_queue *queue, struct lease lease);

/** The slot of the range that the thread should work on, or NO_SLOT. */
int range_queue_next(const struct range_queue *queue, uint32_t thread);

struct span range_queue_take_chunk(struct range_queue *queue, int slot, uint32_t thread);
void range_queue_end_chunk(struct range_queue *queue, int slot, uint32_t thread, struct span chunk,
                           double seconds);

/** Of the ranges that it holds now, starts nothing from `end` on. */
void range_queue_trim(struct range_queue *queue, uint64_t end);

void range_queue_fail(struct range_queue *queue, const struct error *error);

static inline bool has_failed(const struct range_queue *queue) {
    return queue->error.kind != ERROR_NONE;
}

/** The slot of a range that is over, or NO_SLOT. */
int range_queue_find_over(const struct range_queue *queue);

/** Frees that slot, and returns the part of its range that has run. */
struct lease range_queue_release(struct range_queue *queue, int slot);

struct lane_pace range_queue_pace(const struct range_queue *queue);
