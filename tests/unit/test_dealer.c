/* The dealer against simulated lanes, on a simulated clock. */
#include "master/dealer.h"
#include "support/testing.h"

#include <stdlib.h>

enum { MOST_LANES = 12 };

struct simulation {
    uint64_t done[MOST_LANES];
    double seconds;
};

static struct simulation simulate(enum schedule schedule, const struct lane_pace *paces,
                                  uint32_t lanes, uint64_t total) {
    struct simulation run = {{0}, 0};
    struct dealer dealer;
    struct error error;
    double ends[MOST_LANES][RANGES_AHEAD + 1] = {{0}};
    struct lease leases[MOST_LANES][RANGES_AHEAD + 1];
    uint8_t *dealt = calloc(total, 1);
    struct span_set done = {0};
    assert_true(dealer_open(&dealer, schedule, paces, lanes, total, &done, &error));
    dealer_open_span(&dealer, (struct span){0, total});
    for (;;) {
        for (uint32_t turn = 0; turn < lanes * RANGES_AHEAD; turn++) {
            uint32_t lane = turn % lanes, held = dealer.leases.lanes[lane].count;
            leases[lane][held] = dealer_deal(&dealer, lane, run.seconds);
            struct span span = leases[lane][held].span;
            for (uint64_t i = span.first; i < span.end; i++)
                assert_int_equal(dealt[i]++, 0);
            run.done[lane] += span_size(span);
            ends[lane][held] = (held ? ends[lane][held - 1] : run.seconds) +
                               (double)span_size(span) / paces[lane].rate;
        }
        uint32_t next = lanes;
        for (uint32_t lane = 0; lane < lanes; lane++)
            if (dealer.leases.lanes[lane].count && (next == lanes || ends[lane][0] < ends[next][0]))
                next = lane;
        if (next == lanes)
            break;
        run.seconds = ends[next][0];
        ends[next][0] = ends[next][1];
        assert_int_equal(dealer_hear(&dealer, next, leases[next][0], run.seconds), ACCEPTED);
        leases[next][0] = leases[next][1];
    }
    for (uint64_t i = 0; i < total; i++)
        assert_int_equal(dealt[i], 1);
    free(dealt);
    dealer_close(&dealer);
    return run;
}

static void every_iteration_is_dealt_once_and_every_lane_works(void **state) {
    struct dice dice = {1};
    for (int round = 0; round < 600; round++) {
        struct lane_pace paces[MOST_LANES];
        uint32_t lanes = (uint32_t)roll(&dice, 1, MOST_LANES), working = 0;
        for (uint32_t lane = 0; lane < lanes; lane++) {
            double rate = (double)roll(&dice, 1, 99999);
            paces[lane] = (struct lane_pace){rate, .width = roll(&dice, 1, 200)};
            if (lane > 0 && roll(&dice, 0, 2) == 0)
                paces[lane] = (struct lane_pace){0};
            working += paces[lane].width > 0;
        }
        uint64_t total = (uint64_t)roll(&dice, 1, round % 4 < 2 ? 20 : 50000);
        enum schedule schedule = round % 2 ? SCHEDULE_STATIC : SCHEDULE_DYNAMIC;
        struct simulation run = simulate(schedule, paces, lanes, total);
        assert_true(run.done[0] > 0);
        for (uint32_t lane = 0; lane < lanes; lane++) {
            if (paces[lane].width == 0)
                assert_int_equal(run.done[lane], 0);
            else if (schedule == SCHEDULE_STATIC)
                assert_in_range(run.done[lane], total / working, divide_up(total, working));
            else if (total >= working)
                assert_true(run.done[lane] > 0);
        }
    }
}

static void unlike_lanes_finish_together(void **state) {
    const struct lane_pace paces[] = {{1e6, 1000, 0}, {1e3, 1, 0}, {1e5, 128, 0}, {2.5e4, 128, 0}};
    double ideal = 2e6 / (1e6 + 1e3 + 1e5 + 2.5e4);
    assert_true(simulate(SCHEDULE_DYNAMIC, paces, 4, 2000000).seconds < 1.01 * ideal);
}

