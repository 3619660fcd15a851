#include "api/pareto_solving.h"

#include "api/handles.h"
#include "api/pareto_options.h"
#include "core/clock.h"
#include "pareto/indicators.h"

#include <math.h>

struct mochila_pareto {
    struct pareto_problem problem;
    struct option_value shared[OPTION_COUNT], own[PARETO_OPTION_COUNT];
    mochila_pareto_progress_callback *on_progress;
    void *progress_context;
    float bounds[];
};

struct mochila_front {
    struct pareto_result result;
    float objectives[];
};

static bool check_problem(size_t variables, size_t objectives, const float *lower,
                          const float *upper, struct error *error) {
    if (objectives < 2 || objectives > MAX_OBJECTIVES)
        return FAIL(error, ERROR_INPUT, "a front needs from 2 to %d objectives, not %zu",
                    MAX_OBJECTIVES, objectives);
    if (variables < 1 || variables > MAX_VARIABLES)
        return FAIL(error, ERROR_INPUT, "there must be from 1 to %d variables, not %zu",
                    MAX_VARIABLES, variables);
    for (size_t i = 0; i < variables; i++)
        if (!isfinite(lower[i]) || !isfinite(upper[i]) || lower[i] > upper[i])
            return FAIL(error, ERROR_INPUT,
                        "variable %zu runs from %g to %g; its bounds must be finite and in order",
                        i + 1, (double)lower[i], (double)upper[i]);
    return true;
}

mochila_status mochila_pareto_create(size_t variables, size_t objectives, const float *lower,
                                     const float *upper, mochila_pareto_evaluator *evaluate,
                                     void *context, mochila_pareto **problem,
                                     mochila_error *error) {
    struct error fault;
    if (problem)
        *problem = NULL;
    size_t size = variables * sizeof *lower;
    if (!REQUIRE(problem, &fault) || !REQUIRE(lower, &fault) || !REQUIRE(upper, &fault) ||
        !REQUIRE(evaluate, &fault) || !check_problem(variables, objectives, lower, upper, &fault))
        return api_status(false, &fault, error);
    mochila_pareto *made = *problem = calloc(1, sizeof *made + 2 * size);
    if (!made)
        return api_status(out_of_memory(&fault), &fault, error);
    made->problem = (struct pareto_problem){
        PROBLEM_CALLBACK, (uint32_t)objectives, (uint32_t)variables,
        .callback = {evaluate, context, false, memcpy(made->bounds, lower, size),
                     memcpy(made->bounds + variables, upper, size)}};
    shared_options_reset(made->shared);
    options_reset(pareto_option_specs, PARETO_OPTION_COUNT, made->own);
    return api_status(true, &fault, error);
}

void mochila_pareto_free(mochila_pareto *problem) {
    if (!problem)
        return;
    options_free(problem->shared, OPTION_COUNT);
    options_free(problem->own, PARETO_OPTION_COUNT);
    free(problem);
}

static bool set_option(mochila_pareto *problem, const char *name, const char *value,
                       struct error *error) {
    static const enum option_id shared[] = {OPTION_SEED, OPTION_TIME_LIMIT, OPTION_BACKEND,
                                            OPTION_THREADS, OPTION_MEMORY_LIMIT};
    static const char *const memories[] = {"host", "device", NULL};
    static const struct option_spec arrays = {"arrays", "WHERE", TYPE_CHOICE, .choices = memories};
    for (size_t i = 0; i < PARETO_LIBRARY_OPTION_COUNT; i++)
        if (strcmp(name, pareto_option_specs[i].name) == 0)
            return option_set(&pareto_option_specs[i], value, &problem->own[i], error);
    for (size_t i = 0; i < COUNT_OF(shared); i++)
        if (strcmp(name, option_name(shared[i])) == 0)
            return option_set(shared_option(shared[i]), value, &problem->shared[shared[i]], error);
    if (strcmp(name, arrays.name) != 0)
        return FAIL(error, ERROR_INPUT, "a search for a front has no option \"%.60s\"", name);
    uint64_t choice;
    if (!option_parse(&arrays, value, &choice, error))
        return false;
    problem->problem.callback.on_device = choice;
    return true;
}

mochila_status mochila_pareto_set(mochila_pareto *problem, const char *name, const char *value,
                                  mochila_error *error) {
    struct error fault;
    bool ok = REQUIRE(problem, &fault) && REQUIRE(name, &fault) && REQUIRE(value, &fault) &&
              set_option(problem, name, value, &fault);
    return api_status(ok, &fault, error);
}

void mochila_pareto_on_progress(mochila_pareto *problem, mochila_pareto_progress_callback *callback,
                                void *context) {
    if (!problem)
        return;
    problem->on_progress = callback;
    problem->progress_context = context;
}

struct watch {
    const mochila_pareto *problem;
    struct interruption interruption;
};

static void observe(const struct pareto_progress *progress, void *context) {
    struct watch *watch = context;
    const mochila_pareto *problem = watch->problem;
    if (problem->on_progress && !atomic_load(&watch->interruption.requested) &&
        problem->on_progress(progress->generations, progress->seconds, problem->progress_context))
        atomic_store(&watch->interruption.requested, true);
}

