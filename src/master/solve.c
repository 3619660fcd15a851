#include "master/solve.h"

#include "master/listing.h"
#include "master/setup.h"
#include "session/advice.h"
#include "session/losses.h"

#include <stdlib.h>
#include <string.h>

/* The longest sleeps between looks for messages. A busy worker has its next range already. */
static const double MASTER_PAUSE = 0.001, WORKER_PAUSE = 0.005;

/* All ranks wait for the start of a round, and for its last ranges. */
static const double PROVING_PAUSE = 0.001, CLOSING_PAUSE = 0.0002;

/* What a rank may take to start its threads and its card, if that keeps it silent. */
static const double STARTING_SECONDS = 60;

struct briefing {
    uint32_t search_id;
    struct job job;
    struct worker_orders orders;
};

/* Every rank is a worker, and one is the master too. */
struct rank_run {
    struct session *session;
    bool begun, has_work; /* as the master has said */
    struct briefing briefing;
    void *received_plan;
    struct worker worker;
    /* On the master. */
    struct master master;
    deliver_function *deliver;
    double start, search_start;
    bool answered, answered_well;
    struct error answer_error;
};

static void handle(void *context, struct message *message) {
    struct rank_run *run = context;
    if (message->tag == TAG_BEGIN) {
        run->begun = true;
        memcpy(&run->has_work, message->body, sizeof run->has_work);
    } else if (message->tag >= TAG_REPORT) {
        master_handle(&run->master, message);
    } else {
        worker_handle(&run->worker, message);
        return;
    }
    free(message);
}

static double job_threads(const struct session *session) {
    return (double)session->comm->size * max_u32(session->summary.threads, 1);
}

static void warn_of_failed_proof(const struct master *master, const struct warnings *warnings) {
    if (master->proof.running)
        return;
    if (master->proof.end == PROOF_OUT_OF_MEMORY)
        warn_user(warnings, "the proof ran out of memory; see --memory-limit");
    else if (master->proof.end == PROOF_GAVE_UP && !master->policy.searches &&
             master->needs_ranks && !master->stopping)
        warn_user(warnings, "the proof gave up, as this model does not suit --method %s; try auto",
                  method_names[master->request->method]);
}

/* The checkpoint comes first and the result follows, even if the checkpoint cannot be written. */
static void answer(struct rank_run *run) {
    struct master *master = &run->master;
    const struct warnings *warnings = &run->session->options.warnings;
    struct error *error = &run->answer_error;
    struct result result = {.prepare_seconds = run->search_start - run->start,
                            .search_seconds = clock_seconds() - run->search_start,
                            .range_seconds = master->range_seconds};
    run->answered = true;
    pump_announce_writing(&run->session->pump);
    mark_lost_ranks(run->session->comm, master->ranks);
    warn_of_lost_ranks(run->session->comm, warnings);
    advise_on_failed_gpus(master->ranks, run->session->comm->size, warnings);
    if (!master_conclude(master, &result, error))
        return;
    warn_of_failed_proof(master, warnings);
    bool saved = master_save(master, error);
    if (master->error.kind != ERROR_NONE)
        *error = master->error;
    else
        run->answered_well = master_list_best(master, &result, error) &&
                             run->deliver(&result, master->request->context, error) && saved;
}

/* The answer does not wait for a proof's step to end, but the next run can still have that step. */
static void save_last_step(struct rank_run *run) {
    struct master *master = &run->master;
    struct error error;
    if (!run->answered_well || !master->proof.has_unsaved_work || master->policy.wanted > 1)
        return;
    if (!master_save(master, &error))
        warn_user(&run->session->options.warnings, "%s", error.message);
}

static bool broadcast_job(struct rank_run *run, struct error *error) {
    struct session *session = run->session;
    const struct master *master = &run->master;
    struct job *job = &run->briefing.job;
    if (is_master(session))
        run->briefing =
            (struct briefing){master->policy.recipe.search_id, master->search.job,
                              policy_orders(&master->policy, master->request, &master->search,
                                            session, job_threads(session))};
    comm_broadcast(session->comm, &run->briefing, sizeof run->briefing);
    job->own_problem = session->options.own_problem;
    if (!run->briefing.orders.searches)
        return true;
    if (!is_master(session))
        job->plan = run->received_plan = malloc(job->plan_size);
    if (!comm_agree(session->comm, job->plan || out_of_memory(error), error))
        return false;
    comm_broadcast(session->comm, (void *)job->plan, job->plan_size);
    return comm_check_not_cut_off(session->comm, error);
}

static bool begin_on_master(struct rank_run *run, const struct lane_pace *paces,
                            struct error *error) {
    struct master *master = &run->master;
    const struct session_options *options = &run->session->options;
    if (run->has_work && !options->whole_job)
        advise_on_placement(master->ranks, run->session->comm->size, options->hardware,
                            &options->warnings);
    run->search_start = clock_seconds();
    return (!master->policy.proves || master->ledger.proved ||
            proof_run_start(&master->proof, master->ranks, &run->briefing.orders, &master->dealer,
                            error)) &&
           master_begin(master, paces, error);
}

static bool begin_search(struct rank_run *run, struct error *error) {
    struct session *session = run->session;
    struct comm *comm = session->comm;
    struct lane_pace mine[LANES_PER_RANK];
    struct lane_pace *paces = calloc(is_master(session) ? comm->size : 1, sizeof mine);
    bool ok = worker_open(&run->worker, session, method_search(run->briefing.search_id),
                          &run->briefing.job, run->briefing.orders, mine, error);
    if ((ok = comm_agree(comm, ok && (paces || out_of_memory(error)), error))) {
        comm_gather(comm, mine, sizeof mine, paces);
        comm_gather(comm, &session->summary, sizeof session->summary, run->master.ranks);
        ok = comm_agree(comm, !is_master(session) || begin_on_master(run, paces, error), error);
    }
    free(paces);
    return ok;
}

