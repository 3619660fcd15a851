/* One rank's island, from its hardware to the master's checked front. */
#include "pareto/pareto.h"

#include "core/arrays.h"
#include "core/random.h"
#include "master/conflict.h"
#include "pareto/costly/spread.h"
#include "pareto/exchange.h"
#include "pareto/migration.h"
#include "pareto/selections.h"
#include "pareto/settings.h"
#include "report/result.h"
#include "session/advice.h"
#include "session/losses.h"

#include <math.h>

/* Another island may take so many seconds for a step, and so many times this one's longest. */
static const double LEAST_PATIENCE = 30, PATIENT_STEPS = 10;

struct pareto_run {
    struct island_run own;
    double start; /* from which a time limit counts */
    bool limit_is_given;
    struct pareto_result *result;
    struct front_progress progress;
    struct front_checkpoint checkpoint;
    struct spreading spread;
    struct exchange exchange;

    /* For the progress that is shown. */
    size_t points_shown;
    double paced_from, done_before; /* a time, and the generations by then */
};

/* The master keeps the seed, so its island is the run of one process. */
static uint64_t island_seed(uint64_t seed, uint32_t rank) {
    philox4x32_ctr_t block = random_block(seed, rank, UINT32_MAX, 0);
    return rank == MASTER ? seed : (uint64_t)block.v[0] << 32 | block.v[1];
}

static bool needs_gpu(const struct pareto_run *run) {
    const struct pareto_problem *problem = run->own.island.problem;
    return run->own.session->options.hardware.backend == BACKEND_CUDA ||
           (problem->kind == PROBLEM_CALLBACK && problem->callback.on_device);
}

static bool find_device(struct pareto_run *run, struct error *error) {
    struct session *session = run->own.session;
    if (needs_gpu(run) && run->own.island.settings.method == PARETO_EXACT)
        return FAIL(error, ERROR_INPUT, "--backend cuda: the exact method runs on threads alone");
    bool wanted = needs_gpu(run) || (session->options.hardware.backend == BACKEND_AUTO &&
                                     worth_a_gpu(run->own.island.problem, &run->own.island.settings,
                                                 session->summary.threads));
    session->finder.may_share = needs_gpu(run);
    if ((run->own.island.device = session_find_gpu(session, wanted)) != NO_DEVICE) {
        session->summary.backend = BACKEND_CUDA;
        return true;
    }
    return !needs_gpu(run) ||
           FAIL(error, ERROR_INPUT, "%s: %s",
                run->own.session->options.hardware.backend == BACKEND_CUDA ? "--backend cuda"
                                                                           : "arrays on the device",
                session->summary.gpu_trouble);
}

/* A seed gives the same front on any hardware, so a card that fails costs only time. */
static bool reopen_on_cores(struct pareto_run *run, struct error *error) {
    note_failed_gpu(&run->own.session->summary, error->message);
    run->own.island.device = NO_DEVICE;
    run->own.search->close(run->own.state);
    return run->own.search->open(memset(run->own.state, 0, run->own.search->state_size),
                                 &run->own.island, error);
}

static const struct front_search *search_for(const struct island *island) {
    enum pareto_method method = island->settings.method;
    return island->number >= island->count ? &serving_search
           : island->settings.evaluates    ? &scoring_search
           : is_evolutionary(method)       ? &evolution_search
           : method == PARETO_GRASP        ? &grasp_search
                                           : &exact_search;
}

static bool open_search(struct pareto_run *run, struct error *error) {
    run->own.search = search_for(&run->own.island);
    if (!(run->own.state = calloc(1, run->own.search->state_size)))
        return out_of_memory(error);
    return run->own.search->open(run->own.state, &run->own.island, error) ||
           (run->own.island.device != NO_DEVICE && !needs_gpu(run) && reopen_on_cores(run, error));
}

static bool open_island(struct pareto_run *run, struct error *error) {
    struct comm *comm = run->own.session->comm;
    struct island *island = &run->own.island;
    struct pareto_result *result = run->result;
    island->settings = result->settings;
    island->settings.seed = island_seed(result->settings.seed, comm->rank);
    island->memory = session_memory(run->own.session) / comm->node_size;
    /* The method's own limit leaves out the time to read. */
    double start = run->limit_is_given ? run->start : clock_seconds();
    island->brake = pump_brake(&run->own.session->pump, start + result->settings.time_limit);
    if (!find_device(run, error))
        return false;
    if (comm->rank == MASTER) {
        result->rank_count = comm->size;
        if (!NEW_ARRAY(result->ranks, comm->size) || !NEW_ARRAY(run->exchange.endings, comm->size))
            return out_of_memory(error);
    }
    run->exchange.ranks = result->ranks;
    memcpy(result->history.corner, result->settings.corner, sizeof result->history.corner);
    island->history = result->settings.keeps_history ? &result->history : NULL;
    if ((island->spread = island->count < comm->size ? &run->spread : NULL) &&
        !spread_open(island->spread, run->own.session, &run->own.inbox, error))
        return false;
    if (comm->rank == MASTER && result->settings.is_saved &&
        !checkpoint_open(&run->checkpoint, &run->own, error))
        return false;
    island->team = session_team(run->own.session, error);
    return island->team != NULL;
}

