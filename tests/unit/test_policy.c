/* The share of the hardware that `auto` gives a proof. */
#include "master/allowance.h"
#include "master/policy.h"
#include "support/join_case.h"

static const double LIMIT = 1000;

static double share_for(enum form form, bool counted, double needed, double used, double age) {
    struct dice dice = {1};
    struct model model = correlated_model(&dice, 30, 3, 1000, 1);
    struct request request = {
        .form = form, .start = clock_seconds() - age, .time_limit = LIMIT, .target = NO_TARGET};
    struct policy policy;
    struct error error;
    assert_true(policy_choose(&policy, &model, &request, &error));
    model_free(&model);
    return policy_proof_share(
        &policy, (struct proof_progress){.seconds_left = needed, .counted = counted}, used, age);
}

static void a_counted_forecast_earns_less_the_further_off_it_is(void **state) {
    assert_float_equal(share_for(KNAPSACK_FORM, true, LIMIT / 2, 0, 0), 0.5, 0.01);
    assert_float_equal(share_for(KNAPSACK_FORM, true, LIMIT / 2, 1, 10), 0.95, 0.01);
    assert_float_equal(share_for(KNAPSACK_FORM, true, 10 * LIMIT, 1, 10), 0.5, 0.01);
    assert_float_equal(share_for(KNAPSACK_FORM, true, 200 * LIMIT, 1, 10), 0.33, 0.01);
    assert_float_equal(share_for(KNAPSACK_FORM, true, 200 * LIMIT, 1, LIMIT / 2), 0.06, 0.01);
    assert_float_equal(share_for(KNAPSACK_FORM, true, 1e4 * LIMIT, 1, 10), 0.06, 0.01);
    assert_float_equal(share_for(GENERAL_FORM, true, 1e4 * LIMIT, 1, 10), 0.33, 0.01);
}

static void a_tree_earns_by_its_forecast_only_beside_a_knapsack_search(void **state) {
    assert_float_equal(share_for(GENERAL_FORM, false, INFINITY, 100, 200), 0.67, 0.01);
    assert_float_equal(share_for(KNAPSACK_FORM, false, 1, 100, 200), 0.5, 0.01);
    assert_float_equal(share_for(KNAPSACK_FORM, false, INFINITY, 1, 2), 0.33, 0.01);
    assert_float_equal(share_for(KNAPSACK_FORM, false, INFINITY, 100, 200), 0.06, 0.01);
}

/* On a simulated clock, after a long spell in which the proof asked for nothing. */
static void an_allowance_holds_a_proof_to_its_share(void **state) {
    struct allowance allowance = {0, 0};
    int turns = 0;
    for (int tick = 0; tick < 10000; tick++) {
        allowance_update(&allowance, 0.2, 1000 + 0.01 * tick);
        if (allowance.seconds > 0) {
            allowance.seconds -= 0.01;
            turns++;
        }
    }
    assert_in_range(turns, 2000, 2030);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_counted_forecast_earns_less_the_further_off_it_is),
        cmocka_unit_test(a_tree_earns_by_its_forecast_only_beside_a_knapsack_search),
        cmocka_unit_test(an_allowance_holds_a_proof_to_its_share),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
