#include "api/pareto_handles.h"
#include "master/share_model.h"
#include "pareto/selections.h"

static struct pareto_settings settings_of(const mochila_pareto *problem, enum pareto_method usual) {
    const struct option_value *own = problem->own, *shared = problem->options->values;
    struct option_value method = own[PARETO_OPTION_METHOD], limit = shared[OPTION_TIME_LIMIT];
    return (struct pareto_settings){
        .method = method.given ? (enum pareto_method)method.number : usual,
        .seed = shared[OPTION_SEED].number,
        .population = (uint32_t)own[PARETO_OPTION_POPULATION].number,
        .neighbours = (uint32_t)own[PARETO_OPTION_NEIGHBOURS].number,
        .samples = (uint32_t)own[PARETO_OPTION_SAMPLES].number,
        .generations = (uint32_t)own[PARETO_OPTION_GENERATIONS].number,
        .time_limit = limit.given ? option_real(limit) : (double)INFINITY};
}

static bool check_arguments(const struct session *session, const mochila_pareto *problem,
                            mochila_front **front, struct error *error) {
    if (!problem || (!front && is_master(session)))
        return FAIL(error, ERROR_INPUT, "mochila_pareto_solve: %s is NULL",
                    problem ? "front" : "problem");
    if (problem->problem.objectives == 0 && is_master(session))
        return FAIL(error, ERROR_INPUT, "the problem is empty; call mochila_pareto_load first");
    enum backend_kind backend = session->options.hardware.backend;
    return !problem->problem.callback.on_device || backend == BACKEND_AUTO ||
           backend == BACKEND_CUDA ||
           FAIL(error, ERROR_INPUT, "arrays on the device need a GPU, not the backend %s",
                backend_names[backend]);
}

/* Collective. An evaluator cannot be sent, and fronts of different shapes could not be merged. */
static bool share_problem(struct comm *comm, const mochila_pareto *given,
                          struct pareto_problem *problem, struct input *knapsack,
                          struct error *error) {
    struct pareto_problem own = *problem = given->problem;
    comm_broadcast(comm, problem, sizeof *problem);
    problem->callback = own.callback;
    problem->knapsack = knapsack;
    bool same = own.kind == problem->kind && own.variables == problem->variables &&
                own.objectives == problem->objectives;
    if (!comm_agree(comm,
                    same || (own.objectives == 0 && problem->kind != PROBLEM_CALLBACK) ||
                        FAIL(error, ERROR_INPUT,
                             "the ranks' problems differ in their variables or objectives"),
                    error))
        return false;
    if (comm->rank == MASTER)
        *knapsack = given->input;
    return problem->kind != PROBLEM_KNAPSACK || share_model(&knapsack->model, comm, error);
}

bool make_report(mochila_front *front, const mochila_pareto *problem, struct pareto_report *report,
                 struct error *error) {
    const char *corner = problem->own[PARETO_OPTION_HYPERVOLUME_FROM].text;
    if (front->shape.kind != problem->problem.kind ||
        front->shape.variables != problem->problem.variables ||
        front->shape.has_counts != problem->problem.has_counts ||
        front->result.front.objectives != problem->problem.objectives)
        return FAIL(error, ERROR_INPUT, "the front is for another problem");
    *report = problem->report;
    report->result = &front->result;
    report->name_cell = realloc(front->name_cell, name_cell_size(&problem->input));
    if (!report->name_cell)
        return out_of_memory(error);
    front->name_cell = report->name_cell;
    report->measures = &front->measures;
    front->measured =
        front->measured || (check_corner(corner, problem->problem.objectives, error) &&
                            measure_front(report, corner, error));
    return front->measured;
}

/* It takes the result over. A loaded problem's front is measured now, within the run's limits. */
static bool make_front(double start, const mochila_pareto *problem, struct pareto_result *result,
                       mochila_front **made, struct error *error) {
    uint32_t objectives = result->values.objectives;
    size_t count = result->values.count * objectives;
    mochila_front *front = *made = malloc(sizeof *front + count * sizeof(float));
    struct pareto_report report;
    if (!front)
        return out_of_memory(error);
    *front = (mochila_front){*result, problem->problem, .measured = false};
    *result = (struct pareto_result){0};
    for (uint32_t k = 0; k < objectives; k++)
        front->negated[k] = problem->input.model.objectives[k].minimised;
    for (size_t i = 0; i < count; i++)
        front->objectives[i] = (float)own_sign(&problem->report, (uint32_t)(i % objectives),
                                               front->result.values.at[i]);
    bool ok = front->shape.kind == PROBLEM_CALLBACK || make_report(front, problem, &report, error);
    front->result.brake = NO_BRAKE;
    front->result.total_seconds = clock_seconds() - start;
    return ok;
}

