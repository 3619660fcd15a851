#include "exact/bound.h"
#include "master/strategy.h"
#include "search/classic/classic.h"

#include <stdlib.h>

struct classic_state {
    const struct instance *instance;
    struct ranking ranking;
    struct classic_plan *plan;
    int64_t bound;
};

static void close_classic(void *state) {
    struct classic_state *classic = state;
    ranking_free(&classic->ranking);
    free(classic->plan);
    free(classic);
}

static void *prepare(const struct instance *instance, const struct request *request,
                     struct job *job, struct error *error) {
    struct classic_state *classic = calloc(1, sizeof *classic);
    if (!classic) {
        out_of_memory(error);
        return NULL;
    }
    struct classic_settings settings = {request->seed, request->rcl, request->alpha};
    if (!ranking_create(&classic->ranking, instance, error) ||
        !(classic->plan = classic_prepare(&classic->ranking, settings, error))) {
        close_classic(classic);
        return NULL;
    }
    classic->instance = instance;
    classic->bound = upper_bound(&classic->ranking);
    job->kind = SEARCH_CLASSIC;
    job->plan = classic->plan;
    job->plan_size = classic->plan->size;
    job->iteration_seconds = classic_time_iteration(classic->plan);
    return classic;
}

static int64_t bound(const void *state) {
    return ((const struct classic_state *)state)->bound;
}

static bool replay(void *state, uint64_t iteration, struct selection *selection, int64_t *value,
                   struct error *error) {
    const struct classic_state *classic = state;
    if (iteration == NO_ITERATION)
        return ranking_greedy(&classic->ranking, classic->instance, selection, value, error);
    return classic_replay(classic->plan, &classic->ranking, classic->instance, iteration, selection,
                          value, error);
}

const struct strategy classic_strategy = {
    METHOD_CLASSIC, CLASSIC_REVISION, CLASSIC_DEFAULT_ITERATIONS, prepare, bound,
    replay,         close_classic};
