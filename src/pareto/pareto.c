/* One rank's island, from its hardware to the master's checked front. */
#include "pareto/pareto.h"

#include "core/arrays.h"
#include "core/random.h"
#include "master/conflict.h"
#include "pareto/exchange.h"
#include "pareto/search.h"
#include "pareto/selections.h"
#include "pareto/settings.h"
#include "report/result.h"
#include "session/advice.h"
#include "session/losses.h"

#include <math.h>

/* Another island may take so many seconds for a step, and so many times this one's longest. */
static const double LEAST_PATIENCE = 30, PATIENT_STEPS = 10;

struct pareto_run {
    struct session *session;
    double start; /* from which a time limit counts */
    bool limit_is_given;
    double longest_step;
    size_t points_shown;
    struct pareto_result *result;
    struct island island;
    const struct front_search *search;
    void *state;
    struct front_progress progress;
    struct exchange exchange;
};

/* The master keeps the seed, so its island is the run of one process. */
static uint64_t island_seed(uint64_t seed, uint32_t rank) {
    philox4x32_ctr_t block = random_block(seed, rank, UINT32_MAX, 0);
    return rank == MASTER ? seed : (uint64_t)block.v[0] << 32 | block.v[1];
}

static bool needs_gpu(const struct pareto_run *run) {
    const struct pareto_problem *problem = run->island.problem;
    return run->session->options.hardware.backend == BACKEND_CUDA ||
           (problem->kind == PROBLEM_CALLBACK && problem->callback.on_device);
}

static bool find_device(struct pareto_run *run, struct error *error) {
    struct session *session = run->session;
    if (needs_gpu(run) && run->island.settings.method == PARETO_EXACT)
        return FAIL(error, ERROR_INPUT, "--backend cuda: the exact method runs on threads alone");
    bool wanted = needs_gpu(run) || (session->options.hardware.backend == BACKEND_AUTO &&
                                     worth_a_gpu(run->island.problem, &run->island.settings));
    session->finder.may_share = needs_gpu(run);
    if ((run->island.device = session_find_gpu(session, wanted)) != NO_DEVICE) {
        session->summary.backend = BACKEND_CUDA;
        return true;
    }
    return !needs_gpu(run) ||
           FAIL(error, ERROR_INPUT, "%s: %s",
                run->session->options.hardware.backend == BACKEND_CUDA ? "--backend cuda"
                                                                       : "arrays on the device",
                session->summary.gpu_trouble);
}

/* A seed gives the same front on any hardware, so a card that fails costs only time. */
static bool reopen_on_cores(struct pareto_run *run, struct error *error) {
    note_failed_gpu(&run->session->summary, error->message);
    run->island.device = NO_DEVICE;
    run->search->close(run->state);
    return run->search->open(memset(run->state, 0, run->search->state_size), &run->island, error);
}

static bool open_search(struct pareto_run *run, struct error *error) {
    enum pareto_method method = run->island.settings.method;
    run->search = is_evolutionary(method)  ? &evolution_search
                  : method == PARETO_GRASP ? &grasp_search
                                           : &exact_search;
    if (!(run->state = calloc(1, run->search->state_size)))
        return out_of_memory(error);
    return run->search->open(run->state, &run->island, error) ||
           (run->island.device != NO_DEVICE && !needs_gpu(run) && reopen_on_cores(run, error));
}

static bool open_island(struct pareto_run *run, struct error *error) {
    struct comm *comm = run->session->comm;
    struct island *island = &run->island;
    struct pareto_result *result = run->result;
    island->settings = result->settings;
    island->settings.seed = island_seed(result->settings.seed, comm->rank);
    island->memory = session_memory(run->session) / comm->node_size;
    /* The method's own limit leaves out the time to read. */
    double start = run->limit_is_given ? run->start : clock_seconds();
    island->brake = pump_brake(&run->session->pump, start + result->settings.time_limit);
    if (!find_device(run, error))
        return false;
    if (comm->rank == MASTER) {
        result->rank_count = comm->size;
        if (!NEW_ARRAY(result->ranks, comm->size) || !NEW_ARRAY(run->exchange.endings, comm->size))
            return out_of_memory(error);
    }
    run->exchange.ranks = result->ranks;
    island->team = session_team(run->session, error);
    return island->team != NULL;
}

static void observe(struct pareto_run *run, const struct front_progress *progress, double began) {
    double now = clock_seconds(), left = run->island.brake.deadline - now;
    double done = (double)progress->generations, wanted = run->island.settings.generations;
    if (done > 0 && wanted < UNLIMITED_GENERATIONS)
        left = fmin(left, (now - began) * (wanted - done) / done);
    bool improved =
        !is_evolutionary(run->island.settings.method) && progress->points != run->points_shown;
    run->points_shown = progress->points;
    if (is_master(run->session))
        session_show_progress(run->session, (mochila_progress){.value = -1,
                                                               .proof_done = NAN,
                                                               .proof_seconds_left = NAN,
                                                               .iterations = progress->generations,
                                                               .seconds = now - run->start,
                                                               .improved = improved,
                                                               .best_iteration = NO_ITERATION,
                                                               .seconds_left = fmax(left, 0),
                                                               .points = progress->points});
}

