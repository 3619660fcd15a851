#include "worker/lane.h"

#include "core/clock.h"

#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>

/* A chunk is long beside the cost of starting one, and short beside a prompt stop. */
static const double CHUNK_SECONDS[LANES_PER_RANK] = {[CPU_LANE] = 0.002, [GPU_LANE] = 0.025};

/* A first guess, until a chunk has been timed: one GPU thread beside one core. */
static const double GPU_THREAD_SLOWDOWN = 100;

static const double MEMORY_OF_PACE = 0.8; /* the share of older chunks that a rate keeps */

struct held_range {
    bool held;
    struct task task;
    uint64_t next; /* the first iteration that no thread has taken */
    uint32_t running;
    struct range_report *report; /* whose outcome grows */
};

struct runner {
    uint32_t index;
    uint64_t width;
    double iterations, seconds; /* of recent chunks */
};

struct lane {
    struct lane_setup setup;
    const struct backend *backend;
    pthread_t leader;     /* of the lane's team */
    pthread_mutex_t lock; /* over all that follows */
    pthread_cond_t work_arrived;
    struct held_range ranges[RANGES_AHEAD];
    uint64_t cutoff;
    uint32_t opened, wanted; /* threads */
    bool stopping;
    struct error error;
    struct runner runners[];
};

static bool has_more(const struct lane *lane, const struct held_range *range) {
    return range->held && range->next < min_u64(range->task.span.end, lane->cutoff);
}

static bool is_over(const struct lane *lane, const struct held_range *range) {
    return range->held && !range->running && !has_more(lane, range);
}

static struct held_range *range_for(struct lane *lane, const struct runner *runner) {
    struct held_range *lowest = NULL;
    for (struct held_range *range = lane->ranges; range < lane->ranges + RANGES_AHEAD; range++)
        if (has_more(lane, range) && (!lowest || range->next < lowest->next))
            lowest = range;
    return runner->index < max_u32(lane->wanted, 1) ? lowest : NULL;
}

static struct task take_chunk(const struct lane *lane, const struct runner *runner,
                              struct held_range *range) {
    double timely = runner->iterations / runner->seconds * CHUNK_SECONDS[lane->setup.kind];
    uint64_t fair = divide_up(span_size(range->task.span), max_u32(lane->wanted, 1));
    uint64_t size = divide_up((uint64_t)fmin(timely + 1, (double)fair), runner->width);
    uint64_t left = min_u64(range->task.span.end, lane->cutoff) - range->next;
    struct task chunk = range->task;
    chunk.span = (struct span){range->next, range->next + min_u64(size * runner->width, left)};
    range->next = chunk.span.end;
    range->running++;
    return chunk;
}

static void record_failure(struct lane *lane, const struct error *error) {
    if (lane->error.kind == ERROR_NONE)
        lane->error = *error;
    lane->cutoff = 0;
    doorbell_ring(lane->setup.bell);
}

/* Called, and returns, with the lock held. */
static void run_chunk(struct lane *lane, struct runner *runner, void *state,
                      struct held_range *range, struct outcome *outcome) {
    struct task chunk = take_chunk(lane, runner, range);
    pthread_mutex_unlock(&lane->lock);
    struct error error;
    outcome_clear(lane->setup.method, chunk.epoch, outcome);
    double start = clock_seconds();
    bool ok = lane->backend->run(state, &chunk, outcome, &error);
    double seconds = clock_seconds() - start;
    pthread_mutex_lock(&lane->lock);
    runner->iterations = runner->iterations * MEMORY_OF_PACE + (double)span_size(chunk.span);
    runner->seconds = runner->seconds * MEMORY_OF_PACE + fmax(seconds, 1e-9);
    range->running--;
    if (ok)
        outcome_merge(lane->setup.method, chunk.epoch, &range->report->outcome, outcome);
    else
        record_failure(lane, &error);
    if (ok && outcome->best.score >= lane->setup.job->target)
        lane->cutoff = min_u64(lane->cutoff, outcome->best.iteration);
    if (is_over(lane, range))
        doorbell_ring(lane->setup.bell);
}

