#include "worker/piece_work.h"

#include "methods/pieces.h"

static bool must_give_up(void *context) {
    const struct piece_work *work = context;
    return work->called_off || work->is_moving;
}

bool piece_work_open(struct piece_work *work, enum lane_kind lane, uint32_t threads) {
    work->workplace.must_stop = must_give_up;
    work->workplace.context = work;
    work->lane_threads = threads;
    return range_queue_open(&work->queue, lane, threads);
}

void piece_work_close(struct piece_work *work) {
    for (int slot = 0; slot < RANGES_AHEAD; slot++)
        word_list_free(&work->findings[slot]);
    range_queue_close(&work->queue);
}

void piece_thread_close(struct piece_thread *thread) {
    piece_runner_close(&thread->runner);
    word_list_free(&thread->findings);
}

void piece_work_add(struct piece_work *work, const struct piece_order *order) {
    const struct round *round = &order->round;
    struct range_queue *queue = &work->queue;
    if (round->plan_number != work->round.plan_number)
        for (uint32_t thread = 0; thread < work->lane_threads; thread++)
            queue->speeds[thread] =
                (struct thread_speed){1, 1, .seconds = guessed_seconds(round, queue->lane)};
    work->round = *round;
    queue->threads = order->threads;
    work->reports[range_queue_add(queue, (struct lease){order->lease_number, round->pieces})] =
        (struct piece_report){0};
}

void piece_work_call_off(struct piece_work *work) {
    atomic_store(&work->called_off, true);
    work->queue.cutoff = 0;
}

/* A back end may have given up halfway, so nothing of those ranges counts. */
bool piece_work_move(struct piece_work *work, void *shared, size_t shared_size) {
    work->is_moving = true;
    for (int slot = 0; slot < RANGES_AHEAD; slot++)
        if (work->queue.ranges[slot].running > 0)
            return false;
    for (int slot = 0; slot < RANGES_AHEAD; slot++) {
        struct held_range *range = &work->queue.ranges[slot];
        range->next = range->span.end = range->span.first;
        word_list_free(&work->findings[slot]);
    }
    work->workplace.shared = shared;
    work->workplace.shared_size = shared_size;
    work->moves++;
    work->is_moving = false;
    return true;
}

/* Other threads may be waiting in `load` for the one that failed. */
static void fail(struct piece_work *work, const struct error *error) {
    range_queue_fail(&work->queue, error);
    piece_work_call_off(work);
}

static void load_plan(struct piece_work *work, struct piece_thread *thread,
                      const struct piece_backend *backend, int slot, pthread_mutex_t *lock) {
    struct round round = work->round;
    struct error error;
    work->queue.ranges[slot].running++;
    pthread_mutex_unlock(lock);
    double start = clock_seconds();
    bool ok = piece_runner_load(&thread->runner, backend, &work->workplace, &round, &error);
    pthread_mutex_lock(lock);
    work->queue.ranges[slot].running--;
    work->reports[slot].loading_seconds += clock_seconds() - start;
    work->queue.speeds[thread->index].width = max_u64(thread->runner.width, 1);
    if (!ok)
        fail(work, &error);
}

static void run_chunk(struct piece_work *work, struct piece_thread *thread, int slot,
                      pthread_mutex_t *lock) {
    struct span chunk = range_queue_take_chunk(&work->queue, slot, thread->index);
    struct bytes orders = work->round.orders;
    struct word_list *found = &thread->findings, *kept = &work->findings[slot];
    struct error error;
    pthread_mutex_unlock(lock);
    found->count = 0;
    double start = clock_seconds();
    bool ok = thread->runner.backend->run(thread->runner.state, orders, chunk, found, &error);
    double seconds = clock_seconds() - start;
    pthread_mutex_lock(lock);
    range_queue_end_chunk(&work->queue, slot, thread->index, chunk, seconds);
    work->reports[slot].seconds += seconds;
    add_words(kept, found->words, found->count);
    if (!ok || ((found->out_of_memory || kept->out_of_memory) && !out_of_memory(&error)))
        fail(work, &error);
}

bool piece_work_step(struct piece_work *work, struct piece_thread *thread, pthread_mutex_t *lock) {
    if ((work->called_off || thread->moves != work->moves) && thread->runner.state) {
        pthread_mutex_unlock(lock);
        piece_thread_close(thread);
        pthread_mutex_lock(lock);
        return true;
    }
    int slot = range_queue_next(&work->queue, thread->index);
    if (slot == NO_SLOT || work->is_moving)
        return false;
    thread->moves = work->moves;
    const struct piece_code *code = piece_code(work->round.kind);
    const struct piece_backend *backend = work->queue.lane == GPU_LANE ? code->gpu : code->cpu;
    if (has_loaded(&thread->runner, backend, &work->round))
        run_chunk(work, thread, slot, lock);
    else
        load_plan(work, thread, backend, slot, lock);
    return true;
}

bool piece_work_collect(struct piece_work *work, struct piece_report *report,
                        struct word_list *findings) {
    struct range_queue *queue = &work->queue;
    int slot = range_queue_find_over(queue);
    if (slot == NO_SLOT)
        return false;
    *report = work->reports[slot];
    report->lane = queue->lane;
    report->finished = range_queue_release(queue, slot);
    report->pace = range_queue_pace(queue);
    if (work->called_off) { /* a back end may have given up halfway */
        report->finished.span.end = report->finished.span.first;
        word_list_free(&work->findings[slot]);
    }
    *findings = work->findings[slot];
    work->findings[slot] = (struct word_list){0};
    return true;
}
