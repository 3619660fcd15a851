#include "backends/team.h"

#include "core/clock.h"
#include "core/thread.h"

#include <stdatomic.h>
#include <stdlib.h>

/* Steps come in quick runs, and waking a sleeper takes about this long. */
static const double SPIN_SECONDS = 5e-5;

struct team_member {
    struct team *team;
    uint32_t index;
    pthread_t thread;
};

struct team {
    const struct core_share *cores;
    uint32_t size, started;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    atomic_uint_fast64_t step;     /* counts those begun */
    atomic_uint_fast64_t arrivals; /* of members at the end of a step, over all steps */
    atomic_size_t next;
    size_t count, grain;
    team_work *work; /* NULL dismisses the members */
    void *context;
    struct team_member members[];
};

static void await_count(struct team *team, const atomic_uint_fast64_t *counter, uint64_t count) {
    for (double end = clock_seconds() + SPIN_SECONDS; clock_seconds() < end;)
        if (atomic_load(counter) >= count)
            return;
    pthread_mutex_lock(&team->lock);
    while (atomic_load(counter) < count)
        pthread_cond_wait(&team->changed, &team->lock);
    pthread_mutex_unlock(&team->lock);
}

static void wake_all(struct team *team) {
    pthread_mutex_lock(&team->lock);
    pthread_cond_broadcast(&team->changed);
    pthread_mutex_unlock(&team->lock);
}

static void take_pieces(struct team *team, uint32_t member) {
    for (size_t begin; (begin = atomic_fetch_add(&team->next, team->grain)) < team->count;)
        team->work(team->context, begin, min_u64(begin + team->grain, team->count), member);
}

static void *serve(void *argument) {
    struct team_member *member = argument;
    struct team *team = member->team;
    if (team->cores)
        core_share_pin(team->cores, member->index, team->size);
    for (uint64_t step = 1;; step++) {
        await_count(team, &team->step, step);
        if (!team->work)
            return NULL;
        take_pieces(team, member->index);
        if (atomic_fetch_add(&team->arrivals, 1) + 1 == step * (team->size - 1))
            wake_all(team);
    }
}

static bool start_members(struct team *team, struct error *error) {
    for (team->started = 1; team->started < team->size; team->started++) {
        struct team_member *member = &team->members[team->started];
        *member = (struct team_member){.team = team, .index = team->started};
        if (!start_thread(&member->thread, serve, member))
            break;
    }
    return team->started == team->size ||
           FAIL(error, ERROR_RUN, "the system allows only %u of the %u threads; see --threads",
                team->started, team->size);
}

struct team *team_open(uint32_t threads, const struct core_share *cores, struct error *error) {
    struct team *team = calloc(1, sizeof *team + threads * sizeof *team->members);
    if (!team) {
        out_of_memory(error);
        return NULL;
    }
    team->cores = cores;
    team->size = threads;
    pthread_mutex_init(&team->lock, NULL);
    pthread_cond_init(&team->changed, NULL);
    if (start_members(team, error))
        return team;
    team_close(team);
    return NULL;
}

void team_close(struct team *team) {
    if (!team)
        return;
    team->work = NULL;
    atomic_fetch_add(&team->step, 1);
    wake_all(team);
    for (uint32_t i = 1; i < team->started; i++)
        pthread_join(team->members[i].thread, NULL);
    pthread_cond_destroy(&team->changed);
    pthread_mutex_destroy(&team->lock);
    free(team);
}

uint32_t team_size(const struct team *team) {
    return team ? team->size : 1;
}

void team_for(struct team *team, size_t count, size_t grain, team_work *work, void *context) {
    grain = max_u64(grain, 1);
    if (team_size(team) == 1 || count <= grain) {
        for (size_t begin = 0; begin < count; begin += grain)
            work(context, begin, min_u64(begin + grain, count), 0);
        return;
    }
    team->count = count;
    team->grain = grain;
    team->work = work;
    team->context = context;
    atomic_store(&team->next, 0);
    uint64_t step = atomic_fetch_add(&team->step, 1) + 1;
    wake_all(team);
    take_pieces(team, 0);
    await_count(team, &team->arrivals, step * (team->size - 1));
}
