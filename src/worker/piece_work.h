/* The proof's ranges in one lane. Unless it says otherwise, a call needs the lane's lock. */
#pragma once

#include "methods/piece_runner.h"
#include "worker/range_queue.h"

struct piece_work {
    struct workplace workplace;
    uint32_t lane_threads;
    struct range_queue queue;
    struct round round; /* of the ranges that it holds */
    atomic_bool called_off;
    atomic_bool is_moving; /* to other shared memory */
    uint32_t moves;
    /* By slot. */
    struct piece_report reports[RANGES_AHEAD];
    struct word_list findings[RANGES_AHEAD];
};

struct piece_thread {
    uint32_t index, moves; /* of the memory, when it last loaded a plan */
    struct piece_runner runner;
    struct word_list findings;
};

/** For one with its workplace's launch and memory set. Call piece_work_close either way. */
bool piece_work_open(struct piece_work *work, enum lane_kind lane, uint32_t threads);
void piece_work_close(struct piece_work *work);

/** It needs no lock, and may be called again. */
void piece_thread_close(struct piece_thread *thread);

/** The round's pieces are the range. Its bytes must last until the range has been collected. */
void piece_work_add(struct piece_work *work, const struct piece_order *order);

/** Loads a plan, runs a chunk or closes the back end, if one is due, and meanwhile lets go of the
 * lock. */
bool piece_work_step(struct piece_work *work, struct piece_thread *thread, pthread_mutex_t *lock);

/** For good. From now on every range is reported as not run. */
void piece_work_call_off(struct piece_work *work);

/** Calls off the ranges that it holds. Once no thread runs one, it gives the workplace that memory
 * and returns true. Until then it must be called again. */
bool piece_work_move(struct piece_work *work, void *shared, size_t shared_size);

/** If a range is over, moves its report and its findings to the caller. */
bool piece_work_collect(struct piece_work *work, struct piece_report *report,
                        struct word_list *findings);
