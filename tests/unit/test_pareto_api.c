/* A user's own problem, through the public header alone. */
#include "mochila/mochila_pareto.h"
#include "support/testing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

static mochila_front *solved(const mochila_pareto *problem) {
    mochila_front *front;
    mochila_error error;
    if (mochila_pareto_solve(problem, &front, &error) != MOCHILA_OK)
        fail_msg("%s", error.message);
    return front;
}

static void assert_same_front(const mochila_front *first, const mochila_front *second) {
    assert_true(mochila_front_size(first) > 1);
    assert_int_equal(mochila_front_size(first), mochila_front_size(second));
    for (size_t i = 0; i < mochila_front_size(first); i++) {
        assert_memory_equal(mochila_front_objectives(first, i), mochila_front_objectives(second, i),
                            2 * sizeof(float));
        assert_memory_equal(mochila_front_variables(first, i), mochila_front_variables(second, i),
                            sizeof LOWER);
    }
}

struct budget_of_calls {
    struct evaluator evaluator;
    size_t left, solutions, largest;
};

static int evaluate_within_budget(size_t count, const float *x, float *f, void *context) {
    struct budget_of_calls *budget = context;
    if (budget->left-- == 0) {
        f[0] = f[1] = -1e9F; /* which must not count */
        return MOCHILA_PARETO_CANCEL;
    }
    budget->solutions += count;
    budget->largest = max_u64(budget->largest, count);
    return evaluate(count, x, f, &budget->evaluator);
}

/* A generation takes five calls, so the runs end at every place in one, the first among them. */
static void runs_of_three_calls_each_add_up_to_one_whole_run(void **state) {
    (void)state;
    const char *methods[] = {"nsga3", "moead", "hype", "rvea", "random"};
    char path[] = "/tmp/mochila-front-XXXXXX";
    assert_true(close(mkstemp(path)) == 0);
    for (size_t method = 0; method < COUNT_OF(methods); method++) {
        struct budget_of_calls budget = {.left = SIZE_MAX};
        mochila_pareto *problem;
        mochila_pareto_create(3, 2, LOWER, UPPER, evaluate_within_budget, &budget, &problem, NULL);
        mochila_pareto_set(problem, "method", methods[method], NULL);
        mochila_pareto_set(problem, "population", "30", NULL);
        mochila_pareto_set(problem, "generations", "11", NULL);
        mochila_pareto_set(problem, "backend", "serial", NULL);
        mochila_front *whole = solved(problem), *resumed = NULL;
        assert_int_equal(unlink(path), 0);
        mochila_pareto_set(problem, "batch", "7", NULL);
        mochila_pareto_set(problem, "checkpoint", path, NULL);
        budget = (struct budget_of_calls){0};
        for (int run = 0; run < 20; run++) {
            assert_true(!resumed || mochila_front_stop(resumed) == MOCHILA_STOP_CANCELLED);
            mochila_front_free(resumed);
            budget.left = 3;
            resumed = solved(problem);
            assert_true(mochila_front_objectives(resumed, 0)[0] >= 0);
        }
        assert_int_equal(mochila_front_stop(resumed), MOCHILA_STOP_ITERATIONS);
        assert_true(budget.solutions == 12 * 30 && budget.largest == 7);
        assert_same_front(whole, resumed);
        mochila_front_free(whole);
        mochila_front_free(resumed);
        mochila_pareto_free(problem);
    }
    unlink(path);
}

static int cancel_at_once(size_t count, const float *x, float *f, void *context) {
    (void)count, (void)context;
    *f = *x;
    return MOCHILA_PARETO_CANCEL;
}

static void a_cancel_before_any_objective_gives_an_empty_front(void **state) {
    (void)state;
    mochila_pareto *problem;
    mochila_pareto_create(3, 2, LOWER, UPPER, cancel_at_once, NULL, &problem, NULL);
    mochila_front *front = solved(problem);
    assert_true(mochila_front_size(front) == 0 &&
                mochila_front_stop(front) == MOCHILA_STOP_CANCELLED);
    mochila_front_free(front);
    mochila_pareto_free(problem);
}

static void a_start_joins_the_first_population(void **state) {
    (void)state;
    const float start[] = {1, 0, 7, 1, 0, 8};
    struct budget_of_calls budget = {.left = 1};
    mochila_pareto *problem;
    mochila_error error;
    mochila_pareto_create(3, 2, LOWER, UPPER, evaluate_within_budget, &budget, &problem, NULL);
    assert_int_equal(mochila_pareto_start(problem, 2, start, &error), MOCHILA_ERROR_INPUT);
    assert_string_equal(error.message, "solution 2: x3 is 8, outside its bounds of 7 to 7");
    assert_int_equal(mochila_pareto_start(problem, 1, start, NULL), MOCHILA_OK);
    mochila_front *front = solved(problem);
    size_t found = 0;
    for (size_t i = 0; i < mochila_front_size(front); i++)
        found += mochila_front_objectives(front, i)[0] == 1 &&
                 mochila_front_objectives(front, i)[1] == -4;
    assert_int_equal(found, 1);
    mochila_front_free(front);
    mochila_pareto_free(problem);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_method_finds_the_front),
        cmocka_unit_test(runs_of_three_calls_each_add_up_to_one_whole_run),
        cmocka_unit_test(a_cancel_before_any_objective_gives_an_empty_front),
        cmocka_unit_test(a_start_joins_the_first_population),
        cmocka_unit_test(a_bad_evaluation_ends_the_run_at_once),
        cmocka_unit_test(bad_settings_are_refused_before_any_evaluation),
        cmocka_unit_test(a_cancelled_run_gives_its_front),
        cmocka_unit_test(a_null_handle_gives_nothing),
        cmocka_unit_test(a_run_with_no_time_evaluates_one_population),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
