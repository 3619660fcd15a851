/* A worker on rank 1 of two ranks in memory. The test plays the master, on the same thread. */
#include "support/in_memory.h"
#include "support/toy_method.h"
#include "worker/worker.h"

#include <stdlib.h>
#include <string.h>

struct bench {
    struct memory_job *job;
    struct comm comms[2];
    struct pump master;
    struct message_queue heard;
    struct session session;
    struct search search;
    struct worker worker;
};

static void keep(void *queue, struct message *message) {
    queue_push(queue, message);
}

static void pass_to_worker(void *worker, struct message *message) {
    worker_handle(worker, message);
}

static int open_bench(void **state) {
    struct bench *bench = *state = calloc(1, sizeof *bench);
    struct lane_pace paces[LANES_PER_RANK];
    struct error error;
    bench->job = comm_open_in_memory(bench->comms, 2);
    pump_open(&bench->master, &bench->comms[0], NULL);
    bench->master.handle = keep;
    bench->master.context = &bench->heard;
    /* The worker is alone while it takes its cores, as that is collective. */
    struct comm joined = bench->comms[1];
    bench->comms[1] = comm_alone();
    session_open(&bench->session, &bench->comms[1], (struct session_options){{BACKEND_THREADS, 3}});
    assert_true(session_divide_cores(&bench->session, false, &error));
    session_find_gpu(&bench->session, false);
    bench->comms[1] = joined;
    bench->session.pump.handle = pass_to_worker;
    bench->session.pump.context = &bench->worker;
    bench->search = toy_search();
    assert_true(worker_open(&bench->worker, &bench->session, &toy_method, &bench->search.job,
                            (struct worker_orders){.searches = true}, paces, &error));
    assert_true(paces[CPU_LANE].width == 3 && paces[GPU_LANE].width == 0);
    return 0;
}

static int close_bench(void **state) {
    struct bench *bench = *state;
    worker_close(&bench->worker);
    session_close(&bench->session);
    pump_close(&bench->master);
    comm_close_in_memory(bench->job, bench->comms);
    free(bench);
    return 0;
}

static void deal(struct bench *bench, struct span span) {
    struct epoch epoch = {sizeof epoch, span.first / TOY_EPOCH, span, 1};
    struct range_order order = {CPU_LANE, {span.first + 1, span}, epoch.number};
    comm_send(&bench->comms[0], 1, TAG_EPOCH, &epoch, sizeof epoch);
    comm_send(&bench->comms[0], 1, TAG_RANGE, &order, sizeof order);
}

/* Checks that the next report is that of `finished`, whatever range it answers. */
static void expect_report(struct bench *bench, struct span finished) {
    while (!bench->heard.first) {
        bool news = pump_poll(&bench->session.pump);
        news |= worker_poll(&bench->worker);
        pump_poll(&bench->master);
        pump_wait(&bench->session.pump, news, 0, 0.001);
    }
    struct message *message = queue_pop(&bench->heard);
    const struct range_report *report = (const void *)message->body;
    assert_int_equal(message->tag, TAG_REPORT);
    assert_int_equal(report->finished.number, finished.first + 1);
    assert_memory_equal(&report->finished.span, &finished, sizeof finished);
    if (span_size(finished) > 0) {
        struct outcome *expected = toy_outcome(finished);
        assert_int_equal(message->size, offsetof(struct range_report, outcome) + outcome_size(1));
        assert_memory_equal(&report->outcome, expected, outcome_size(1));
        free(expected);
    }
    free(message);
}

static void each_range_gets_one_report(void **state) {
    struct bench *bench = *state;
    for (uint64_t first = 0; first < 60; first += TOY_EPOCH) {
        deal(bench, (struct span){first, first + TOY_EPOCH});
        expect_report(bench, (struct span){first, first + TOY_EPOCH});
    }
    assert_int_equal(bench->worker.ranges_held, 0);
    assert_int_equal(bench->worker.best.iteration, 22);
}

static void a_cutoff_leaves_the_start_of_a_range(void **state) {
    struct bench *bench = *state;
    comm_send(&bench->comms[0], 1, TAG_CUTOFF, &(uint64_t){14}, sizeof(uint64_t));
    deal(bench, (struct span){10, 20});
    expect_report(bench, (struct span){10, 14});
    deal(bench, (struct span){20, 30});
    expect_report(bench, (struct span){20, 20});
}

static void a_failure_halts_the_master_and_reports_nothing_done(void **state) {
    struct bench *bench = *state;
    deal(bench, (struct span){TOY_FAILURE - 6, TOY_FAILURE + 4});
    expect_report(bench, (struct span){TOY_FAILURE - 6, TOY_FAILURE - 6});
    assert_int_equal(bench->master.halt, HALT_FOR_FAILURE);
    assert_non_null(strstr(bench->master.failure.message, "the toy broke (rank 1 on"));
    assert_int_equal(bench->worker.best.iteration, NO_ITERATION);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(each_range_gets_one_report, open_bench, close_bench),
        cmocka_unit_test_setup_teardown(a_cutoff_leaves_the_start_of_a_range, open_bench,
                                        close_bench),
        cmocka_unit_test_setup_teardown(a_failure_halts_the_master_and_reports_nothing_done,
                                        open_bench, close_bench),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
