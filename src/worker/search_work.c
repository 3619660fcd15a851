#include "worker/search_work.h"

/* A first guess, until a chunk has been timed: one GPU thread beside one core. */
static const double GPU_THREAD_SLOWDOWN = 100;

static size_t report_size(size_t outcome_words) {
    return offsetof(struct range_report, outcome) + outcome_size(outcome_words);
}

bool search_work_open(struct search_work *work, enum lane_kind lane, uint32_t threads) {
    bool ok = range_queue_open(&work->queue, lane, work->backend ? threads : 0);
    for (int slot = 0; ok && slot < RANGES_AHEAD; slot++)
        ok = (work->reports[slot] = calloc(1, report_size(work->job->outcome_words))) != NULL;
    return ok;
}

void search_work_close(struct search_work *work) {
    for (int slot = 0; slot < RANGES_AHEAD; slot++)
        free(work->reports[slot]);
    range_queue_close(&work->queue);
}

bool search_thread_open(struct search_thread *thread, struct search_work *work,
                        struct launch launch, struct error *error) {
    if (!work->backend)
        return true;
    if (!(thread->outcome = malloc(outcome_size(work->job->outcome_words))))
        return out_of_memory(error);
    uint64_t width = 1;
    thread->state = work->backend->open(work->job, launch, &width, error);
    double slowdown = work->queue.lane == GPU_LANE ? GPU_THREAD_SLOWDOWN : (double)width;
    work->queue.speeds[thread->index] = (struct thread_speed){
        width, (double)width, .seconds = work->job->iteration_seconds * slowdown};
    return thread->state != NULL;
}

void search_thread_close(struct search_thread *thread, const struct search_work *work) {
    if (thread->state)
        work->backend->close(thread->state);
    free(thread->outcome);
}

void search_work_add(struct search_work *work, struct lease lease, const struct epoch *epoch) {
    int slot = range_queue_add(&work->queue, lease);
    work->epochs[slot] = epoch;
    outcome_clear(work->method, epoch, &work->reports[slot]->outcome);
}

bool search_work_step(struct search_work *work, struct search_thread *thread,
                      pthread_mutex_t *lock) {
    struct range_queue *queue = &work->queue;
    int slot = range_queue_next(queue, thread->index);
    if (slot == NO_SLOT)
        return false;
    struct task chunk = {range_queue_take_chunk(queue, slot, thread->index), work->epochs[slot]};
    struct outcome *outcome = thread->outcome;
    struct error error;
    pthread_mutex_unlock(lock);
    outcome_clear(work->method, chunk.epoch, outcome);
    double start = clock_seconds();
    bool ok = work->backend->run(thread->state, &chunk, outcome, &error);
    thread->chunk_seconds = clock_seconds() - start;
    pthread_mutex_lock(lock);
    range_queue_end_chunk(queue, slot, thread->index, chunk.span, thread->chunk_seconds);
    if (ok)
        outcome_merge(work->method, chunk.epoch, &work->reports[slot]->outcome, outcome);
    else
        range_queue_fail(queue, &error);
    if (ok && outcome->best.score >= work->job->target)
        range_queue_trim(queue, outcome->best.iteration);
    return true;
}

struct bytes search_work_collect(struct search_work *work) {
    int slot = range_queue_find_over(&work->queue);
    if (slot == NO_SLOT)
        return (struct bytes){0};
    struct range_report *report = work->reports[slot];
    const struct epoch *epoch = work->epochs[slot];
    report->lane = work->queue.lane;
    report->finished = range_queue_release(&work->queue, slot);
    report->pace = range_queue_pace(&work->queue);
    return (struct bytes){report, report_size(epoch ? epoch->outcome_words : 0)};
}