static bool search(struct pareto_run *run, struct error *error) {
    struct pump *pump = &run->session->pump;
    struct front_progress progress = {.band = {INT64_MIN, INT64_MAX}};
    double began = clock_seconds();
    bool ok = true;
    for (double step = began;
         !progress.stop && (ok = run->search->advance(run->state, &progress, error));
         step = clock_seconds()) {
        run->longest_step = fmax(run->longest_step, clock_seconds() - step);
        pump_poll(pump);
        if (!progress.stop && pump->halt)
            progress.stop = PARETO_SIGNAL;
        if (!progress.stop && clock_seconds() >= run->island.brake.deadline)
            progress.stop = PARETO_TIME;
        observe(run, &progress, began);
    }
    if (progress.thinned && is_master(run->session))
        warn_user(&run->session->options.warnings,
                  "the front was thinned to fit --population %u; a larger one keeps more",
                  run->island.settings.population);
    run->progress = progress;
    run->result->generations = run->session->summary.iterations = progress.generations;
    run->result->search_seconds += clock_seconds() - began;
    return ok && run->search->collect(run->state, &run->result->front, error);
}

/* The population is lost with its card. A caller's evaluator may be what has failed. */
static bool search_anywhere(struct pareto_run *run, struct error *error) {
    if (search(run, error))
        return true;
    if (run->island.device == NO_DEVICE || run->island.problem->kind == PROBLEM_CALLBACK)
        return false;
    front_free(&run->result->front);
    return reopen_on_cores(run, error) && search(run, error);
}

static bool gather_fronts(struct pareto_run *run, bool ok, struct error *error) {
    struct pareto_result *result = run->result;
    struct pump *pump = &run->session->pump;
    struct error later;
    run->exchange.deadline = run->island.brake.deadline;
    run->exchange.patience = LEAST_PATIENCE + PATIENT_STEPS * run->longest_step;
    if (!ok) {
        pump_fail(pump, error);
        front_free(&result->front);
    }
    ok &= exchange_finish(&run->exchange, run->session, &result->front, &run->progress,
                          ok ? error : &later);
    result->stop = is_master(run->session) ? exchange_stop(&run->exchange, result->rank_count)
                                           : run->progress.stop;
    if (pump->halt && run->session->comm->size > 1) /* some island may have been cut short */
        result->stop = PARETO_SIGNAL;
    if (is_master(run->session)) {
        const struct warnings *warnings = &run->session->options.warnings;
        mark_lost_ranks(run->session->comm, result->ranks);
        warn_of_lost_ranks(run->session->comm, warnings);
        advise_on_failed_gpus(result->ranks, result->rank_count, warnings);
    }
    return ok;
}

static bool find_conflict(const struct input *input, struct pareto_result *result,
                          struct error *error) {
    struct conflict conflict;
    bool ok = conflict_find(&conflict, &input->model, result->brake, error) &&
              name_conflict(input, &conflict, &result->conflict, error);
    selection_free(&conflict.rows);
    return ok;
}

static bool finish_front(const struct island *island, struct pareto_result *result,
                         struct error *error) {
    const struct pareto_problem *problem = island->problem;
    struct front *front = &result->front;
    bool knapsack = problem->kind == PROBLEM_KNAPSACK;
    if ((result->rank_count > 1 && !front_prune(front, NO_BRAKE, error)) ||
        !front_sort(front, error) ||
        (knapsack && !check_front(problem, front, island->team, error)) ||
        !points_create(&result->values, front->count, front->objectives, error))
        return false;
    if (is_infeasible(result))
        return find_conflict(problem->knapsack, result, error);
    for (uint32_t k = 0; k < front->objectives; k++) {
        double unit = knapsack ? pow(10, problem->knapsack->model.objectives[k].scale.places) : 1;
        for (size_t i = 0; i < front->count; i++) {
            int64_t key = front_point(front, i)[k];
            point_at(&result->values, i)[k] = knapsack ? (double)key / unit : cost_of_key(key);
        }
    }
    return true;
}

bool pareto_solve(struct session *session, const struct pareto_problem *problem,
                  struct pareto_settings settings, double start, struct pareto_result *result,
                  struct error *error) {
    struct comm *comm = session->comm;
    double began = clock_seconds();
    *result = (struct pareto_result){
        settings, .front = empty_front(problem->objectives, solution_size(problem)),
        .read_seconds = began - start};
    if (!comm_agree(comm, pareto_fill_defaults(problem, &result->settings, error), error))
        return false;
    struct pareto_run run = {
        session, start, isfinite(settings.time_limit), .result = result,
        .island = {problem, .number = comm->rank, .count = comm->size, .device = NO_DEVICE}};
    session->pump.handle = exchange_handle;
    session->pump.context = &run.exchange;
    bool ok = session_divide_cores(session, false, error) &&
              comm_agree(comm, open_island(&run, error), error);
    if (ok) {
        ok = open_search(&run, error);
        result->prepare_seconds = clock_seconds() - began;
        ok = gather_fronts(&run, ok && search_anywhere(&run, error), error);
        const struct mochila_canceller *canceller = session->options.canceller;
        result->brake = (struct brake){.deadline = session->pump.halt ? -(double)INFINITY
                                                                      : run.island.brake.deadline,
                                       .pulled = canceller ? &canceller->requested : NULL};
        ok = comm_agree(
            comm, ok && (comm->rank != MASTER || finish_front(&run.island, result, error)), error);
    }
    if (run.state)
        run.search->close(run.state);
    free(run.state);
    free(run.exchange.endings);
    return ok;
}

void pareto_result_free(struct pareto_result *result) {
    front_free(&result->front);
    free(result->values.at);
    free(result->ranks);
    names_free(&result->conflict);
    *result = (struct pareto_result){0};
}
