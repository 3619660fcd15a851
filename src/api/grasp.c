#include "api/handles.h"
#include "api/settings.h"
#include "master/solve.h"
#include "methods/own/own.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const uint64_t TAKEN_OPTIONS =
    SHARED(SEED) | SHARED(ITERATIONS) | SHARED(TIME_LIMIT) | SHARED(TARGET) | SHARED(BACKEND) |
    SHARED(THREADS) | SHARED(SCHEDULE) | SHARED(CHECKPOINT) | SHARED(CHECKPOINT_INTERVAL);

struct grasp_call {
    const mochila_grasp *problem;
    void *solution;
    mochila_grasp_result result;
    struct model model;
    struct request request;
    struct file_lock checkpoint_lock;
};

uint64_t mochila_random_bits(mochila_random *random) {
    return next_random_word(random);
}

uint64_t mochila_random_below(mochila_random *random, uint64_t count) {
    return (uint64_t)((uint128)next_random_word(random) * count >> 64);
}

double mochila_random_fraction(mochila_random *random) {
    return fraction_of(next_random_word(random));
}

static bool check_options_taken(const mochila_options *options, struct error *error) {
    for (enum option_id option = 0; option < LIBRARY_OPTION_COUNT; option++)
        if (options->values[option].given && !(TAKEN_OPTIONS >> option & 1))
            return FAIL(error, ERROR_INPUT, "your own GRASP has no option \"%s\"",
                        option_name(option));
    return !options->start.items || FAIL(error, ERROR_INPUT, "your own GRASP takes no start");
}

static bool prepare_master(struct grasp_call *call, const mochila_options *options,
                           struct error *error) {
    struct option_value values[OPTION_COUNT];
    memcpy(values, options->values, sizeof values);
    values[OPTION_METHOD].number = method_id(OWN_NAME);
    return (call->solution || FAIL(error, ERROR_INPUT, "the place for the solution is NULL")) &&
           own_model(call->problem, &call->model, error) &&
           request_from(values, &call->model, &call->request, error) &&
           claim_checkpoint(options, &call->checkpoint_lock, error);
}

static bool deliver(const struct result *result, void *context, struct error *error) {
    struct grasp_call *call = context;
    const mochila_grasp *problem = call->problem;
    int64_t score = in_own_sign(&call->model.objectives[0], result->value);
    call->result = (mochila_grasp_result){
        has_solution(result) ? score : MOCHILA_NO_VALUE, result->iterations, result->best_iteration,
        (mochila_stop)result->stop, clock_seconds() - call->request.start};
    if (!has_solution(result))
        return true;
    void *bytes = malloc(problem->solution_size);
    if (!bytes)
        return out_of_memory(error);
    own_solution(problem, &result->selection, bytes);
    bool valid = problem->check(problem->data, bytes, score);
    if (valid)
        memcpy(call->solution, bytes, problem->solution_size);
    free(bytes);
    return valid || FAIL(error, ERROR_RUN,
                         "the best solution, with the score %" PRId64 ", fails your check", score);
}

mochila_status mochila_grasp_solve_on(mochila_ranks *ranks, const mochila_grasp *problem,
                                      const mochila_options *options, void *solution,
                                      mochila_grasp_result *result, mochila_error *error) {
    mochila_options defaults;
    options = options_or_defaults(options, &defaults);
    double start = clock_start(options);
    struct grasp_call call = {problem, solution,
                              .result = {MOCHILA_NO_VALUE, .best_iteration = NO_ITERATION}};
    struct session session;
    struct comm alone;
    struct error fault;
    bool ok = open_session(&session, ranks, &alone, options, &fault) && REQUIRE(problem, &fault) &&
              REQUIRE(problem->iterate, &fault) && REQUIRE(problem->check, &fault) &&
              check_options_taken(options, &fault) &&
              (!is_master(&session) || prepare_master(&call, options, &fault));
    call.request.start = start;
    session.options.own_problem = problem;
    call.request.context = &call;
    ok = comm_agree(session.comm, ok, &fault) &&
         solve(&session, &call.model, &call.request, deliver, &fault);
    session_close(&session);
    comm_close(&alone);
    model_free(&call.model);
    file_lock_release(&call.checkpoint_lock);
    if (!ok)
        call.result.score = MOCHILA_NO_VALUE;
    if (result)
        *result = call.result;
    return api_status(ok, &fault, error);
}

mochila_status mochila_grasp_solve(const mochila_grasp *problem, const mochila_options *options,
                                   void *solution, mochila_grasp_result *result,
                                   mochila_error *error) {
    return mochila_grasp_solve_on(NULL, problem, options, solution, result, error);
}