/* The pace is that since the first news, as a resumed run has generations that took it no time. */
static double seconds_left(struct pareto_run *run, const struct front_progress *progress,
                           double now) {
    const struct island *island = &run->own.island;
    double done = (double)progress->generations, left = island->brake.deadline - now;
    double wanted = island->settings.evaluates ? 1 : island->settings.generations;
    if (progress->evaluations > 0)
        done += (double)progress->evaluated / progress->evaluations - progress->is_initial;
    if (isnan(run->done_before))
        run->done_before = done, run->paced_from = now;
    if (done > run->done_before && wanted < UNLIMITED_GENERATIONS)
        left = fmin(left, (now - run->paced_from) * (wanted - done) / (done - run->done_before));
    return fmax(left, 0);
}

static void observe(struct pareto_run *run, const struct front_progress *progress) {
    double now = clock_seconds();
    bool improved =
        !is_evolutionary(run->own.island.settings.method) && progress->points != run->points_shown;
    run->points_shown = progress->points;
    session_show_progress(run->own.session,
                          (mochila_progress){.value = -1,
                                             .proof_done = NAN,
                                             .proof_seconds_left = NAN,
                                             .iterations = progress->generations,
                                             .seconds = now - run->start,
                                             .improved = improved,
                                             .best_iteration = NO_ITERATION,
                                             .seconds_left = seconds_left(run, progress, now),
                                             .points = progress->points,
                                             .evaluated = progress->evaluated,
                                             .evaluations = progress->evaluations});
}

static bool take_turn(struct pareto_run *run, struct front_progress *progress,
                      struct error *error) {
    struct island_run *own = &run->own;
    struct pump *pump = &own->session->pump;
    double began = clock_seconds();
    if (!own->search->advance(own->state, progress, error))
        return false;
    own->patience = fmax(own->patience, LEAST_PATIENCE + PATIENT_STEPS * (clock_seconds() - began));
    if (progress->stop == PARETO_SIGNAL) /* from an evaluator */
        pump_cancel(pump);
    pump_poll(pump);
    if (!progress->stop && pump->halt)
        progress->stop = PARETO_SIGNAL;
    if (!progress->stop && clock_seconds() >= own->island.brake.deadline)
        progress->stop = PARETO_TIME;
    if (is_master(own->session))
        observe(run, progress);
    if (progress->stop)
        return true;
    checkpoint_attend(&run->checkpoint, own);
    return own->island.next_migration == 0 || progress->generations < own->island.next_migration ||
           migrate(own, &run->checkpoint, progress, error);
}

static bool search(struct pareto_run *run, struct error *error) {
    struct island_run *own = &run->own;
    struct front_progress progress = {.band = {INT64_MIN, INT64_MAX}};
    double began = run->paced_from = clock_seconds();
    run->done_before = own->island.saved.count > 0 ? (double)NAN
                       : is_costly(own->island.problem->kind) && !own->island.settings.evaluates
                           ? -1
                           : 0;
    bool ok = true;
    while (ok && !progress.stop)
        ok = take_turn(run, &progress, error);
    if (ok || own->island.problem->kind == PROBLEM_CALLBACK)
        checkpoint_send_state(&run->checkpoint, own);
    if (progress.thinned && is_master(own->session))
        warn_user(&own->session->options.warnings,
                  "the front was thinned to fit --population %u; a larger one keeps more",
                  own->island.settings.population);
    run->progress = progress;
    run->result->generations = progress.generations;
    if (!own->island.spread) /* which counts evaluations there */
        own->session->summary.iterations = progress.generations;
    run->result->search_seconds += clock_seconds() - began;
    return ok && own->search->collect(own->state, &run->result->front, error);
}

/* The population is lost with its card. A caller's evaluator may be what has failed. */
static bool search_anywhere(struct pareto_run *run, struct error *error) {
    if (search(run, error))
        return true;
    if (run->own.island.device == NO_DEVICE || run->own.island.problem->kind == PROBLEM_CALLBACK)
        return false;
    front_free(&run->result->front);
    return reopen_on_cores(run, error) && search(run, error);
}