/* Each member of the team takes one piece, which lasts as long as the lane. */
static void serve(void *context, size_t piece, size_t end, uint32_t member) {
    (void)piece, (void)end;
    struct lane *lane = context;
    struct runner *runner = &lane->runners[member];
    const struct lane_setup *setup = &lane->setup;
    struct error error;
    uint64_t width = 1;
    struct outcome *outcome = malloc(outcome_size(setup->job->outcome_words));
    void *state = outcome || out_of_memory(&error)
                      ? lane->backend->open(setup->job, setup->launch, &width, &error)
                      : NULL;
    pthread_mutex_lock(&lane->lock);
    runner->index = member;
    runner->width = width;
    runner->iterations = (double)width;
    runner->seconds = setup->job->iteration_seconds *
                      (setup->kind == GPU_LANE ? GPU_THREAD_SLOWDOWN : (double)width);
    if (!state)
        record_failure(lane, &error);
    else if (++lane->opened == setup->threads)
        doorbell_ring(setup->bell);
    while (state && !lane->stopping) {
        struct held_range *range = range_for(lane, runner);
        if (range)
            run_chunk(lane, runner, state, range, outcome);
        else
            pthread_cond_wait(&lane->work_arrived, &lane->lock);
    }
    pthread_mutex_unlock(&lane->lock);
    if (state)
        lane->backend->close(state);
    free(outcome);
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
        pthread_mutex_lock(&lane->lock);
        record_failure(lane, &error);
        pthread_mutex_unlock(&lane->lock);
    }
    team_close(team);
    return NULL;
}

static size_t report_size(size_t outcome_words) {
    return offsetof(struct range_report, outcome) + outcome_size(outcome_words);
}

static void free_lane(struct lane *lane) {
    for (size_t i = 0; i < RANGES_AHEAD; i++)
        free(lane->ranges[i].report);
    pthread_cond_destroy(&lane->work_arrived);
    pthread_mutex_destroy(&lane->lock);
    free(lane);
}

struct lane *lane_start(const struct lane_setup *setup, struct error *error) {
    struct lane *lane = calloc(1, sizeof *lane + setup->threads * sizeof *lane->runners);
    if (!lane) {
        out_of_memory(error);
        return NULL;
    }
    lane->setup = *setup;
    lane->backend = setup->kind == GPU_LANE ? setup->method->gpu : setup->method->cpu;
    lane->cutoff = NO_ITERATION;
    lane->wanted = setup->threads;
    pthread_mutex_init(&lane->lock, NULL);
    pthread_cond_init(&lane->work_arrived, NULL);
    bool ok = true;
    for (size_t i = 0; ok && i < RANGES_AHEAD; i++)
        ok = (lane->ranges[i].report = calloc(1, report_size(setup->job->outcome_words))) != NULL ||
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
    if (lane->error.kind != ERROR_NONE) {
        *error = lane->error;
        state = LANE_FAILED;
    }
    pthread_mutex_unlock(&lane->lock);
    return state;
}

static struct lane_pace current_pace(const struct lane *lane) {
    struct lane_pace pace = {0, 0};
    for (uint32_t i = 0; i < lane->wanted && lane->error.kind == ERROR_NONE; i++) {
        pace.rate += lane->runners[i].iterations / lane->runners[i].seconds;
        pace.width += lane->runners[i].width;
    }
    return pace;
}

struct lane_pace lane_pace(struct lane *lane) {
    pthread_mutex_lock(&lane->lock);
    struct lane_pace pace = current_pace(lane);
    pthread_mutex_unlock(&lane->lock);
    return pace;
}

void lane_add(struct lane *lane, const struct task *task) {
    pthread_mutex_lock(&lane->lock);
    struct held_range *range = lane->ranges;
    while (range->held)
        range++;
    range->held = true;
    range->task = *task;
    range->next = task->span.first;
    outcome_clear(lane->setup.method, task->epoch, &range->report->outcome);
    pthread_cond_broadcast(&lane->work_arrived);
    pthread_mutex_unlock(&lane->lock);
}

void lane_cut(struct lane *lane, uint64_t cutoff) {
    pthread_mutex_lock(&lane->lock);
    lane->cutoff = min_u64(lane->cutoff, cutoff);
    pthread_mutex_unlock(&lane->lock);
}

void lane_spare_a_core(struct lane *lane) {
    pthread_mutex_lock(&lane->lock);
    lane->wanted = lane->setup.threads - 1;
    pthread_mutex_unlock(&lane->lock);
}

const struct range_report *lane_collect(struct lane *lane, size_t *size) {
    pthread_mutex_lock(&lane->lock);
    struct held_range *range = lane->ranges, *end = range + RANGES_AHEAD;
    while (range < end && !is_over(lane, range))
        range++;
    struct range_report *report = range < end ? range->report : NULL;
    if (report) {
        range->held = false;
        report->lane = lane->setup.kind;
        /* After a failure there is no telling which chunks ran. */
        uint64_t first = range->task.span.first;
        report->finished =
            (struct span){first, lane->error.kind == ERROR_NONE ? range->next : first};
        report->pace = current_pace(lane);
        *size = report_size(range->task.epoch ? range->task.epoch->outcome_words : 0);
    }
    pthread_mutex_unlock(&lane->lock);
    return report;
}

void lane_stop(struct lane *lane) {
    if (!lane)
        return;
    pthread_mutex_lock(&lane->lock);
    lane->stopping = true;
    pthread_cond_broadcast(&lane->work_arrived);
    pthread_mutex_unlock(&lane->lock);
    pthread_join(lane->leader, NULL);
    free_lane(lane);
}
