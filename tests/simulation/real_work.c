/* The work that goes through the library's own functions. */
#include "api/ranks.h"
#include "core/hash.h"
#include "mochila/mochila_pareto.h"
#include "simulation/history.h"

enum { ITEMS = 16, VARIABLES = 3 };

static mochila_status note_sweep(const mochila_result *result, void *context,
                                 mochila_error *error) {
    const mochila_run *run = mochila_result_run(result);
    struct answer *answer = &history->answer;
    *answer = (struct answer){true, virtual_now(), .value = mochila_result_value(result)};
    for (size_t place = 0; place < mochila_result_sweep_size(result); place++)
        answer->digest =
            hash_mix(answer->digest, (uint64_t)mochila_result_sweep(result, place).value);
    for (size_t rank = 0; rank < run->rank_count; rank++)
        history->listed_as_lost[rank] = run->ranks[rank].lost;
    return MOCHILA_OK;
}

static bool sweep(mochila_ranks *ranks, mochila_error *error) {
    struct dice dice = {history->work.seed};
    int64_t values[ITEMS], weights[ITEMS], capacity = 300;
    for (int item = 0; item < ITEMS; item++) {
        values[item] = roll(&dice, 1, 99);
        weights[item] = roll(&dice, 1, 99);
    }
    mochila_instance *instance;
    mochila_options *options;
    mochila_result *result;
    mochila_instance_create(ITEMS, 1, values, weights, &capacity, NULL, &instance, NULL);
    mochila_options_create(&options, NULL);
    mochila_options_set(options, "sweep", "1=100:500:20", NULL);
    mochila_options_set(options, "backend", "serial", NULL);
    mochila_options_set(options, "method", "exact", NULL);
    mochila_options_on_result(options, note_sweep, NULL);
    bool ok = mochila_solve_on(ranks, instance, options, &result, error) == MOCHILA_OK;
    mochila_result_free(result);
    mochila_options_free(options);
    mochila_instance_free(instance);
    return ok;
}

static int evaluate(size_t count, const float *variables, float *objectives, void *context) {
    virtual_sleep(history->work.iteration_seconds * (double)count);
    for (size_t i = 0; i < count; i++, variables += VARIABLES) {
        *objectives++ = variables[0] + variables[1];
        *objectives++ = 1 - variables[0] + variables[2];
    }
    return 0;
}

/* The front depends on which islands are left, so its answer is only that there is one. */
static bool evolve(mochila_ranks *ranks, mochila_error *error) {
    const float lower[VARIABLES] = {0}, upper[VARIABLES] = {1, 1, 1};
    mochila_pareto *problem;
    mochila_front *front;
    mochila_pareto_create(VARIABLES, 2, lower, upper, evaluate, NULL, &problem, NULL);
    mochila_pareto_set(problem, "population", "8", NULL);
    mochila_pareto_set(problem, "generations", "5", NULL);
    mochila_pareto_set(problem, "backend", "serial", NULL);
    bool ok = mochila_pareto_solve_on(ranks, problem, &front, error) == MOCHILA_OK;
    if (front)
        history->answer = (struct answer){true, virtual_now(), mochila_front_size(front) > 0,
                                          .digest = mochila_front_generations(front)};
    mochila_front_free(front);
    mochila_pareto_free(problem);
    return ok;
}

bool do_work(struct comm *comm, struct error *error) {
    enum work_kind kind = history->work.kind;
    return kind == SWEEP   ? sweep(&(mochila_ranks){comm}, &error->as_public)
           : kind == FRONT ? evolve(&(mochila_ranks){comm}, &error->as_public)
                           : solve_toy(comm, error);
}
