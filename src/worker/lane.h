/* A pool of threads that runs ranges on one back end. Threads take chunks of a few milliseconds in
 * rising order, so a stop is prompt and what has finished of a range is always its start. */
#pragma once

#include "methods/method.h"
#include "worker/protocol.h"

struct lane_setup {
    enum lane_kind kind;
    const struct method *method;
    const struct job *job;
    struct launch launch;
    uint32_t threads;
    int niceness; /* added to that of its threads, so that they yield to a proof on the same cores
                   */
    const struct core_share *cores;
    struct doorbell *bell; /* rung when the state changes or a report is ready */
};

enum lane_state { LANE_OPENING, LANE_READY, LANE_FAILED };

struct lane;

/** Returns at once; the threads open the back end. */
struct lane *lane_start(const struct lane_setup *setup, struct error *error);

/** Fills `error` if the lane has failed. It then starts no more iterations. */
enum lane_state lane_state(struct lane *lane, struct error *error);

struct lane_pace lane_pace(struct lane *lane);

/** The lane holds up to RANGES_AHEAD ranges, until they are collected. */
void lane_add(struct lane *lane, const struct task *task);

/** Starts no iteration from `cutoff` on. */
void lane_cut(struct lane *lane, uint64_t cutoff);

/** Gives one thread's core to other work. A lane of one thread finishes what it holds. */
void lane_spare_a_core(struct lane *lane);

/** The report of a range that is over, which lasts until the next lane_add, or NULL. */
const struct range_report *lane_collect(struct lane *lane, size_t *size);

/** Waits for the chunks in progress, and frees the lane. NULL is allowed. */
void lane_stop(struct lane *lane);