static void a_card_leaves_to_the_cores_what_they_end_sooner(void **state) {
    const struct lane_pace paces[] = {{1000, 16, 0.016}, {10000, 2000, 0.2}};
    assert_int_equal(simulate(SCHEDULE_DYNAMIC, paces, 2, 200).done[GPU_LANE], 0);
    assert_true(simulate(SCHEDULE_DYNAMIC, paces, 2, 20000).done[GPU_LANE] > 17000);
    const struct lane_pace card_alone[] = {{0}, paces[GPU_LANE]};
    assert_int_equal(simulate(SCHEDULE_DYNAMIC, card_alone, 2, 200).done[GPU_LANE], 200);
}

/* Two lanes of 1,000 iterations a second, of which the second holds all of a span of 20. */
struct pair_of_lanes {
    struct span_set done;
    struct dealer dealer;
    struct lease held;
};

enum { IDLE = 0, HOLDER = LANES_PER_RANK };

static int open_pair(void **state) {
    const struct lane_pace paces[2 * LANES_PER_RANK] = {
        [IDLE] = {1000, 1, 0.001}, [HOLDER] = {1000, 1, 0.001}};
    struct pair_of_lanes *pair = *state = calloc(1, sizeof *pair);
    dealer_open(&pair->dealer, SCHEDULE_DYNAMIC, paces, COUNT_OF(paces), 20, &pair->done, NULL);
    pair->dealer.fixed_size = 20;
    dealer_open_span(&pair->dealer, (struct span){0, 20});
    pair->held = dealer_deal(&pair->dealer, HOLDER, 0);
    return span_size(pair->held.span) != 20;
}

static int close_pair(void **state) {
    struct pair_of_lanes *pair = *state;
    dealer_close(&pair->dealer);
    span_set_free(&pair->done);
    free(pair);
    return 0;
}

static void a_late_range_gets_a_second_holder_and_the_first_report_counts(void **state) {
    struct pair_of_lanes *pair = *state;
    struct dealer *dealer = &pair->dealer;
    assert_false(dealer_review(dealer, 0.2));
    assert_true(dealer_review(dealer, 0.3));
    assert_int_equal(span_size(dealer_deal(dealer, HOLDER, 0.3).span), 0);
    struct lease second = dealer_deal(dealer, IDLE, 0.3);
    assert_memory_equal(&second.span, &pair->held.span, sizeof second.span);
    assert_int_equal(dealer_hear(dealer, HOLDER, pair->held, 0.31), ACCEPTED);
    span_set_add(&pair->done, pair->held.span);
    assert_int_equal(dealer_hear(dealer, HOLDER, pair->held, 0.31), UNKNOWN_LEASE);
    assert_int_equal(dealer_hear(dealer, IDLE, second, 0.32), SUPERSEDED);
    assert_int_equal(span_size(dealer_deal(dealer, IDLE, 0.32).span), 0);
}

static void an_absent_ranks_range_goes_to_others_and_it_may_return(void **state) {
    struct pair_of_lanes *pair = *state;
    struct dealer *dealer = &pair->dealer;
    dealer_set_absent(dealer, 1, true);
    assert_int_equal(span_size(dealer_deal(dealer, HOLDER, 0).span), 0);
    struct lease start = dealer_deal(dealer, IDLE, 0);
    assert_int_equal(dealer_hear(dealer, IDLE, start, 0), ACCEPTED);
    span_set_add(&pair->done, start.span);
    dealer_set_absent(dealer, 1, false);
    assert_int_equal(dealer_hear(dealer, HOLDER, pair->held, 0), SUPERSEDED);
    assert_in_range(start.span.end, 1, 19);
    assert_int_equal(dealer_deal(dealer, HOLDER, 0).span.first, start.span.end);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_iteration_is_dealt_once_and_every_lane_works),
        cmocka_unit_test(unlike_lanes_finish_together),
        cmocka_unit_test(a_card_leaves_to_the_cores_what_they_end_sooner),
        cmocka_unit_test_setup_teardown(
            a_late_range_gets_a_second_holder_and_the_first_report_counts, open_pair, close_pair),
        cmocka_unit_test_setup_teardown(an_absent_ranks_range_goes_to_others_and_it_may_return,
                                        open_pair, close_pair),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
