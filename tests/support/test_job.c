#include "support/test_job.h"

#include "support/in_memory.h"

static bool note_result(const struct result *result, void *context, struct error *error) {
    struct test_job *job = context;
    job->result = *result;
    for (uint32_t i = 0; i < result->selection.count; i++)
        job->items_hash = hash_absorb(job->items_hash, result->selection.items[i]);
    for (uint32_t rank = 0; rank < result->rank_count; rank++)
        job->iterations[rank] = result->ranks[rank].iterations;
    return true;
}

static void *run_rank(void *argument) {
    struct test_rank *rank = argument;
    struct test_job *job = rank->job;
    bool master = rank->comm.rank == MASTER;
    struct session session;
    session_open(&session, &rank->comm,
                 (struct session_options){
                     job->hardware, job->memory_limit, .canceller = &job->signals[rank->comm.rank],
                     .on_progress = job->on_progress, .progress_context = job});
    rank->ok = solve(&session, master ? job->model : NULL, master ? &job->request : NULL,
                     note_result, &rank->error);
    session_close(&session);
    rank->has_mail = comm_receive(&rank->comm) != NULL;
    comm_close(&rank->comm);
    return NULL;
}

bool run_job(struct test_job *job, uint32_t count) {
    struct comm comms[MOST_RANKS];
    pthread_t threads[MOST_RANKS];
    job->request.context = job;
    struct memory_job *ranks = comm_open_in_memory(comms, count);
    for (uint32_t rank = 0; rank < count; rank++) {
        job->ranks[rank] = (struct test_rank){job, comms[rank]};
        assert_int_equal(pthread_create(&threads[rank], NULL, run_rank, &job->ranks[rank]), 0);
    }
    for (uint32_t rank = 0; rank < count; rank++)
        pthread_join(threads[rank], NULL);
    assert_int_equal(memory_job_close(ranks), 0);
    for (uint32_t rank = 0; rank < count; rank++)
        assert_true(job->ranks[rank].ok == job->ranks[0].ok && !job->ranks[rank].has_mail);
    return job->ranks[0].ok;
}

struct test_job job_for(const struct model *model, uint32_t method, uint64_t iterations) {
    struct test_job job = {model,
                           {method, 5, .iterations = iterations, .start = clock_seconds(),
                            .time_limit = INFINITY, .target = NO_TARGET},
                           {BACKEND_SERIAL}};
    struct recipe recipe;
    struct error error;
    if (method_recipe(method, model, ANY_FORM, &recipe, &error))
        method_default_settings(recipe.search, job.request.settings);
    return job;
}
