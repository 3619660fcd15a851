/* --evaluate, as a search whose front is the given solutions in their order. */
#include "core/arrays.h"
#include "pareto/costly/spread.h"
#include "pareto/evolve/final_front.h"

struct scoring {
    const struct island *island;
    struct evaluator *evaluator; /* NULL for a benchmark, which is scored at the end */
    float *costs;
};

static bool open_scoring(void *state, const struct island *island, struct error *error) {
    struct scoring *scoring = state;
    const struct pareto_problem *problem = island->problem;
    size_t numbers = (size_t)problem->given.count * problem->objectives;
    scoring->island = island;
    if (!is_costly(problem->kind))
        return true;
    if (!NEW_ARRAY(scoring->costs, numbers))
        return out_of_memory(error);
    mark_unknown(scoring->costs, numbers);
    return (scoring->evaluator = open_island_evaluator(island, error)) != NULL;
}

/* Up to the first that has no costs yet. */
static uint32_t scored_count(const struct scoring *scoring) {
    const struct pareto_problem *problem = scoring->island->problem;
    size_t count = 0;
    while (count < problem->given.count &&
           (!scoring->evaluator ||
            is_known(scoring->costs + count * problem->objectives, problem->objectives)))
        count++;
    return (uint32_t)count;
}

static bool advance(void *state, struct front_progress *progress, struct error *error) {
    struct scoring *scoring = state;
    struct evaluator *evaluator = scoring->evaluator;
    struct vectors given = scoring->island->problem->given;
    if (evaluator && !evaluator->batch.count &&
        !evaluator_begin(evaluator,
                         (struct evaluation_batch){given.count, given.at, .costs = scoring->costs},
                         false, error))
        return false;
    enum batch_state batch =
        evaluator ? evaluator->work(evaluator, clock_seconds() + TURN_SECONDS, error) : BATCH_DONE;
    progress->evaluations = given.count;
    progress->points = progress->evaluated = scored_count(scoring);
    progress->stop = batch == BATCH_DONE ? PARETO_GENERATIONS : PARETO_RUNNING;
    return goes_on(batch, progress);
}

static bool collect(void *state, struct front *front, struct error *error) {
    const struct scoring *scoring = state;
    const struct pareto_problem *problem = scoring->island->problem;
    if (!front_extend(front, scored_count(scoring), error))
        return false;
    for (size_t i = 0; i < front->count; i++) {
        memcpy(front_solution(front, i), problem->given.at + i * problem->variables,
               solution_size(problem));
        for (uint32_t k = 0; scoring->evaluator && k < problem->objectives; k++)
            front_point(front, i)[k] = cost_key(scoring->costs[i * problem->objectives + k]);
    }
    return scoring->evaluator || evaluate_exactly(scoring->island, front, error);
}

static void close_scoring(void *state) {
    struct scoring *scoring = state;
    evaluator_close(scoring->evaluator);
    free(scoring->costs);
}

const struct front_search scoring_search = {sizeof(struct scoring), open_scoring, advance, collect,
                                            .close = close_scoring};
