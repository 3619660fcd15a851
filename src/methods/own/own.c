#include "methods/own/own.h"

#include "core/arrays.h"
#include "methods/method.h"
#include "presolve/identity.h"

#include <inttypes.h>
#include <zlib.h>

enum { SCORE_ITEM, FIRST_BYTES_ITEM };
enum { ITEM_BYTES = sizeof(uint32_t), MOST_SOLUTION_BYTES = 64 << 20 };

/* A lane starts with one iteration at a time, and soon knows better. */
static const double GUESSED_SECONDS = 0.01;

struct own_plan {
    uint64_t seed;
    size_t data_size, solution_size, scratch_size;
    bool minimised;
    max_align_t data[];
};

/* What one thread needs to run iterations. */
struct own_runner {
    const struct job *job;
    void *solution, *scratch;
};

static bool check_problem(const mochila_grasp *problem, struct error *error) {
    if (problem->solution_size < 1 || problem->solution_size > MOST_SOLUTION_BYTES)
        return FAIL(error, ERROR_INPUT, "a solution has from 1 byte to %d MiB, not %zu bytes",
                    MOST_SOLUTION_BYTES >> 20, problem->solution_size);
    if (problem->data_size > PTRDIFF_MAX || problem->scratch_size > PTRDIFF_MAX)
        return out_of_memory(error);
    if (problem->sense != MOCHILA_MAXIMIZE && problem->sense != MOCHILA_MINIMIZE)
        return FAIL(error, ERROR_INPUT, "the sense must be MOCHILA_MAXIMIZE or MOCHILA_MINIMIZE");
    return problem->data || problem->data_size == 0 ||
           FAIL(error, ERROR_INPUT, "the data has a size, but is NULL");
}

/* A checkpoint is tied to the model's hash, so an empty row carries that of the problem. */
static int64_t fingerprint(const mochila_grasp *problem) {
    uint64_t hash = problem->data_size ? crc32_z(0, problem->data, problem->data_size) : 0;
    hash = hash_absorb(hash_absorb(hash, (int64_t)problem->data_size), (int64_t)problem->revision);
    return (int64_t)(hash_absorb(hash, (int64_t)problem->solution_size) >> 1);
}

bool own_model(const mochila_grasp *problem, struct model *model, struct error *error) {
    uint32_t items = FIRST_BYTES_ITEM + (uint32_t)divide_up(problem->solution_size, ITEM_BYTES);
    if (!check_problem(problem, error) || !model_create(model, items, 1, error) ||
        !model_add_bounds(model, error) || !model_add_row(model, 0, error))
        return false;
    model->rows[0].high = fingerprint(problem);
    model->objectives[0].values[SCORE_ITEM] = 1;
    model->objectives[0].minimised = problem->sense == MOCHILA_MINIMIZE;
    model->lower[SCORE_ITEM] = -MOCHILA_SCORE_LIMIT;
    model->upper[SCORE_ITEM] = MOCHILA_SCORE_LIMIT;
    for (uint32_t item = FIRST_BYTES_ITEM; item < items; item++)
        model->upper[item] = UINT32_MAX;
    return true;
}

void own_solution(const mochila_grasp *problem, const struct selection *selection, void *bytes) {
    memset(bytes, 0, problem->solution_size);
    for (uint32_t i = 0; i < selection->count; i++) {
        if (selection->items[i] == SCORE_ITEM)
            continue;
        size_t offset = (size_t)(selection->items[i] - FIRST_BYTES_ITEM) * ITEM_BYTES;
        uint32_t part = (uint32_t)selection_count(selection, i);
        memcpy((char *)bytes + offset, &part, min_u64(ITEM_BYTES, problem->solution_size - offset));
    }
}

static void close_runner(void *state) {
    struct own_runner *runner = state;
    free(runner->solution);
    free(runner->scratch);
    free(runner);
}