static bool gather_fronts(struct pareto_run *run, bool ok, struct error *error) {
    struct pareto_result *result = run->result;
    struct pump *pump = &run->own.session->pump;
    struct error later;
    bool others_wait = run->own.island.spread || run->own.island.next_migration;
    for (uint32_t rank = 1; others_wait && is_master(run->own.session) && rank < pump->comm->size;
         rank++)
        comm_send(pump->comm, rank, TAG_OVER, NULL, 0);
    if (!ok) {
        pump_fail(pump, error);
        front_free(&result->front);
    }
    ok &= exchange_finish(&run->exchange, &run->own, &result->front, &run->progress,
                          ok ? error : &later);
    result->stop = is_master(run->own.session)
                       ? exchange_stop(&run->exchange, run->own.island.count)
                       : run->progress.stop;
    if (pump->halt && run->own.session->comm->size > 1) /* some island may have been cut short */
        result->stop = PARETO_SIGNAL;
    if (is_master(run->own.session)) {
        if (result->settings.is_saved)
            checkpoint_finish(&run->checkpoint, &run->own);
        const struct warnings *warnings = &run->own.session->options.warnings;
        mark_lost_ranks(run->own.session->comm, result->ranks);
        warn_of_lost_ranks(run->own.session->comm, warnings);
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

static bool list_values(const struct pareto_problem *problem, const struct front *front,
                        struct points *values, struct error *error) {
    bool knapsack = problem->kind == PROBLEM_KNAPSACK;
    if (!points_create(values, front->count, front->objectives, error))
        return false;
    for (uint32_t k = 0; k < front->objectives; k++) {
        double unit = knapsack ? pow(10, problem->knapsack->model.objectives[k].scale.places) : 1;
        for (size_t i = 0; i < front->count; i++) {
            int64_t key = front_point(front, i)[k];
            point_at(values, i)[k] = knapsack ? (double)key / unit : cost_of_key(key);
        }
    }
    return true;
}

static bool finish_front(const struct island *island, struct pareto_result *result,
                         struct error *error) {
    const struct pareto_problem *problem = island->problem;
    struct front *front = &result->front;
    bool evaluates = result->settings.evaluates;
    return (!evaluates || list_values(problem, front, &result->scores, error)) &&
           (!(evaluates || island->count > 1) || front_prune(front, NO_BRAKE, error)) &&
           front_sort(front, error) &&
           (problem->kind != PROBLEM_KNAPSACK ||
            check_front(problem, front, island->team, error)) &&
           list_values(problem, front, &result->values, error) &&
           (!is_infeasible(result) || find_conflict(problem->knapsack, result, error));
}

static bool run_island(struct pareto_run *run, double began, struct error *error) {
    struct session *session = run->own.session;
    struct pareto_result *result = run->result;
    bool ok = !result->settings.is_saved || checkpoint_hand_out(&run->checkpoint, &run->own, error);
    plan_migration(&run->own);
    ok = ok && open_search(run, error);
    result->prepare_seconds = clock_seconds() - began;
    ok = gather_fronts(run, ok && search_anywhere(run, error), error);
    const struct mochila_canceller *canceller = session->options.canceller;
    result->brake = (struct brake){.deadline = session->pump.halt ? -(double)INFINITY
                                                                  : run->own.island.brake.deadline,
                                   .pulled = canceller ? &canceller->requested : NULL};
    return ok && (!is_master(session) || finish_front(&run->own.island, result, error));
}

static void close_run(struct pareto_run *run) {
    if (run->own.state)
        run->own.search->close(run->own.state);
    free(run->own.state);
    checkpoint_close(&run->checkpoint, &run->own);
    spread_close(&run->spread);
    inbox_clear(&run->own.inbox);
    word_list_free(&run->own.island.saved);
    free(run->exchange.endings);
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
    if (is_master(session) && !settings.evaluates &&
        problem->given.count > result->settings.population)
        warn_user(&session->options.warnings,
                  "the start has %u solutions, of which a population of %u takes an even sample",
                  problem->given.count, result->settings.population);
    struct island island = {problem, .number = comm->rank,
                            .count = settings.spreads ? 1 : comm->size, .device = NO_DEVICE};
    struct pareto_run run = {
        {session, .island = island, .history = &result->history, .patience = LEAST_PATIENCE},
        start,
        isfinite(settings.time_limit),
        .result = result};
    session->pump.handle = inbox_handle;
    session->pump.context = &run.own.inbox;
    bool ok = session_divide_cores(session, false, error) &&
              comm_agree(comm, open_island(&run, error), error) &&
              comm_agree(comm, run_island(&run, began, error), error);
    close_run(&run);
    return ok;
}

void pareto_result_free(struct pareto_result *result) {
    front_free(&result->front);
    free(result->values.at);
    free(result->scores.at);
    free(result->history.rows);
    free(result->ranks);
    names_free(&result->conflict);
    *result = (struct pareto_result){0};
}