mochila_status mochila_pareto_solve_on(mochila_ranks *ranks, const mochila_pareto *problem,
                                       mochila_front **front, mochila_error *error) {
    mochila_options defaults;
    const mochila_options *options =
        options_or_defaults(problem ? problem->options : NULL, &defaults);
    double start = clock_start(options);
    struct comm alone;
    struct session session;
    struct pareto_problem shared; /* the master's, unless this rank has an evaluator */
    struct input knapsack = {0};  /* likewise */
    struct pareto_result result = {0};
    mochila_front *made = NULL;
    struct error fault;
    bool ok = open_session(&session, ranks, &alone, options, &fault) &&
              check_arguments(&session, problem, front, &fault);
    ok = comm_agree(session.comm, ok, &fault) &&
         share_problem(session.comm, problem, &shared, &knapsack, &fault) &&
         pareto_solve(&session, &shared, settings_of(problem, usual_method(&shared)), start,
                      &result, &fault) &&
         comm_agree(session.comm,
                    !is_master(&session) || make_front(start, problem, &result, &made, &fault),
                    &fault);
    if (!is_master(&session))
        input_free(&knapsack);
    session_close(&session);
    comm_close(&alone);
    pareto_result_free(&result);
    if (!ok)
        mochila_front_free(made);
    if (front)
        *front = ok ? made : NULL;
    return api_status(ok, &fault, error);
}

mochila_status mochila_pareto_solve(const mochila_pareto *problem, mochila_front **front,
                                    mochila_error *error) {
    return mochila_pareto_solve_on(NULL, problem, front, error);
}

void mochila_front_free(mochila_front *front) {
    if (!front)
        return;
    pareto_result_free(&front->result);
    free(front->name_cell);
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
    return point < mochila_front_size(front) && front->shape.kind != PROBLEM_KNAPSACK
               ? front_solution(&front->result.front, point)
               : NULL;
}

int64_t mochila_front_count(const mochila_front *front, size_t point, size_t item) {
    if (point >= mochila_front_size(front) || front->shape.kind != PROBLEM_KNAPSACK ||
        item >= front->shape.variables)
        return 0;
    return count_in(&front->shape, front_solution(&front->result.front, point), (uint32_t)item);
}

int mochila_front_takes(const mochila_front *front, size_t point, size_t item) {
    return mochila_front_count(front, point, item) != 0;
}

uint64_t mochila_front_generations(const mochila_front *front) {
    return front ? front->result.generations : 0;
}

mochila_stop mochila_front_stop(const mochila_front *front) {
    if (!front)
        return (mochila_stop)0;
    return front->result.stop == PARETO_TIME     ? MOCHILA_STOP_TIME
           : front->result.stop == PARETO_SIGNAL ? MOCHILA_STOP_CANCELLED
           : front->result.stop == PARETO_PROOF  ? MOCHILA_STOP_PROOF
                                                 : MOCHILA_STOP_ITERATIONS;
}

mochila_status mochila_front_hypervolume(const mochila_front *front, const double *corner,
                                         double *volume, double *standard_error,
                                         mochila_error *error) {
    struct error fault;
    struct hypervolume measured;
    bool ok = REQUIRE(front, &fault) && REQUIRE(corner, &fault) && REQUIRE(volume, &fault) &&
              REQUIRE(standard_error, &fault);
    double signed_corner[MAX_OBJECTIVES];
    for (uint32_t k = 0; ok && k < front->result.values.objectives; k++) {
        signed_corner[k] = front->negated[k] ? -corner[k] : corner[k];
        ok = isfinite(corner[k]) ||
             FAIL(&fault, ERROR_INPUT, "objective %u of the corner is not finite", k + 1);
    }
    ok = ok && measure_hypervolume(&front->result.values, signed_corner,
                                   front->shape.kind == PROBLEM_KNAPSACK, USUAL_VOLUME_EFFORT,
                                   NO_BRAKE, &measured, &fault);
    if (ok) {
        *volume = measured.value;
        *standard_error = measured.standard_error;
    }
    return api_status(ok, &fault, error);
}
