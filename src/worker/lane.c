#include "worker/lane.h"

#include "worker/piece_work.h"
#include "worker/search_work.h"

#include <sys/resource.h>

static const double LONGEST_WAIT_FOR_PIECES = 0.01, MOVING_PAUSE = 0.0005, STOPPING_PAUSE = 0.1;

static const double LONGEST_CHUNK = 20;

struct lane {
    struct lane_setup setup;
    size_t card_memory;
    pthread_t leader; /* of the lane's team */
    atomic_bool has_ended;
    pthread_mutex_t lock; /* over all that follows */
    pthread_cond_t work_arrived;
    struct search_work search;
    struct piece_work pieces;
    uint32_t opened; /* threads */
    bool stopping;
};

/* The next round often follows at once. So a thread waits for it, for as long as a chunk of the
 * search would keep it away. */
static void work(struct lane *lane, struct search_thread *searcher, struct piece_thread *prover) {
    for (double waits_until = 0; !lane->stopping;) {
        if (piece_work_step(&lane->pieces, prover, &lane->lock)) {
            waits_until = clock_seconds() + fmin(searcher->chunk_seconds, LONGEST_WAIT_FOR_PIECES);
        } else if (clock_seconds() < waits_until) {
            struct timespec until = to_timespec(waits_until);
            pthread_cond_timedwait(&lane->work_arrived, &lane->lock, &until);
        } else if (!search_work_step(&lane->search, searcher, &lane->lock)) {
            pthread_cond_wait(&lane->work_arrived, &lane->lock);
        }
        if (range_queue_find_over(&lane->pieces.queue) != NO_SLOT ||
            range_queue_find_over(&lane->search.queue) != NO_SLOT)
            doorbell_ring(lane->setup.bell);
    }
}

static void wake_and_unlock(struct lane *lane) {
    pthread_mutex_unlock(&lane->lock);
    pthread_cond_broadcast(&lane->work_arrived);
}

void lane_fail(struct lane *lane, const struct error *error) {
    pthread_mutex_lock(&lane->lock);
    range_queue_fail(&lane->search.queue, error);
    piece_work_call_off(&lane->pieces);
    wake_and_unlock(lane);
    doorbell_ring(lane->setup.bell);
}

/* Each member of the team takes one piece, which lasts as long as the lane. */
static void serve(void *context, size_t piece, size_t end, uint32_t member) {
    (void)piece, (void)end;
    struct lane *lane = context;
    const struct lane_setup *setup = &lane->setup;
    struct search_thread searcher = {.index = member};
    struct piece_thread prover = {.index = member};
    struct error error;
    if (search_thread_open(&searcher, &lane->search, setup->launch, &error) &&
        (setup->kind == CPU_LANE ||
         gpu_free_memory(setup->launch.device, &lane->card_memory, &error))) {
        pthread_mutex_lock(&lane->lock);
        if (++lane->opened == setup->threads)
            doorbell_ring(setup->bell);
        work(lane, &searcher, &prover);
        pthread_mutex_unlock(&lane->lock);
    } else {
        lane_fail(lane, &error);
    }
    piece_thread_close(&prover);
    search_thread_close(&searcher, &lane->search);
}

static void *lead_team(void *argument) {
    struct lane *lane = argument;
    const struct lane_setup *setup = &lane->setup;
    /* On Linux this is the calling thread's alone, and the threads that it starts inherit it. */
    if (setup->niceness > 0)
        setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + setup->niceness);
    struct error error;
    struct team *team = team_open(setup->threads, setup->cores, &error);
    if (team) {
        core_share_pin(setup->cores, 0, setup->threads);
        team_for(team, setup->threads, 1, serve, lane);
    } else {
        lane_fail(lane, &error);
    }
    team_close(team);
    lane->has_ended = true;
    doorbell_ring(setup->bell);
    return NULL;
}

static void free_lane(struct lane *lane) {
    search_work_close(&lane->search);
    piece_work_close(&lane->pieces);
    pthread_cond_destroy(&lane->work_arrived);
    pthread_mutex_destroy(&lane->lock);
    free(lane);
}

