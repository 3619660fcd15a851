#include "pareto/grasp/trajectories.h"

#include "master/strategy.h"
#include "search/classic/classic.h"

#include <math.h>

enum { CLASSIC_ITERATIONS = 1024 };

static const double PIECE_SECONDS = 0.02;

struct engine {
    const struct island *island;
    uint32_t thread;
    const struct strategy *strategy;
    const struct backend *backend;
    void *state, *runner;
    struct job job;
    uint64_t epochs, piece; /* the iterations between looks at the brake */
    struct solution best;
};

static bool run_task(struct engine *engine, struct task task, struct outcome *outcome,
                     struct error *error) {
    outcome_clear(outcome, task.epoch);
    for (uint64_t end = task.span.end; task.span.first < end; task.span.first = task.span.end) {
        if (island_must_stop(engine->island, engine->thread))
            break;
        task.span.end = task.span.first + min_u64(engine->piece, end - task.span.first);
        if (!engine->backend->run(engine->runner, &task, outcome, error))
            return false;
    }
    if (outcome->best.score <= engine->best.value)
        return true;
    selection_free(&engine->best.selection);
    return engine->strategy->replay(engine->state, task.epoch, outcome->best.iteration,
                                    &engine->best, error);
}

static bool run_epochs(struct engine *engine, struct error *error) {
    const struct learning *learning = engine->strategy->learning;
    struct outcome outcome;
    if (!learning)
        return run_task(engine, (struct task){{0, CLASSIC_ITERATIONS}, NULL}, &outcome, error);
    uint64_t memory[MEMORY_WORDS];
    bool ok = true;
    learning->begin(engine->state, memory);
    for (uint64_t number = 0; ok && number < engine->epochs; number++) {
        struct epoch *epoch = learning->plan(engine->state, memory, number);
        ok = epoch ? run_task(engine, (struct task){epoch->span, epoch}, &outcome, error)
                   : out_of_memory(error);
        bool stopped = island_must_stop(engine->island, engine->thread);
        if (ok && !stopped)
            learning->learn(engine->state, memory, epoch, &outcome);
        free(epoch);
        if (stopped)
            break;
    }
    return ok;
}

static bool improve(struct engine *engine, struct error *error) {
    const struct island *island = engine->island;
    uint64_t width;
    if (island_must_stop(island, engine->thread))
        return true;
    engine->backend = (island->device == NO_DEVICE ? cpu_backend : gpu_backend)(engine->job.kind);
    engine->runner = engine->backend->open(&engine->job, (struct launch){.device = island->device},
                                           &width, error);
    if (!engine->runner)
        return false;
    double batches = PIECE_SECONDS / (engine->job.iteration_seconds * (double)width);
    engine->piece =
        island->device == NO_DEVICE ? width * (uint64_t)fmin(1 + batches, 1e6) : UINT64_MAX;
    bool ok = run_epochs(engine, error);
    engine->backend->close(engine->runner);
    return ok;
}

bool run_trajectories(const struct island *island, uint32_t thread, int64_t *values, uint64_t seed,
                      uint64_t epochs, void *solution, struct error *error) {
    struct instance instance = island->problem->knapsack->instance;
    instance.values = values;
    struct request request = {.seed = seed, .rcl = CLASSIC_DEFAULT_RCL};
    struct engine engine = {island, thread,
                            instance.constraint_count == 1 ? &classic_strategy : &tabu_strategy,
                            .job.target = NO_TARGET, .epochs = epochs};
    engine.state = engine.strategy->open(&instance, &request, island_brake(island, thread), error);
    if (!engine.state)
        return false;
    int64_t bound;
    bool ok = engine.strategy->prepare(engine.state, &engine.job, &bound, &engine.best, error) &&
              (engine.best.value >= bound || improve(&engine, error));
    for (uint32_t i = 0; ok && i < engine.best.selection.count; i++)
        flip_item(solution, engine.best.selection.items[i]);
    selection_free(&engine.best.selection);
    engine.strategy->close(engine.state);
    return ok;
}
