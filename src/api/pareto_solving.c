#include "api/pareto_handles.h"
#include "core/arrays.h"
#include "master/share_model.h"
#include "pareto/robots/robot.h"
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
        .time_limit = limit.given ? option_real(limit) : (double)INFINITY,
        .batch = problem->batch,
        .migration = (uint32_t)own[PARETO_OPTION_MIGRATE].number,
        .spreads = own[PARETO_OPTION_SPREAD].number ||
                   (problem->evaluates && is_costly(problem->problem.kind)),
        .is_saved = shared[OPTION_CHECKPOINT].given,
        .evaluates = problem->evaluates,
        .checkpoint = shared[OPTION_CHECKPOINT].text,
        .checkpoint_interval = option_real(shared[OPTION_CHECKPOINT_INTERVAL]),
        .keeps_history = own[PARETO_OPTION_HISTORY].number};
}

/* Collective. Ranks that work together need the same settings, but for the size of their calls. */
static struct pareto_settings share_settings(struct comm *comm, struct pareto_settings own) {
    struct pareto_settings masters = own;
    comm_broadcast(comm, &masters, sizeof masters);
    if (comm->rank == MASTER)
        return own;
    masters.batch = own.batch;
    if (masters.migration || masters.spreads || masters.is_saved || masters.evaluates)
        own = masters;
    else
        own.migration = own.spreads = own.is_saved = own.evaluates = false;
    own.checkpoint = NULL;
    own.keeps_history = false;
    return own;
}

static bool check_evaluation(const mochila_pareto *problem, struct error *error) {
    for (enum pareto_option option = 0; option <= PARETO_OPTION_HISTORY; option++)
        if (problem->own[option].given && option != PARETO_OPTION_SPREAD &&
            (option != PARETO_OPTION_HISTORY || problem->own[option].number))
            return FAIL(error, ERROR_INPUT, "--evaluate runs no search, so --%s has no place",
                        pareto_option_specs[option].name);
    return !problem->options->values[OPTION_CHECKPOINT].given ||
           FAIL(error, ERROR_INPUT, "--evaluate runs no search, so --checkpoint has no place");
}

static bool prepare_on_master(const mochila_pareto *problem, struct pareto_settings *settings,
                              struct file_lock *lock, struct error *error) {
    const char *corner = problem->own[PARETO_OPTION_HYPERVOLUME_FROM].text;
    return (!settings->evaluates || check_evaluation(problem, error)) &&
           (!settings->keeps_history ||
            fix_corner(&problem->report, corner, settings->corner, error)) &&
           claim_checkpoint(problem->options, lock, error);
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

/* Collective. Gives the other ranks a copy of the master's bytes, for them to free. */
static bool share_bytes(struct comm *comm, void **bytes, size_t size, struct error *error) {
    if (comm->rank != MASTER)
        *bytes = malloc(size);
    if (!comm_agree(comm, *bytes || out_of_memory(error), error))
        return false;
    comm_broadcast(comm, *bytes, size);
    return true;
}

/* Collective. Only islands need the vectors to start from. */
static bool share_robot_and_start(struct comm *comm, struct pareto_problem *problem,
                                  const struct pareto_settings *settings, struct error *error) {
    size_t size = (size_t)problem->given.count * problem->variables * sizeof(float);
    bool shares_start = size > 0 && !settings->spreads && !settings->evaluates;
    if (comm->rank != MASTER && settings->evaluates && !settings->spreads)
        problem->given.count = 0;
    return (problem->kind != PROBLEM_ROBOT ||
            share_bytes(comm, (void **)&problem->robot, sizeof *problem->robot, error)) &&
           (!shares_start || share_bytes(comm, (void **)&problem->given.at, size, error));
}

/* Collective. An evaluator cannot be sent, and fronts of different shapes could not be merged. */
static bool share_problem(struct comm *comm, const mochila_pareto *given,
                          struct pareto_problem *problem, struct input *knapsack,
                          struct error *error) {
    struct pareto_problem own = *problem = given->problem;
    problem->robot_seed = given->options->values[OPTION_SEED].number;
    comm_broadcast(comm, problem, sizeof *problem);
    if (comm->rank != MASTER)
        problem->robot = NULL, problem->given.at = NULL;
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
        front->negated[k] = is_negated(&problem->report, k);
    for (size_t i = 0; i < count; i++)
        front->objectives[i] = (float)own_sign(&problem->report, (uint32_t)(i % objectives),
                                               front->result.values.at[i]);
    bool ok = front->shape.kind == PROBLEM_CALLBACK || make_report(front, problem, &report, error);
    front->result.brake = NO_BRAKE;
    front->result.total_seconds = clock_seconds() - start;
    return ok;
}

static bool solve_together(struct session *session, const mochila_pareto *problem, double start,
                           struct pareto_result *result, struct error *error) {
    struct comm *comm = session->comm;
    struct pareto_problem shared; /* the master's, unless this rank has an evaluator */
    struct input knapsack = {0};  /* likewise */
    struct file_lock lock = {0};
    bool ok = share_problem(comm, problem, &shared, &knapsack, error);
    if (ok) {
        struct pareto_settings settings =
            share_settings(comm, settings_of(problem, usual_method(&shared)));
        ok = comm_agree(comm,
                        !is_master(session) || prepare_on_master(problem, &settings, &lock, error),
                        error) &&
             share_robot_and_start(comm, &shared, &settings, error) &&
             pareto_solve(session, &shared, settings, start, result, error);
    }
    file_lock_release(&lock);
    if (!is_master(session)) {
        input_free(&knapsack);
        free(shared.robot);
        free(shared.given.at);
    }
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
    struct pareto_result result = {0};
    mochila_front *made = NULL;
    struct error fault;
    bool ok = open_session(&session, ranks, &alone, options, &fault) &&
              check_arguments(&session, problem, front, &fault);
    ok = comm_agree(session.comm, ok, &fault) &&
         solve_together(&session, problem, start, &result, &fault) &&
         comm_agree(session.comm,
                    !is_master(&session) || make_front(start, problem, &result, &made, &fault),
                    &fault);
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

const mochila_generation *mochila_front_history(const mochila_front *front, size_t *count) {
    bool is_kept = front && front->result.settings.keeps_history;
    if (count)
        *count = is_kept ? front->result.history.count : 0;
    return is_kept ? front->result.history.rows : NULL;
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
