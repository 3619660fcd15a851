/* The tabu search, as the engine sees it. */
#include "methods/local.h"
#include "methods/lp/relaxed.h"
#include "methods/tabu/planner.h"
#include "methods/tabu/trajectory.h"

#include <stdlib.h>

enum { MODEST_WARM_START_EPOCHS = 2, FULL_WARM_START_EPOCHS = 10 };

/* The incumbent becomes the first elite, if it is better and differs only within the pool. */
static bool start_from_incumbent(const struct search *search, struct error *error) {
    const struct matrix *matrix = &search->relaxed->matrix;
    const struct relaxation *relaxation = &search->relaxed->relaxation;
    struct planner *planner = search->state;
    bool *taken = matrix_flags(matrix, &search->incumbent->selection);
    if (!taken)
        return out_of_memory(error);
    struct pool_set set = {{0}};
    size_t differences = 0;
    int64_t value = 0;
    for (uint32_t item = 0; item < matrix->items; item++) {
        differences += taken[item] != relaxation->taken[item];
        value += taken[item] ? matrix->values[item] : 0;
    }
    for (uint32_t item = 0; item < planner->pool->items; item++) {
        put_in_set(&set, item, taken[planner->members[item]]);
        differences -= in_set(&set, item) != relaxation->taken[planner->members[item]];
    }
    if (differences == 0 && value > relaxation->value)
        planner->start = set;
    free(taken);
    return true;
}

static bool prepare(struct search *search, struct brake brake, struct error *error) {
    struct relaxed *relaxed = search->relaxed;
    if (!relaxed_solve(relaxed, search->instance, brake, error) ||
        !relaxed_start(relaxed, search->instance, &search->start, &search->bound, error))
        return false;
    if (must_stop(brake))
        return true;
    const struct planner *planner = search->state =
        planner_open(&relaxed->matrix, &relaxed->relaxation, search->seed, brake, error);
    if (!planner || (search->incumbent && !start_from_incumbent(search, error)))
        return false;
    search->bound = planner->bound;
    search->learnt_words = sizeof(struct learnt) / sizeof(uint64_t);
    if (!must_stop(brake)) /* otherwise the counts' relaxations may not be the usual ones */
        search->job = (struct job){.iteration_seconds = 5e-4 + 4e-5 * planner->pool->rows,
                                   .outcome_words = words_for_arms(MAX_ARMS),
                                   .plan_size = planner->pool->size,
                                   .plan = planner->pool};
    return true;
}

/* The pool's items are as in `set`, and the others as the relaxation has them. */
static bool solution_with(const struct search *search, const struct pool_set *set,
                          struct solution *solution, struct error *error) {
    const struct planner *planner = search->state;
    bool flags[MOST_POOL_ITEMS];
    for (uint32_t item = 0; item < planner->pool->items; item++)
        flags[item] = in_set(set, item);
    return relaxed_solution_with(search->relaxed, search->instance, planner->members, flags,
                                 planner->pool->items, solution, error);
}

static bool replay(const struct search *search, const struct epoch *epoch, uint64_t iteration,
                   struct solution *solution, struct error *error) {
    const struct pool *pool = search->job.plan;
    uint32_t arm = arm_of(epoch, iteration);
    struct finding finding =
        FASTEST(tabu_trajectory)(pool, epoch_arm(epoch, pool->rows, arm), iteration);
    struct pool_set set = found_set(search->state, epoch, arm, &finding);
    return solution_with(search, &set, solution, error);
}

static bool warm_start(const struct search *search, enum effort effort, struct brake brake,
                       struct solution *solution, struct error *error) {
    struct learnt learnt;
    struct local_run run = {effort == EFFORT_FULL ? FULL_WARM_START_EPOCHS
                                                  : MODEST_WARM_START_EPOCHS,
                            OPEN_EPOCHS, NO_DEVICE, brake, .learnt = &learnt};
    return run_locally(search, &run, error) &&
           solution_with(search, &learnt.elites[0].taken, solution, error);
}

static void close_state(void *planner) {
    planner_close(planner);
}

static bool run_on_cpu(void *state, const struct task *task, struct outcome *outcome,
                       struct error *error) {
    (void)error;
    const struct job *job = state;
    tabu_run(job->plan, task->epoch, task->span, job->target, outcome);
    return true;
}

static bool begin(const struct search *search, void *learnt) {
    learnt_begin(learnt, search->state);
    return true;
}

static struct epoch *plan(const struct search *search, const void *learnt, uint64_t number) {
    return planner_plan(search->state, learnt, number);
}

static bool learn(const struct search *search, void *learnt, const struct epoch *epoch,
                  const struct outcome *outcome) {
    learnt_update(learnt, search->state, epoch, outcome);
    return true;
}

static bool is_sound(const struct search *search, const void *learnt) {
    return learnt_is_sound(learnt, search->state);
}

static const struct learning learning = {begin,          tabu_epoch_span, plan,    findings_clear,
                                         findings_merge, learn,           is_sound};
static const struct backend tabu_on_cpu = {open_stateless, run_on_cpu, close_stateless};
extern const struct backend tabu_on_gpu;

const struct method tabu_method = {
    .revision = 1,
    .counts_moves = true,
    .wants_knapsack = true,
    .prepare = prepare,
    .replay = replay,
    .warm_start = warm_start,
    .close = close_state,
    .cpu = &tabu_on_cpu,
    .gpu = IF_CUDA(&tabu_on_gpu),
    .learning = &learning,
};
