#include "support/failing_new.h"
#include "support/lp_case.h"
#include "support/testing.h"

#include <math.h>

/* A model that has thrown is leaked on purpose. */
const char *__lsan_default_suppressions(void) { /* NOLINT(bugprone-reserved-identifier) */
    return "leak:operator new";
}

/* A first solve and two from its basis. Returns the last bound, or -1 if Clp failed. */
static int64_t solve_in_steps(const struct lp_case *sample, struct lp *lp) {
    struct prices prices;
    bool failed = false;
    for (int step = 0; step < 3; step++) {
        if (step == 1)
            lp_fix_count(lp, 5);
        if (step == 2)
            lp_fix_count(lp, 12);
        int64_t budget = INT64_MAX;
        bool solved = lp_solve(lp, &budget, NO_BRAKE, &prices);
        failed = allocations_left < 0;
        assert_true(solved != failed && (budget == 0) == failed);
        for (uint32_t row = 0; failed && row < LP_ROWS; row++)
            assert_true(prices.rows[row] == 0 && prices.count == 0);
        for (uint32_t item = 0; item < LP_ITEMS; item++)
            assert_true(fabs(lp_shares(lp)[item] - 0.5) < 0.501);
    }
    return failed ? -1 : price_bound(&sample->matrix, &prices, 12, NULL);
}

static int64_t bound_within(const struct lp_case *sample, long allocations) {
    allocations_left = allocations;
    struct lp *lp = lp_case_open(sample);
    assert_true((lp == NULL) == (allocations_left < 0));
    int64_t bound = lp ? solve_in_steps(sample, lp) : -1;
    lp_close(lp);
    return bound;
}

static void any_allocation_in_clp_may_fail(void **state) {
    (void)state;
    enum { PLENTY = 1000000 };
    struct lp_case sample;
    lp_case_fill(&sample, 1);
    int64_t bound = bound_within(&sample, PLENTY);
    long needed = PLENTY - allocations_left;
    assert_true(bound > 0 && needed > 100);
    for (long allocations = 0; allocations < needed; allocations++)
        assert_int_equal(bound_within(&sample, allocations), -1);
    assert_int_equal(bound_within(&sample, needed), bound);
    allocations_left = -1;
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_allocation_in_clp_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
