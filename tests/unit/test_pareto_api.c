/* A user's own problem, through the public header alone. */
#include "mochila/mochila_pareto.h"
#include "support/testing.h"

#include <math.h>
#include <string.h>

enum fault { NO_FAULT, GIVES_NAN, GIVES_INFINITY, SKIPS_ONE, FAILS };

struct evaluator {
    enum fault fault;
    size_t faulty_call, calls;
};

static const float LOWER[] = {-4, -3, 7}, UPPER[] = {6, 1, 7};

/* The front is sqrt(f1) + sqrt(f2 + 5) = 2, where the second variable is 0. */
static void two_bowls(const float *x, float *f) {
    f[0] = x[0] * x[0] + x[1] * x[1];
    f[1] = (x[0] - 2) * (x[0] - 2) + x[1] * x[1] - 5;
}

static int evaluate(size_t count, const float *x, float *f, void *context) {
    struct evaluator *evaluator = context;
    enum fault fault = evaluator->calls++ == evaluator->faulty_call ? evaluator->fault : NO_FAULT;
    for (size_t i = 0; i < 3 * count; i++)
        assert_true(x[i] >= LOWER[i % 3] && x[i] <= UPPER[i % 3]);
    for (size_t i = 0; i + (fault == SKIPS_ONE) < count; i++)
        two_bowls(x + 3 * i, f + 2 * i);
    if (fault == GIVES_NAN || fault == GIVES_INFINITY)
        f[5] = fault == GIVES_NAN ? NAN : -INFINITY;
    return fault == FAILS ? 7 : 0;
}

static mochila_pareto *make_problem(struct evaluator *evaluator) {
    mochila_pareto *problem;
    assert_int_equal(mochila_pareto_create(3, 2, LOWER, UPPER, evaluate, evaluator, &problem, NULL),
                     MOCHILA_OK);
    assert_int_equal(mochila_pareto_set(problem, "population", "30", NULL) ||
                         mochila_pareto_set(problem, "generations", "60", NULL) ||
                         mochila_pareto_set(problem, "backend", "serial", NULL),
                     MOCHILA_OK);
    return problem;
}

static void every_method_finds_the_front(void **state) {
    (void)state;
    const char *methods[] = {"nsga3", "moead", "hype", "rvea"};
    for (size_t method = 0; method < COUNT_OF(methods); method++) {
        struct evaluator evaluator = {0};
        mochila_pareto *problem = make_problem(&evaluator);
        mochila_front *front;
        assert_int_equal(mochila_pareto_set(problem, "method", methods[method], NULL), MOCHILA_OK);
        assert_int_equal(mochila_pareto_solve(problem, &front, NULL), MOCHILA_OK);
        mochila_pareto_free(problem);
        assert_int_equal(evaluator.calls, 61);
        assert_int_equal(mochila_front_generations(front), 60);
        assert_int_equal(mochila_front_stop(front), MOCHILA_STOP_ITERATIONS);
        for (size_t i = 0; i < mochila_front_size(front); i++) {
            const float *f = mochila_front_objectives(front, i);
            float again[2];
            two_bowls(mochila_front_variables(front, i), again);
            assert_memory_equal(again, f, sizeof again);
            assert_true(i == 0 || (f[0] > f[-2] && f[1] < f[-1]));
        }
        assert_null(mochila_front_variables(front, mochila_front_size(front)));
        double volume, noise;
        assert_int_equal(mochila_front_hypervolume(front, (double[]){4, -1}, &volume, &noise, NULL),
                         MOCHILA_OK);
        assert_true(noise == 0 && volume > 12.5 && volume < 40.0 / 3);
        mochila_front_free(front);
    }
}

static void assert_refused(mochila_pareto *problem, mochila_status status, const char *phrase) {
    mochila_front *front;
    mochila_error error;
    assert_int_equal(mochila_pareto_solve(problem, &front, &error), status);
    assert_null(front);
    if (!strstr(error.message, phrase))
        fail_msg("%s", error.message);
    mochila_pareto_free(problem);
}

