#include "master/solve.h"

#include "master/advice.h"
#include "master/setup.h"

#include <math.h>
#include <stdlib.h>

/* The longest sleeps between looks for messages. A busy worker has its next range already. */
static const double MASTER_PAUSE = 0.001, WORKER_PAUSE = 0.005;

/* After a signal, a rank that has waited this long takes the others for dead. */
static const double PATIENCE_SECONDS = 6;

/* While the master prepares, it calls the observer and asks the ranks for signals this often. */
static const double ATTENTION_SECONDS = 0.05;

/* What the master tells the ranks that wait for it. */
enum stage { STAGE_PREPARING, STAGE_PREPARED };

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
    double start, search_start, abandon_at;
    /* On the master. */
    struct master master;
    double next_attention;
    atomic_bool interrupted; /* on any rank, while it prepared */
    deliver_function *deliver;
    bool answered, answered_well;
    struct error answer_error;
};

static bool is_master(const struct session *session) {
    return session->comm->rank == MASTER;
}

static double job_threads(const struct session *session) {
    return (double)session->comm->size * max_u32(session->station.summary.threads, 1);
}

static void abandon_others_in(struct session *session, double seconds) {
    if (session->comm->size > 1 && !session->request->never_abandons)
        session->abandon_at = fmin(session->abandon_at, clock_seconds() + seconds);
}

/* The checkpoint comes first and the result follows, even if the checkpoint cannot be written. */
static void answer(struct session *session) {
    struct master *master = &session->master;
    struct error *error = &session->answer_error;
    struct result result = {.prepare_seconds = session->search_start - session->start,
                            .search_seconds = clock_seconds() - session->search_start};
    int64_t weights[MAX_CONSTRAINTS];
    session->answered = true;
    result.range_seconds = master->range_seconds;
    advise_on_failed_gpus(master->ranks, session->comm->size, session->request->warnings);
    if (!master_conclude(master, weights, &result, error))
        return;
    if (!master->prover.running && master->prover.end == PROOF_OUT_OF_MEMORY)
        warn_user(session->request->warnings, "the proof ran out of memory; see --memory-limit");
    bool saved = master_save(master, error);
    if (master->error.kind != ERROR_NONE)
        *error = master->error;
    else
        session->answered_well =
            session->deliver(&result, session->request->context, error) && saved;
}

static bool broadcast_job(struct session *session, struct error *error) {
    struct job *job = &session->briefing.job;
    if (is_master(session))
        session->briefing.orders =
            policy_orders(&session->master.policy, session->request, job, job_threads(session));
    comm_broadcast(session->comm, &session->briefing, sizeof session->briefing);
    if (!session->briefing.orders.searches)
        return true;
    if (!is_master(session))
        job->plan = session->received_plan = malloc(job->plan_size);
    if (!comm_agree(session->comm, job->plan || out_of_memory(error), error))
        return false;
    comm_broadcast(session->comm, (void *)job->plan, job->plan_size);
    return true;
}

static bool begin_on_master(struct session *session, const struct lane_pace *paces,
                            struct error *error) {
    struct master *master = &session->master;
    const struct request *request = session->request;
    if (master->policy.searches && !request->whole_job)
        advise_on_placement(master->ranks, session->comm->size, request->hardware,
                            request->warnings);
    session->search_start = clock_seconds();
    if (master->policy.proves && !master->ledger.proved) {
        size_t memory =
            policy_proof_memory(request, master->ledger.instance, session->comm->node_size);
        if (!prover_start(&master->prover, &master->policy, job_threads(session), memory,
                          &session->station, error))
            return false;
    }
    return master_begin(master, paces, error);
}

static bool begin_search(struct session *session, struct error *error) {
    struct comm *comm = session->comm;
    struct lane_pace mine[LANES_PER_RANK];
    struct lane_pace *paces = calloc(is_master(session) ? comm->size : 1, sizeof mine);
    bool ok = worker_open(&session->worker, &session->station, &session->briefing.job,
                          session->briefing.orders, mine, error);
    if ((ok = comm_agree(comm, ok && (paces || out_of_memory(error)), error))) {
        comm_gather(comm, mine, sizeof mine, paces);
        comm_gather(comm, &session->station.summary, sizeof session->station.summary,
                    session->master.ranks);
        ok = comm_agree(comm, !is_master(session) || begin_on_master(session, paces, error), error);
    }
    free(paces);
    return ok;
}

static bool handle_messages(struct session *session) {
    bool any = false;
    double used = is_master(session) ? thread_seconds() : 0;
    /* A flood of reports must not keep the master from its clock and its own lanes. */
    struct message *message;
    for (int i = 0; i < 64 && (message = comm_receive(session->comm)) != NULL; i++, any = true) {
        if (message->tag < TAG_REPORT) {
            worker_handle(&session->worker, message);
        } else {
            master_handle(&session->master, message);
            free(message);
        }
    }
    if (any && is_master(session))
        session->master.busy_seconds += thread_seconds() - used;
    return any;
}