static void *open_runner(const struct job *job, struct launch launch, uint64_t *width,
                         struct error *error) {
    (void)launch;
    const struct own_plan *plan = job->plan;
    struct own_runner *runner = malloc(sizeof *runner);
    *width = 1;
    if (runner)
        *runner = (struct own_runner){job, calloc(1, plan->solution_size + ITEM_BYTES),
                                      malloc(plan->scratch_size + 1)};
    if (runner && runner->solution && runner->scratch)
        return runner;
    if (runner)
        close_runner(runner);
    out_of_memory(error);
    return NULL;
}

/* The value is maximised, or else MOCHILA_NO_VALUE. */
static bool iterate(const struct own_runner *runner, uint64_t iteration, int64_t *value,
                    struct error *error) {
    const struct own_plan *plan = runner->job->plan;
    const mochila_grasp *problem = runner->job->own_problem;
    mochila_random random = {plan->seed, .iteration = iteration};
    *value = problem->iterate(plan->data_size ? plan->data : problem->data, &random,
                              memset(runner->solution, 0, plan->solution_size),
                              memset(runner->scratch, 0, plan->scratch_size));
    if (*value == MOCHILA_NO_VALUE)
        return true;
    if (llabs(*value) >= MOCHILA_SCORE_LIMIT)
        return FAIL(error, ERROR_INPUT,
                    "iteration %" PRIu64 " has the score %" PRId64 ", which passes 60 bits",
                    iteration, *value);
    *value = plan->minimised ? -*value : *value;
    return true;
}

static bool run(void *state, const struct task *task, struct outcome *outcome,
                struct error *error) {
    const struct own_runner *runner = state;
    for (uint64_t iteration = task->span.first; iteration < task->span.end; iteration++) {
        int64_t value;
        if (!iterate(runner, iteration, &value, error))
            return false;
        if (value != MOCHILA_NO_VALUE)
            offer(&outcome->best, value, runner->job->target, iteration);
    }
    return true;
}

static bool replay(const struct search *search, const struct epoch *epoch, uint64_t iteration,
                   struct solution *solution, struct error *error) {
    (void)epoch;
    uint32_t items = search->model->items;
    int64_t *counts = NULL;
    struct own_runner *runner =
        open_runner(&search->job, (struct launch){0}, &(uint64_t){0}, error);
    if (!runner)
        return false;
    bool ok = (NEW_ARRAY(counts, items) || out_of_memory(error)) &&
              iterate(runner, iteration, &solution->value, error);
    for (uint32_t item = 0; ok && item < items; item++)
        counts[item] = item == SCORE_ITEM ? solution->value
                                          : ((uint32_t *)runner->solution)[item - FIRST_BYTES_ITEM];
    solution->found = ok && selection_from_counts(&solution->selection, counts, items, error);
    close_runner(runner);
    free(counts);
    return solution->found;
}

static bool prepare(struct search *search, struct brake brake, struct error *error) {
    (void)brake;
    const mochila_grasp *problem = search->job.own_problem;
    size_t size = sizeof(struct own_plan) + problem->data_size;
    struct own_plan *plan = search->state = calloc(1, size);
    if (!plan)
        return out_of_memory(error);
    *plan = (struct own_plan){search->seed, problem->data_size, problem->solution_size,
                              problem->scratch_size, problem->sense == MOCHILA_MINIMIZE};
    if (problem->data_size > 0)
        memcpy(plan->data, problem->data, problem->data_size);
    search->bound = MOCHILA_SCORE_LIMIT;
    search->job = (struct job){.iteration_seconds = GUESSED_SECONDS,
                               .plan_size = size,
                               .plan = plan,
                               .own_problem = problem};
    return true;
}

static const struct backend own_on_cpu = {open_runner, run, close_runner};

const struct method own_method = {
    .revision = 1, .prepare = prepare, .replay = replay, .close = free, .cpu = &own_on_cpu};
