#include "pareto/costly/callback.h"

#include "mochila/mochila_pareto.h"

struct callback_evaluator {
    struct evaluator evaluator;
    const struct callback *callback;
    uint32_t most, next; /* solutions in a call, and the first of the next call */
    float *card_costs;
};

static bool begin_calls(struct evaluator *evaluator, struct error *error) {
    (void)error;
    ((struct callback_evaluator *)evaluator)->next = 0;
    return true;
}

static bool check_costs(const struct callback_evaluator *calls, const float *costs, size_t count,
                        struct error *error) {
    const struct evaluation_batch *batch = &calls->evaluator.batch;
    uint32_t objectives = calls->evaluator.objectives;
    for (size_t at = 0; at < count; at++)
        if (!(fabsf(costs[at]) <= LARGEST_OBJECTIVE))
            return FAIL(error, ERROR_INPUT,
                        "the callback gave %s for objective %zu of solution %zu in generation %u; "
                        "every objective must be set to a number within 1e30 of 0",
                        isnan(costs[at]) ? "NaN" : "too large a number", at % objectives + 1,
                        batch->first + calls->next + at / objectives + 1, batch->generation);
    return true;
}

/* The costs start as NaN on the card too, so that one which the callback skips is caught. */
static enum batch_state call(const struct callback_evaluator *calls, uint32_t count, float *costs,
                             struct error *error) {
    const struct evaluator *evaluator = &calls->evaluator;
    size_t numbers = (size_t)count * evaluator->objectives, size = numbers * sizeof *costs;
    if (evaluator->on_device && !gpu_copy(calls->card_costs, costs, size, error))
        return BATCH_FAILED;
    int status = calls->callback->evaluate(
        count, evaluator->batch.variables + (size_t)calls->next * evaluator->variables,
        evaluator->on_device ? calls->card_costs : costs, calls->callback->context);
    if (status == MOCHILA_PARETO_CANCEL)
        return BATCH_CANCELLED;
    bool ok = (status == 0 ||
               FAIL(error, ERROR_RUN, "the callback failed with status %d in generation %u", status,
                    evaluator->batch.generation)) &&
              (!evaluator->on_device || gpu_copy(costs, calls->card_costs, size, error)) &&
              check_costs(calls, costs, numbers, error);
    return ok ? BATCH_UNDER_WAY : BATCH_FAILED;
}

static enum batch_state make_calls(struct evaluator *evaluator, double until, struct error *error) {
    struct callback_evaluator *calls = (struct callback_evaluator *)evaluator;
    do {
        uint32_t count = min_u32(calls->most, evaluator->batch.count - calls->next);
        float *costs = evaluator->batch.costs + (size_t)calls->next * evaluator->objectives;
        enum batch_state state = call(calls, count, costs, error);
        if (state != BATCH_UNDER_WAY) {
            mark_unknown(costs, (size_t)count * evaluator->objectives);
            return state;
        }
        if ((calls->next += count) == evaluator->batch.count)
            return BATCH_DONE;
    } while (clock_seconds() < until);
    return BATCH_UNDER_WAY;
}

static void close_calls(struct evaluator *evaluator) {
    if (evaluator->on_device)
        gpu_free(((struct callback_evaluator *)evaluator)->card_costs);
    free(evaluator);
}

struct evaluator *callback_open(const struct island *island, struct error *error) {
    const struct pareto_problem *problem = island->problem;
    const struct pareto_settings *settings = &island->settings;
    struct callback_evaluator *calls = calloc(1, sizeof *calls);
    if (!calls) {
        out_of_memory(error);
        return NULL;
    }
    calls->evaluator = (struct evaluator){begin_calls, make_calls, close_calls,
                                          .width = max_u32(settings->batch, 1),
                                          .on_device = problem->callback.on_device};
    calls->callback = &problem->callback;
    calls->most = min_u32(settings->batch ? settings->batch : UINT32_MAX, settings->population);
    if (!problem->callback.on_device ||
        (gpu_free_memory(island->device, &(size_t){0}, error) &&
         (calls->card_costs =
              gpu_allocate((size_t)calls->most * problem->objectives * sizeof(float), error))))
        return &calls->evaluator;
    free(calls);
    return NULL;
}
