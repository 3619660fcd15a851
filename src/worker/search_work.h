/* The search's ranges in one lane. Unless it says otherwise, a call needs the lane's lock. */
#pragma once

#include "methods/method.h"
#include "worker/range_queue.h"

struct search_work {
    const struct method *method;
    const struct job *job;
    const struct backend *backend; /* NULL if the lane takes no part in the search */
    struct range_queue queue;
    /* By slot. */
    const struct epoch *epochs[RANGES_AHEAD];
    struct range_report *reports[RANGES_AHEAD]; /* whose outcomes grow */
};

struct search_thread {
    uint32_t index;
    void *state;
    struct outcome *outcome;
    double chunk_seconds; /* of its last */
};

/** For one with its first three members set. Call search_work_close either way. */
bool search_work_open(struct search_work *work, enum lane_kind lane, uint32_t threads);
void search_work_close(struct search_work *work);

/** These two need no lock. Call the second either way. */
bool search_thread_open(struct search_thread *thread, struct search_work *work,
                        struct launch launch, struct error *error);
void search_thread_close(struct search_thread *thread, const struct search_work *work);

void search_work_add(struct search_work *work, struct lease lease, const struct epoch *epoch);

/** Runs a chunk, if there is one, and meanwhile lets go of the lock. */
bool search_work_step(struct search_work *work, struct search_thread *thread,
                      pthread_mutex_t *lock);

/** The report of a range that is over, which lasts until the next is added, or no bytes. */
struct bytes search_work_collect(struct search_work *work);