static void a_bad_evaluation_ends_the_run_at_once(void **state) {
    (void)state;
    struct evaluator first = {.fault = GIVES_NAN}, later = {GIVES_INFINITY, .faulty_call = 4};
    struct evaluator skips = {SKIPS_ONE, .faulty_call = 2}, fails = {FAILS, .faulty_call = 1};
    assert_refused(make_problem(&first), MOCHILA_ERROR_INPUT,
                   "NaN for objective 2 of solution 3 in generation 0");
    assert_refused(make_problem(&later), MOCHILA_ERROR_INPUT, "too large a number");
    assert_refused(make_problem(&skips), MOCHILA_ERROR_INPUT, "objective 1 of solution 30");
    assert_refused(make_problem(&fails), MOCHILA_ERROR_RUN, "status 7 in generation 1");
    assert_true(first.calls == 1 && later.calls == 5);
}

static void bad_settings_are_refused_before_any_evaluation(void **state) {
    (void)state;
    const char *cases[][3] = {{"population", "1", "too small"},
                              {"population", "4e9", "GiB of memory"},
                              {"method", "grasp", "for knapsacks"},
                              {"samples", "5", "hype"},
                              {"arrays", "device", "need a GPU"}};
    struct evaluator evaluator = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        mochila_pareto *problem = make_problem(&evaluator);
        assert_int_equal(mochila_pareto_set(problem, "plot", "a.svg", NULL), MOCHILA_ERROR_INPUT);
        assert_int_equal(mochila_pareto_set(problem, cases[i][0], cases[i][1], NULL), MOCHILA_OK);
        assert_refused(problem, MOCHILA_ERROR_INPUT, cases[i][2]);
    }
    assert_refused(NULL, MOCHILA_ERROR_INPUT, "NULL");
    assert_int_equal(evaluator.calls, 0);
    mochila_pareto *problem;
    mochila_error error;
    mochila_pareto_create(3, 1, LOWER, UPPER, evaluate, NULL, &problem, &error);
    assert_true(!problem && strstr(error.message, "objectives, not 1"));
    mochila_pareto_create(3, 2, UPPER, LOWER, evaluate, NULL, &problem, &error);
    assert_true(!problem && strstr(error.message, "variable 1 runs from 6 to -4"));
}

static int cancel_after_three(uint64_t generations, double seconds, void *context) {
    (void)seconds, (void)context;
    return generations >= 3;
}

static void a_cancelled_run_gives_its_front(void **state) {
    (void)state;
    struct evaluator evaluator = {0};
    mochila_pareto *problem = make_problem(&evaluator);
    mochila_front *front;
    mochila_pareto_on_progress(problem, cancel_after_three, NULL);
    assert_int_equal(mochila_pareto_solve(problem, &front, NULL), MOCHILA_OK);
    assert_int_equal(mochila_front_stop(front), MOCHILA_STOP_CANCELLED);
    assert_true(mochila_front_generations(front) == 3 && mochila_front_size(front) > 0);
    mochila_front_free(front);
    mochila_pareto_free(problem);
}

static void a_null_handle_gives_nothing(void **state) {
    (void)state;
    mochila_pareto_on_progress(NULL, cancel_after_three, NULL);
    assert_int_equal(mochila_front_size(NULL), 0);
    assert_int_equal(mochila_front_generations(NULL), 0);
    assert_int_equal(mochila_front_stop(NULL), 0);
    assert_null(mochila_front_objectives(NULL, 0));
    assert_null(mochila_front_variables(NULL, 0));
}

static void a_run_with_no_time_evaluates_one_population(void **state) {
    (void)state;
    struct evaluator evaluator = {0};
    mochila_pareto *problem = make_problem(&evaluator);
    mochila_front *front;
    assert_int_equal(mochila_pareto_set(problem, "time-limit", "1e-9", NULL), MOCHILA_OK);
    assert_int_equal(mochila_pareto_solve(problem, &front, NULL), MOCHILA_OK);
    assert_int_equal(mochila_front_stop(front), MOCHILA_STOP_TIME);
    assert_true(evaluator.calls == 1 && mochila_front_generations(front) == 0);
    float again[2];
    two_bowls(mochila_front_variables(front, 0), again);
    assert_memory_equal(again, mochila_front_objectives(front, 0), sizeof again);
    mochila_front_free(front);
    mochila_pareto_free(problem);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_method_finds_the_front),
        cmocka_unit_test(a_bad_evaluation_ends_the_run_at_once),
        cmocka_unit_test(bad_settings_are_refused_before_any_evaluation),
        cmocka_unit_test(a_cancelled_run_gives_its_front),
        cmocka_unit_test(a_null_handle_gives_nothing),
        cmocka_unit_test(a_run_with_no_time_evaluates_one_population),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