static void attend_to_master(struct session *session) {
    struct master *master = &session->master;
    master_poll(master);
    /* The proof has first call on the master's GPU, and the search gets it afterwards. */
    atomic_store(&master->prover.device, worker_lent_device(&session->worker));
    if (!master->prover.running)
        worker_reclaim_device(&session->worker);
    if (!session->answered && clock_seconds() >= master->answer_by) {
        answer(session);
        if (master->stop != STOP_PROOF)
            abandon_others_in(session, 10 * PATIENCE_SECONDS);
    }
}

static void attend_to_signals(struct session *session) {
    const struct interruption *interruption = session->request->interruption;
    if (!atomic_load(&interruption->requested))
        return;
    worker_interrupt(&session->worker, atomic_load(&interruption->urgent));
    abandon_others_in(session, PATIENCE_SECONDS);
}

/* False if it gave up waiting for other ranks. */
static bool run_search(struct session *session) {
    struct worker *worker = &session->worker;
    double longest = is_master(session) && session->comm->size > 1 ? MASTER_PAUSE : WORKER_PAUSE;
    for (double last_news = clock_seconds();;) {
        attend_to_signals(session);
        bool news = handle_messages(session);
        if (is_master(session))
            attend_to_master(session);
        news |= worker_poll(worker) || comm_has_own_messages(session->comm);
        if (is_master(session) ? master_is_done(&session->master) : worker->finished)
            return true;
        double now = clock_seconds();
        if (now >= session->abandon_at && (session->answered || !is_master(session)))
            return false;
        if (news)
            last_news = now;
        else
            doorbell_wait(&session->station.bell,
                          worker->ranges_held ? longest : polling_pause(now - last_news, longest));
    }
}

static bool finish(struct session *session, struct error *error) {
    if (is_master(session) && !session->answered)
        answer(session);
    *error = session->answer_error;
    return comm_agree(session->comm, !is_master(session) || session->answered_well, error);
}

static bool search_and_finish(struct session *session, struct error *error) {
    struct comm *comm = session->comm;
    struct station *station = &session->station;
    /* Ranks that have no part in a proof leave their cores to it. */
    bool idle = session->request->method == METHOD_EXACT && !is_master(session);
    bool ok = station_open_within(station, comm, session->request->whole_job,
                                  session->request->hardware, idle, error) &&
              broadcast_job(session, error) && begin_search(session, error);
    if (ok && run_search(session)) {
        struct best winner = comm_reduce_best(comm, session->worker.best);
        /* The reports have told the master as much, and a checkpoint may have told it more. */
        session->master.ledger.best = better_of(winner, session->master.ledger.best);
    } else if (ok) {
        comm_abandon(comm);
    }
    ok = ok && finish(session, error);
    if (is_master(session))
        prover_stop(&session->master.prover);
    worker_close(&session->worker);
    station_close(station);
    return ok;
}

static bool finish_unsearched(struct session *session, struct error *error) {
    struct rank_summary summary = idle_rank_summary();
    comm_gather(session->comm, &summary, sizeof summary, session->master.ranks);
    session->search_start = session->start; /* all of the time went into the proof */
    return finish(session, error);
}

/* Collective. Gives the master's stage; while that is STAGE_PREPARING, ranks compare signals. */
static enum stage share_stage(struct session *session, enum stage stage) {
    struct error none = {ERROR_NONE, ""};
    comm_broadcast(session->comm, &stage, sizeof stage);
    bool quiet = !atomic_load(&session->request->interruption->requested);
    if (stage == STAGE_PREPARING && !comm_all_ok(session->comm, quiet, &none))
        atomic_store(&session->interrupted, true);
    return stage;
}

static void attend_while_preparing(void *context) {
    struct session *session = context;
    if (clock_seconds() >= session->next_attention && !atomic_load(&session->interrupted)) {
        master_observe(&session->master, false);
        share_stage(session, STAGE_PREPARING);
        session->next_attention = clock_seconds() + ATTENTION_SECONDS;
    }
    if (atomic_load(&session->request->interruption->requested))
        atomic_store(&session->interrupted, true);
}

static bool prepare(struct session *session, const struct instance *instance, struct error *error) {
    struct brake brake = {INFINITY, &session->interrupted, attend_while_preparing, session};
    session->next_attention = session->start + ATTENTION_SECONDS;
    bool ok =
        !is_master(session) || master_open(&session->master, session->comm, instance,
                                           session->request, brake, &session->briefing.job, error);
    while (share_stage(session, STAGE_PREPARED) == STAGE_PREPARING)
        continue;
    return comm_agree(session->comm, ok, error);
}

bool solve(struct comm *comm, const struct instance *instance, const struct request *request,
           deliver_function *deliver, struct error *error) {
    struct session session = {comm, request, .start = clock_seconds(), .abandon_at = INFINITY,
                              .deliver = deliver};
    bool ok = prepare(&session, instance, error);
    if (ok) {
        comm_broadcast(comm, &session.master.needs_ranks, sizeof session.master.needs_ranks);
        ok = session.master.needs_ranks ? search_and_finish(&session, error)
                                        : finish_unsearched(&session, error);
    }
    if (comm->rank == MASTER)
        master_close(&session.master);
    free(session.received_plan);
    return ok;
}