struct lane *lane_start(const struct lane_setup *setup, struct error *error) {
    struct lane *lane = malloc(sizeof *lane);
    if (!lane) {
        out_of_memory(error);
        return NULL;
    }
    const struct method *method = setup->method;
    const struct backend *backend = setup->kind == GPU_LANE ? method->gpu : method->cpu;
    *lane =
        (struct lane){.setup = *setup,
                      .search = {method, setup->job, .backend = setup->searches ? backend : NULL},
                      .pieces.workplace = {setup->launch, setup->memory->start,
                                           .shared_size = setup->memory->size}};
    pthread_mutex_init(&lane->lock, NULL);
    open_timed_condition(&lane->work_arrived);
    bool ok = (search_work_open(&lane->search, setup->kind, setup->threads) &&
               piece_work_open(&lane->pieces, setup->kind, setup->threads)) ||
              out_of_memory(error);
    if (ok && (start_thread(&lane->leader, lead_team, lane) ||
               FAIL(error, ERROR_RUN, "the system allows no more threads")))
        return lane;
    free_lane(lane);
    return NULL;
}

enum lane_state lane_state(struct lane *lane, struct error *error) {
    pthread_mutex_lock(&lane->lock);
    enum lane_state state = lane->opened == lane->setup.threads ? LANE_READY : LANE_OPENING;
    if (has_failed(&lane->search.queue)) {
        *error = lane->search.queue.error;
        state = LANE_FAILED;
    }
    pthread_mutex_unlock(&lane->lock);
    return state;
}

size_t lane_card_memory(const struct lane *lane) {
    return lane->card_memory;
}

/* A chunk of ours that takes very long has hung, and its rank had better fall silent. */
static void await_chunks(struct lane *lane, double since, double pause) {
    doorbell_wait(lane->setup.bell, pause);
    if (lane->setup.job->own_problem || clock_seconds() < since + LONGEST_CHUNK)
        comm_listen(lane->setup.comm);
}

void lane_stop(struct lane *lane) {
    pthread_mutex_lock(&lane->lock);
    lane->stopping = true;
    piece_work_call_off(&lane->pieces);
    wake_and_unlock(lane);
    for (double start = clock_seconds(); !lane->has_ended;)
        await_chunks(lane, start, STOPPING_PAUSE);
    pthread_join(lane->leader, NULL);
    free_lane(lane);
}

struct lane_pace lane_pace(struct lane *lane) {
    pthread_mutex_lock(&lane->lock);
    struct lane_pace pace = range_queue_pace(&lane->search.queue);
    pthread_mutex_unlock(&lane->lock);
    return pace;
}

void lane_add(struct lane *lane, struct lease lease, const struct epoch *epoch) {
    pthread_mutex_lock(&lane->lock);
    search_work_add(&lane->search, lease, epoch);
    wake_and_unlock(lane);
}

void lane_cut(struct lane *lane, uint64_t cutoff) {
    pthread_mutex_lock(&lane->lock);
    lane->search.queue.cutoff = has_failed(&lane->search.queue) ? 0 : cutoff;
    wake_and_unlock(lane);
}

void lane_set_searchers(struct lane *lane, uint32_t threads) {
    pthread_mutex_lock(&lane->lock);
    lane->search.queue.threads = threads;
    wake_and_unlock(lane);
}

struct bytes lane_collect(struct lane *lane) {
    pthread_mutex_lock(&lane->lock);
    struct bytes report = search_work_collect(&lane->search);
    pthread_mutex_unlock(&lane->lock);
    return report;
}

void lane_add_pieces(struct lane *lane, const struct piece_order *order) {
    pthread_mutex_lock(&lane->lock);
    piece_work_add(&lane->pieces, order);
    wake_and_unlock(lane);
}

void lane_call_off(struct lane *lane) {
    pthread_mutex_lock(&lane->lock);
    piece_work_call_off(&lane->pieces);
    wake_and_unlock(lane);
}

void lane_move(struct lane *lane, const struct node_memory *memory) {
    double start = clock_seconds();
    for (bool has_moved = false; !has_moved;) {
        pthread_mutex_lock(&lane->lock);
        has_moved = piece_work_move(&lane->pieces, memory->start, memory->size);
        wake_and_unlock(lane);
        if (!has_moved)
            await_chunks(lane, start, MOVING_PAUSE);
    }
}

bool lane_collect_pieces(struct lane *lane, struct piece_report *report, struct word_list *findings,
                         struct error *error) {
    pthread_mutex_lock(&lane->lock);
    bool any = piece_work_collect(&lane->pieces, report, findings);
    if (any)
        *error = lane->pieces.queue.error;
    pthread_mutex_unlock(&lane->lock);
    return any;
}
