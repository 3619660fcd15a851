#include "master/solve.h"

#include "core/check.h"
#include "core/clock.h"
#include "core/decimal.h"
#include "master/advice.h"
#include "master/master.h"
#include "master/strategy.h"
#include "worker/worker.h"

#include <math.h>
#include <stdlib.h>

/* What CUDA's start costs at worst, and how long a run of unknown length goes on without it. */
static const double CUDA_START_SECONDS = 1, CPU_TRIAL_SECONDS = 0.1;

/* The longest sleeps between looks for messages. A busy worker has its next range already. */
static const double MASTER_PAUSE = 0.001, WORKER_PAUSE = 0.004;

struct briefing {
    struct job job;
    struct worker_orders orders;
};

struct session {
    struct comm *comm;
    const struct request *request;
    struct station station;
    struct briefing briefing;
    void *received_plan;
    struct worker worker;
    /* On the master. */
    const struct instance *instance;
    const struct strategy *strategy;
    void *method;
    uint64_t iterations;
    struct lane_pace *paces;
    struct master master;
    struct result result;
};

static bool is_master(const struct session *session) {
    return session->comm->rank == MASTER;
}

static struct worker_orders plan_hardware(const struct session *session) {
    const struct request *request = session->request;
    struct worker_orders orders = {GPU_NEVER, 0, request->schedule == SCHEDULE_STATIC};
    if (request->hardware.backend == BACKEND_CUDA)
        orders.gpu_timing = GPU_BEFORE_SEARCH;
    if (request->hardware.backend != BACKEND_AUTO)
        return orders;
    double threads = (double)session->comm->size * session->station.summary.threads;
    double time_left = request->deadline - clock_seconds();
    double on_cpus =
        (double)session->iterations * session->briefing.job.iteration_seconds / threads;
    bool may_end_early = request->target != NO_TARGET;
    if (fmin(on_cpus, time_left) < CUDA_START_SECONDS / 2)
        return orders;
    if (!may_end_early && time_left > 3 * CUDA_START_SECONDS)
        orders.gpu_timing = GPU_BEFORE_SEARCH;
    else if (!orders.one_lane_only)
        orders.gpu_timing = GPU_DURING_SEARCH;
    orders.gpu_delay = may_end_early ? CPU_TRIAL_SECONDS : 0;
    return orders;
}

static bool settle_limits(struct session *session, struct error *error) {
    const struct request *request = session->request;
    bool ends_anyway = request->iterations || isfinite(request->deadline);
    session->iterations = request->iterations ? request->iterations : UNLIMITED_ITERATIONS;
    if (!ends_anyway && request->target == NO_TARGET)
        session->iterations = session->strategy->default_iterations;
    int64_t bound = session->strategy->bound(session->method);
    if (request->target == NO_TARGET || request->target <= bound)
        return true;
    char text[DECIMAL_TEXT_SIZE];
    decimal_format(bound, session->instance->value_scale.places, text);
    if (!ends_anyway)
        return FAIL(error, ERROR_INPUT,
                    "--target can never be reached, as no solution is worth more than %s; lower "
                    "it, or add --iterations or --time-limit",
                    text);
    warn_user(request->warnings, "--target cannot be reached: no solution is worth more than %s",
              text);
    return true;
}

static bool prepare(struct session *session, struct error *error) {
    struct result *result = &session->result;
    result->rank_count = session->comm->size;
    result->ranks = calloc(result->rank_count, sizeof *result->ranks);
    result->weights = calloc(session->instance->constraint_count, sizeof *result->weights);
    session->paces = calloc((size_t)result->rank_count * LANES_PER_RANK, sizeof *session->paces);
    if (!result->ranks || !result->weights || !session->paces)
        return out_of_memory(error);
    struct job *job = &session->briefing.job;
    job->target = session->request->target;
    session->strategy = &classic_strategy;
    session->method = session->strategy->prepare(session->instance, session->request, job, error);
    if (!session->method || !settle_limits(session, error))
        return false;
    session->briefing.orders = plan_hardware(session);
    return true;
}

static bool broadcast_job(struct session *session, struct error *error) {
    struct job *job = &session->briefing.job;
    comm_broadcast(session->comm, &session->briefing, sizeof session->briefing);
    if (!is_master(session))
        job->plan = session->received_plan = malloc(job->plan_size);
    if (!comm_agree(session->comm, job->plan || out_of_memory(error), error))
        return false;
    comm_broadcast(session->comm, (void *)job->plan, job->plan_size);
    return true;
}

static void gather_summaries(struct session *session) {
    comm_gather(session->comm, &session->station.summary, sizeof session->station.summary,
                session->result.ranks);
}

