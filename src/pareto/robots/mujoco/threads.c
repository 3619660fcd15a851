#include "pareto/robots/mujoco/threads.h"

#include "core/clock.h"
#include "pareto/robots/mujoco/episode.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct mujoco_place {
    _Alignas(64) struct mujoco_episode episode;
    uint32_t policy;
    struct error failure;
};

struct mujoco_threads {
    struct evaluator evaluator;
    struct mujoco_scene scene;
    struct team *team;
    atomic_uint next;
    double until;
    struct mujoco_place places[];
};

/* MuJoCo's own handlers print, write a log file and end the process. One for errors must not
 * return. */
static _Thread_local struct {
    jmp_buf place;
    struct error *error; /* NULL outside our calls */
} escape;

static void drop_warning(const char *message) {
    (void)message;
}

static void leave_mujoco(const char *message) {
    if (!escape.error)
        abort();
    error_set(escape.error, ERROR_RUN, "MuJoCo: %.200s", message);
    longjmp(escape.place, 1);
}

static void set_handlers(void) {
    mju_user_warning = mju_user_warning ? mju_user_warning : drop_warning;
    mju_user_error = mju_user_error ? mju_user_error : leave_mujoco;
}

static void run_episodes(struct mujoco_threads *threads, struct mujoco_place *place) {
    const struct evaluator *evaluator = &threads->evaluator;
    const struct evaluation_batch *batch = &evaluator->batch;
    struct mujoco_episode *episode = &place->episode;
    if (!episode->data) /* by the thread that is likely to use it, and so in its own memory */
        episode->data = mj_makeData(threads->scene.model);
    do {
        if (episode->steps_left == 0) {
            if (threads->next >= batch->count || (place->policy = threads->next++) >= batch->count)
                return;
            episode_begin(&threads->scene, episode);
        }
        episode_step(&threads->scene, episode,
                     batch->variables + (size_t)place->policy * evaluator->variables);
        for (size_t k = 0; episode->steps_left == 0 && k < evaluator->objectives; k++)
            batch->costs[place->policy * (size_t)evaluator->objectives + k] =
                0 - (float)episode->returns[k];
    } while (clock_seconds() < threads->until);
}

static void run_guarded(struct mujoco_threads *threads, struct mujoco_place *place) {
    escape.error = &place->failure;
    if (setjmp(escape.place) == 0)
        run_episodes(threads, place);
    escape.error = NULL;
}

static void run_places(void *context, size_t place, size_t end, uint32_t member) {
    struct mujoco_threads *threads = context;
    (void)member;
    for (; place < end; place++)
        run_guarded(threads, &threads->places[place]);
}

static bool begin_batch(struct evaluator *evaluator, struct error *error) {
    (void)error;
    ((struct mujoco_threads *)evaluator)->next = 0;
    return true;
}

static enum batch_state work(struct evaluator *evaluator, double until, struct error *error) {
    struct mujoco_threads *threads = (struct mujoco_threads *)evaluator;
    threads->until = until;
    team_for(threads->team, team_size(threads->team), 1, run_places, threads);
    bool done = threads->next >= evaluator->batch.count;
    for (uint32_t i = 0; i < team_size(threads->team); i++) {
        if (threads->places[i].failure.kind != ERROR_NONE) {
            *error = threads->places[i].failure;
            return BATCH_FAILED;
        }
        done &= threads->places[i].episode.steps_left == 0;
    }
    return done ? BATCH_DONE : BATCH_UNDER_WAY;
}

static void close_threads(struct evaluator *evaluator) {
    struct mujoco_threads *threads = (struct mujoco_threads *)evaluator;
    for (uint32_t i = 0; i < team_size(threads->team); i++)
        mj_deleteData(threads->places[i].episode.data);
    mj_deleteModel(threads->scene.model);
    free(threads);
}

struct evaluator *mujoco_open(const struct robot *robot, const struct starting_state *start,
                              struct team *team, struct error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_handlers);
    size_t size = sizeof(struct mujoco_threads) + team_size(team) * sizeof(struct mujoco_place);
    struct mujoco_threads *threads = aligned_alloc(_Alignof(struct mujoco_threads), size);
    if (!threads) {
        out_of_memory(error);
        return NULL;
    }
    memset(threads, 0, size);
    threads->evaluator = (struct evaluator){begin_batch, work, close_threads,
                                            .width = team_size(team) * EPISODES_PER_PLACE};
    threads->team = team;
    if (scene_load(&threads->scene, robot, start, error))
        return &threads->evaluator;
    close_threads(&threads->evaluator);
    return NULL;
}