/* Returns true if any message came. */
static bool step_master(struct rank_run *run) {
    struct master *master = &run->master;
    struct pump *pump = &run->session->pump;
    double used = thread_seconds();
    bool news = pump_poll(pump);
    master->busy_seconds += news ? thread_seconds() - used : 0;
    master_poll(master);
    /* The proof has first call on the master's GPU, and the search gets it afterwards. */
    atomic_store(&master->proof.prover.device, worker_lent_device(&run->worker));
    if (!master->proof.running)
        worker_reclaim_device(&run->worker);
    /* Only after a signal is there no time to learn which ranks the result must list as lost. */
    if (!run->answered && clock_seconds() >= master->answer_by &&
        (pump->halt || pump_heard_all_present(pump, pump->answers)))
        answer(run);
    return news;
}

static double longest_pause(const struct rank_run *run) {
    if (run->session->comm->size == 1)
        return WORKER_PAUSE;
    if (!is_master(run->session))
        return run->worker.plan ? PROVING_PAUSE : WORKER_PAUSE;
    return dealer_is_closing(&run->master.proof.rounds.dealer) ? CLOSING_PAUSE : MASTER_PAUSE;
}

/* A rank that is alone has no message to look for: its threads wake it. */
static bool pause_after(struct rank_run *run, bool news) {
    double longest = longest_pause(run);
    bool can_wait = run->session->comm->size == 1 || worker_is_supplied(&run->worker);
    return pump_wait(&run->session->pump, news, can_wait ? longest : 0, longest);
}

static bool has_ended(struct rank_run *run) {
    struct pump *pump = &run->session->pump;
    if (!is_master(run->session))
        return pump_heard_goodbyes(pump);
    return run->master.finished &&
           (pump_heard_goodbyes(pump) || pump_heard_all_present(pump, pump->goodbyes));
}

static void search(struct rank_run *run) {
    struct session *session = run->session;
    bool news;
    comm_allow_silence(session->comm, 0);
    do {
        news = is_master(session) ? step_master(run) : pump_poll(&session->pump);
        if (!comm_has_own_messages(session->comm) && has_ended(run))
            break;
        news |= worker_poll(&run->worker);
    } while (pause_after(run, news));
    if (!is_master(session))
        comm_allow_silence(session->comm, INFINITY);
}

/* The reports have told the master as much, and a checkpoint may have told it more. A rank's best
 * may also be from a report that did not count. */
static void reduce(struct rank_run *run) {
    struct ledger *ledger = &run->master.ledger;
    struct best winner = comm_reduce_best(run->session->comm, run->worker.best);
    if (is_master(run->session) && !run->answered && !run->master.has_dropped_work)
        ledger->best = better_of(winner, ledger->best);
}

static bool search_and_reduce(struct rank_run *run, struct error *error) {
    struct session *session = run->session;
    /* Ranks that have no part in a proof leave their cores to it. */
    if (!session_divide_cores(session, !run->has_work && !is_master(session), error) ||
        !broadcast_job(run, error) || !begin_search(run, error)) {
        pump_finish(&session->pump);
        return false;
    }
    search(run);
    if (is_master(session) && !run->answered && !pump_heard_goodbyes(&session->pump))
        answer(run); /* it never waits until a silent rank is given up */
    pump_finish(&session->pump);
    reduce(run);
    return true;
}

/* The other ranks sleep until the master has a job for them, or says goodbye. */
static bool prepare(struct rank_run *run, const struct model *model, const struct request *request,
                    struct error *error) {
    struct session *session = run->session;
    if (!is_master(session)) {
        pump_await_goodbyes(&session->pump, &run->begun);
        return true;
    }
    comm_allow_silence(session->comm, STARTING_SECONDS);
    bool ok = master_open(&run->master, session, model, request, error);
    run->begun = ok && run->master.needs_ranks;
    run->has_work = run->master.policy.searches || deals_rounds(&run->master.policy);
    for (uint32_t rank = 1; run->begun && rank < session->comm->size; rank++)
        comm_send(session->comm, rank, TAG_BEGIN, &run->has_work, sizeof run->has_work);
    return ok;
}

/* A rank whose card or thread has hung falls silent here, so that the job can end without it. */
static void close_worker(struct rank_run *run) {
    struct comm *comm = run->session->comm;
    comm_allow_silence(comm, 0);
    worker_close(&run->worker);
    if (comm->rank != MASTER)
        comm_allow_silence(comm, INFINITY);
}

bool solve_linear(struct session *session, const struct model *model, const struct request *request,
                  deliver_function *deliver, struct error *error) {
    struct rank_run run = {session, .deliver = deliver, .start = clock_seconds()};
    run.search_start = run.start; /* with no search, all of the time goes into the proof */
    session->pump.handle = handle;
    session->pump.context = &run;
    bool ok = prepare(&run, model, request, error);
    if (run.begun) {
        ok = search_and_reduce(&run, error);
    } else {
        pump_finish(&session->pump);
        if ((ok = comm_agree(session->comm, ok, error)))
            comm_gather(session->comm, &session->summary, sizeof session->summary,
                        run.master.ranks);
    }
    if (ok && is_master(session) && !run.answered)
        answer(&run);
    if (ok && is_master(session))
        save_last_step(&run);
    if (ok) {
        *error = run.answer_error;
        ok = comm_agree(session->comm, !is_master(session) || run.answered_well, error);
    }
    warn_of_lost_ranks(session->comm, &session->options.warnings);
    close_worker(&run);
    if (is_master(session))
        master_close(&run.master);
    free(run.received_plan);
    return ok;
}