static bool open_search(struct session *session, struct error *error) {
    struct comm *comm = session->comm;
    const struct request *request = session->request;
    struct lane_pace paces[LANES_PER_RANK];
    if (!comm_agree(comm,
                    worker_open(&session->worker, &session->station, &session->briefing.job,
                                session->briefing.orders, paces, error),
                    error))
        return false;
    comm_gather(comm, paces, sizeof paces, session->paces);
    gather_summaries(session);
    if (!is_master(session))
        return comm_agree(comm, true, error);
    advise_on_placement(session->result.ranks, comm->size, request->hardware, request->warnings);
    return comm_agree(
        comm,
        master_open(&session->master, comm, request, session->iterations, session->paces, error),
        error);
}

static bool handle_messages(struct session *session) {
    bool any = false;
    /* A flood of reports must not keep the master from its clock and its own lanes. */
    struct message *message;
    for (int i = 0; i < 64 && (message = comm_receive(session->comm)) != NULL; i++, any = true) {
        if (message->tag >= TAG_REPORT)
            master_handle(&session->master, message);
        else
            worker_handle(&session->worker, message);
        free(message);
    }
    return any;
}

static void run_search(struct session *session) {
    struct worker *worker = &session->worker;
    const atomic_bool *interrupted = session->request->interrupted;
    double longest = is_master(session) && session->comm->size > 1 ? MASTER_PAUSE : WORKER_PAUSE;
    if (is_master(session))
        master_begin(&session->master);
    for (double last_news = clock_seconds();;) {
        if (interrupted && atomic_load(interrupted))
            worker_halt(worker);
        if (is_master(session))
            master_poll(&session->master);
        bool news = handle_messages(session);
        news |= worker_poll(worker);
        if (is_master(session) ? master_is_done(&session->master) : worker->finished)
            return;
        double now = clock_seconds();
        if (news)
            last_news = now;
        else
            doorbell_wait(&session->station.bell,
                          worker->ranges_held ? longest : polling_pause(now - last_news, longest));
    }
}

static bool conclude(struct session *session, struct best winner, struct error *error) {
    const struct strategy *strategy = session->strategy;
    struct result *result = &session->result;
    result->method = strategy->method;
    result->revision = strategy->revision;
    result->stop = session->master.stop;
    result->iterations = session->master.finished;
    result->best_iteration = winner.iteration;
    result->bound = strategy->bound(session->method);
    advise_on_failed_gpus(result->ranks, result->rank_count, session->request->warnings);
    if (!strategy->replay(session->method, winner.iteration, &result->selection, &result->value,
                          error))
        return false;
    struct error fault;
    if (!check_selection(session->instance, &result->selection, result->value, result->weights,
                         &fault))
        return FAIL(error, ERROR_RUN, "internal error: the answer fails its check: %s",
                    fault.message);
    if (winner.iteration != NO_ITERATION &&
        winner.score != min_i64(result->value, session->request->target))
        return FAIL(error, ERROR_RUN,
                    "internal error: the best iteration does not repeat its value");
    return result->value <= result->bound ||
           FAIL(error, ERROR_RUN, "internal error: the answer is above its bound");
}

static bool run_session(struct session *session, deliver_function *deliver, void *context,
                        struct error *error) {
    struct comm *comm = session->comm;
    double start = clock_seconds();
    if (!station_open(&session->station, comm, session->request->hardware, error) ||
        !comm_agree(comm, !is_master(session) || prepare(session, error), error) ||
        !broadcast_job(session, error) || !open_search(session, error))
        return false;
    session->result.prepare_seconds = clock_seconds() - start;
    run_search(session);
    struct best winner = comm_reduce_best(comm, session->worker.best);
    session->result.search_seconds = clock_seconds() - start - session->result.prepare_seconds;
    gather_summaries(session);
    *error = session->worker.error;
    return comm_agree(comm, error->kind == ERROR_NONE, error) &&
           comm_agree(comm,
                      !is_master(session) || (conclude(session, winner, error) &&
                                              deliver(&session->result, context, error)),
                      error);
}

bool solve(struct comm *comm, const struct instance *instance, const struct request *request,
           deliver_function *deliver, void *context, struct error *error) {
    struct session session = {.comm = comm, .request = request, .instance = instance};
    bool ok = run_session(&session, deliver, context, error);
    worker_close(&session.worker);
    station_close(&session.station);
    master_close(&session.master);
    if (session.method)
        session.strategy->close(session.method);
    free(session.received_plan);
    free(session.paces);
    result_free(&session.result);
    return ok;
}
