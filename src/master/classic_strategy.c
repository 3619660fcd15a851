/* One constraint: the classic GRASP, and the dynamic programmes for proofs. */
#include "exact/bound.h"
#include "exact/single/prove.h"
#include "master/strategy.h"
#include "search/classic/classic.h"

#include <stdlib.h>

/* The proof starts from the best of a fixed prefix of the search's iterations. It runs them itself,
 * in a millisecond or so, and so never waits for another rank. */
enum { PREFIX_ITERATIONS = 2048, PREFIX_ITEM_VISITS = 20000000 };

struct classic_state {
    const struct instance *instance;
    const struct solution *incumbent;
    struct brake brake;
    struct classic_settings settings;
    struct ranking ranking;
    struct classic_plan *plan;
};

static void *open_classic(const struct instance *instance, const struct request *request,
                          struct brake brake, struct error *error) {
    struct classic_state *classic = calloc(1, sizeof *classic);
    if (!classic) {
        out_of_memory(error);
        return NULL;
    }
    classic->instance = instance;
    classic->brake = brake;
    classic->incumbent = request->incumbent;
    classic->settings = (struct classic_settings){request->seed, request->rcl, request->alpha};
    return classic;
}

static bool prepare(void *state, struct job *job, int64_t *bound, struct solution *start,
                    struct error *error) {
    struct classic_state *classic = state;
    if (!ranking_create(&classic->ranking, classic->instance, error) ||
        !ranking_greedy(&classic->ranking, classic->instance, &start->selection, &start->value,
                        error))
        return false;
    *bound = upper_bound(&classic->ranking);
    if (must_stop(classic->brake))
        return true;
    if (!(classic->plan = classic_prepare(&classic->ranking, classic->settings, error)))
        return false;
    job->kind = SEARCH_CLASSIC;
    job->plan = classic->plan;
    job->plan_size = classic->plan->size;
    job->iteration_seconds = classic_time_iteration(classic->plan);
    return true;
}

static bool replay(const void *state, const struct epoch *epoch, uint64_t iteration,
                   struct solution *solution, struct error *error) {
    (void)epoch;
    const struct classic_state *classic = state;
    return classic_replay(classic->plan, &classic->ranking, classic->instance, iteration,
                          &solution->selection, &solution->value, error);
}

static bool search_prefix(const struct classic_state *classic, struct solution *best) {
    const struct classic_plan *plan = classic->plan;
    size_t visits = has_wide_list(&plan->settings) ? 100 * plan->usual_cells
                                                   : plan->usual_cells * plan->settings.rcl;
    uint64_t count = min_u64(PREFIX_ITERATIONS, PREFIX_ITEM_VISITS / visits);
    if (count == 0)
        return true;
    struct error ignored;
    struct classic_runner *runner = classic_open(plan, NO_TARGET, &ignored);
    bool ok =
        runner && replay(classic, NULL, classic_run(runner, (struct span){0, count}).iteration,
                         best, &ignored);
    free(runner);
    return ok;
}

static enum proof_end prove(const void *state, const struct proof *proof) {
    const struct classic_state *classic = state;
    struct solution start = {.value = -1};
    if (proof->effort != EFFORT_QUICK && !search_prefix(classic, &start))
        return PROOF_OUT_OF_MEMORY;
    if (classic->incumbent && classic->incumbent->value > start.value) {
        struct error ignored;
        selection_free(&start.selection);
        start.value = classic->incumbent->value;
        if (!selection_copy(&start.selection, &classic->incumbent->selection, &ignored))
            return PROOF_OUT_OF_MEMORY;
    }
    return prove_single(classic->instance, start, ALL_PROGRAMMES, proof);
}

static void close_classic(void *state) {
    struct classic_state *classic = state;
    ranking_free(&classic->ranking);
    free(classic->plan);
    free(classic);
}

const struct strategy classic_strategy = {METHOD_CLASSIC, CLASSIC_REVISION, SINGLE_PROOF_REVISION,
                                          open_classic,   prepare,          prove,
                                          replay,         close_classic,    NULL};