/* It takes the result over. */
static bool make_front(struct pareto_result *result, mochila_front **front, struct error *error) {
    size_t count = result->values.count * result->values.objectives;
    if (!(*front = malloc(sizeof **front + count * sizeof(float))))
        return out_of_memory(error);
    for (size_t i = 0; i < count; i++)
        (*front)->objectives[i] = (float)result->values.at[i];
    (*front)->result = *result;
    (*front)->result.brake.pulled = NULL; /* the flag ends with the call */
    *result = (struct pareto_result){0};
    return true;
}

static bool check_arguments(const struct comm *comm, const mochila_pareto *problem,
                            mochila_front **front, struct pareto_request *request,
                            struct session_options *wishes, struct error *error) {
    if (!problem || (!front && comm->rank == MASTER))
        return FAIL(error, ERROR_INPUT, "mochila_pareto_solve: %s is NULL",
                    problem ? "front" : "problem");
    if (!pareto_request_from(problem->shared, problem->own, PROBLEM_CALLBACK, request, wishes,
                             error))
        return false;
    enum backend_kind backend = wishes->hardware.backend;
    return !problem->problem.callback.on_device || backend == BACKEND_AUTO ||
           backend == BACKEND_CUDA ||
           FAIL(error, ERROR_INPUT, "arrays on the device need a GPU, not the backend %s",
                backend_names[backend]);
}

/* Fronts of different shapes could not be merged. */
static bool check_shapes_agree(struct comm *comm, const struct pareto_problem *problem,
                               struct error *error) {
    uint32_t shape[] = {problem->variables, problem->objectives};
    comm_broadcast(comm, shape, sizeof shape);
    return (shape[0] == problem->variables && shape[1] == problem->objectives) ||
           FAIL(error, ERROR_INPUT, "the ranks' problems differ in their variables or objectives");
}

bool mochila_private_pareto_solve(struct comm *comm, const mochila_pareto *problem,
                                  mochila_front **front, struct error *error) {
    struct pareto_request request;
    struct session_options wishes;
    struct pareto_result result;
    struct watch watch = {.problem = problem};
    if (front)
        *front = NULL;
    if (!comm_agree(comm, check_arguments(comm, problem, front, &request, &wishes, error), error) ||
        !comm_agree(comm, check_shapes_agree(comm, &problem->problem, error), error))
        return false;
    request.start = clock_seconds();
    wishes.interruption = &watch.interruption;
    request.observe = observe;
    request.context = &watch;
    struct session session;
    session_open(&session, comm, wishes);
    bool ok = pareto_solve(&session, &problem->problem, &request, &result, error) &&
              comm_agree(comm, !front || comm->rank != MASTER || make_front(&result, front, error),
                         error);
    session_close(&session);
    pareto_result_free(&result);
    return ok;
}

mochila_status mochila_pareto_solve(const mochila_pareto *problem, mochila_front **front,
                                    mochila_error *error) {
    struct error fault;
    struct comm comm = comm_alone();
    bool ok = mochila_private_pareto_solve(&comm, problem, front, &fault);
    comm_close(&comm);
    return api_status(ok, &fault, error);
}

void mochila_front_free(mochila_front *front) {
    if (front)
        pareto_result_free(&front->result);
    free(front);
}

size_t mochila_front_size(const mochila_front *front) {
    return front ? front->result.front.count : 0;
}

const float *mochila_front_objectives(const mochila_front *front, size_t point) {
    return point < mochila_front_size(front)
               ? front->objectives + point * front->result.front.objectives
               : NULL;
}

const float *mochila_front_variables(const mochila_front *front, size_t point) {
    return point < mochila_front_size(front) ? front_solution(&front->result.front, point) : NULL;
}

uint64_t mochila_front_generations(const mochila_front *front) {
    return front ? front->result.generations : 0;
}

mochila_stop mochila_front_stop(const mochila_front *front) {
    if (!front)
        return (mochila_stop)0;
    return front->result.stop == PARETO_TIME     ? MOCHILA_STOP_TIME
           : front->result.stop == PARETO_SIGNAL ? MOCHILA_STOP_CANCELLED
                                                 : MOCHILA_STOP_ITERATIONS;
}

mochila_status mochila_front_hypervolume(const mochila_front *front, const double *corner,
                                         double *volume, double *standard_error,
                                         mochila_error *error) {
    struct error fault;
    struct hypervolume measured;
    bool ok = REQUIRE(front, &fault) && REQUIRE(corner, &fault) && REQUIRE(volume, &fault) &&
              REQUIRE(standard_error, &fault);
    for (uint32_t k = 0; ok && k < front->result.values.objectives; k++)
        ok = isfinite(corner[k]) ||
             FAIL(&fault, ERROR_INPUT, "objective %u of the corner is not finite", k + 1);
    ok = ok && measure_hypervolume(&front->result.values, corner, false, USUAL_VOLUME_EFFORT,
                                   NO_BRAKE, &measured, &fault);
    if (ok) {
        *volume = measured.value;
        *standard_error = measured.standard_error;
    }
    return api_status(ok, &fault, error);
}
