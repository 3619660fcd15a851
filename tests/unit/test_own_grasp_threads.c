/* mochila_grasp.h, on threads, and on ranks that are threads of this process. */
#include "api/ranks.h"
#include "mochila/mochila_grasp.h"
#include "support/in_memory.h"
#include "support/testing.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

enum { DICE = 7, RANKS = 3 };

/* It throws seven dice, and a double six at the start is no solution. */
static int64_t throw_dice(const void *data, mochila_random *random, void *solution, void *scratch) {
    unsigned char *eyes = solution;
    int64_t *sum = scratch;
    for (int i = 0; i < DICE; i++)
        *sum += (eyes[i] += (unsigned char)(1 + mochila_random_below(random, 6))) *
                ((const int *)data)[i];
    return eyes[0] + eyes[1] == 12 ? MOCHILA_NO_VALUE : *sum;
}

static int check_dice(const void *data, const void *solution, int64_t score) {
    for (int i = 0; i < DICE; i++)
        score -= ((const unsigned char *)solution)[i] * ((const int *)data)[i];
    return score == 0;
}

static const int WEIGHTS[DICE] = {90, 80, -7, 6, -5, 4, 3};
static const mochila_grasp DICE_PROBLEM = {throw_dice,     check_dice, WEIGHTS,
                                           sizeof WEIGHTS, DICE,       sizeof(int64_t)};

struct attempt {
    mochila_grasp problem;
    const char *options[9]; /* names and values in turn */
    mochila_ranks *ranks;
    unsigned char eyes[DICE + 1];
    mochila_grasp_result result;
    mochila_error error;
};

static void *attempt(void *argument) {
    struct attempt *run = argument;
    mochila_options *options;
    mochila_options_create(&options, NULL);
    for (const char *const *at = run->options; *at; at += 2)
        mochila_options_set(options, at[0], at[1], NULL);
    mochila_grasp_solve_on(run->ranks, &run->problem, options, run->eyes, &run->result,
                           &run->error);
    mochila_options_free(options);
    return NULL;
}

static void assert_same(const struct attempt *run, const struct attempt *other) {
    assert_string_equal(run->error.message, "");
    assert_int_equal(run->result.score, other->result.score);
    assert_int_equal(run->result.best_iteration, other->result.best_iteration);
    assert_memory_equal(run->eyes, other->eyes, sizeof run->eyes);
}

static void it_has_one_answer_on_any_threads_and_ranks(void **state) {
    struct attempt alone = {DICE_PROBLEM, {"iterations", "3000", "threads", "1"}};
    struct attempt several = {DICE_PROBLEM, {"iterations", "3000", "threads", "4"}};
    attempt(&alone);
    attempt(&several);
    assert_same(&alone, &several);
    assert_true(alone.result.iterations == 3000 && alone.result.stop == MOCHILA_STOP_ITERATIONS);
    assert_true(alone.eyes[0] + alone.eyes[1] == 11 && alone.eyes[DICE] == 0);

    struct comm comms[RANKS];
    struct attempt runs[RANKS];
    mochila_ranks ranks[RANKS];
    pthread_t threads[RANKS];
    struct memory_job *job = comm_open_in_memory(comms, RANKS);
    for (int rank = 0; rank < RANKS; rank++) {
        ranks[rank] = (mochila_ranks){&comms[rank]};
        runs[rank] = (struct attempt){rank ? (mochila_grasp){throw_dice, check_dice} : DICE_PROBLEM,
                                      {"iterations", "3000", "schedule", "static"},
                                      &ranks[rank]};
        assert_int_equal(pthread_create(&threads[rank], NULL, attempt, &runs[rank]), 0);
    }
    for (int rank = 0; rank < RANKS; rank++)
        pthread_join(threads[rank], NULL);
    comm_close_in_memory(job, comms);
    assert_same(&runs[0], &alone);
    assert_true(runs[1].error.status == MOCHILA_OK && runs[1].result.score == MOCHILA_NO_VALUE);
}

static void it_minimises_down_to_a_target(void **state) {
    struct attempt run = {DICE_PROBLEM, {"target", "125", "iterations", "1e6"}};
    run.problem.sense = MOCHILA_MINIMIZE;
    run.problem.data_size = 0;
    attempt(&run);
    assert_int_equal(run.result.stop, MOCHILA_STOP_TARGET);
    assert_in_range(run.result.score, 90 + 80 - 42 + 6 - 30 + 4 + 3, 125);
}

static void a_checkpoint_resumes_and_is_tied_to_its_data(void **state) {
    char folder[] = "/tmp/mochila-test-XXXXXX", path[64];
    snprintf(path, sizeof path, "%s/run", mkdtemp(folder));
    struct attempt whole = {DICE_PROBLEM, {"iterations", "2000"}};
    struct attempt first = {DICE_PROBLEM, {"iterations", "1000", "checkpoint", path}};
    struct attempt rest = {DICE_PROBLEM, {"iterations", "2000", "checkpoint", path}};
    struct attempt again = rest, other = rest, revised = rest;
    other.problem.data = (const int[DICE]){1};
    revised.problem.revision = 1;
    struct attempt *const runs[] = {&whole, &first, &rest, &again, &other, &revised};
    for (size_t i = 0; i < COUNT_OF(runs); i++)
        attempt(runs[i]);
    assert_same(&rest, &whole);
    assert_same(&again, &whole);
    assert_non_null(strstr(other.error.message, "of another instance"));
    assert_non_null(strstr(revised.error.message, "of another instance"));
    assert_true(unlink(path) == 0 && rmdir(folder) == 0);
}

static int64_t count_calls(const void *data, mochila_random *random, void *solution,
                           void *scratch) {
    static atomic_int calls;
    return ++calls;
}

static int64_t give_data(const void *data, mochila_random *random, void *solution, void *scratch) {
    return *(const int64_t *)data;
}

static void assert_fails(mochila_grasp problem, const char *name, const char *value,
                         const char *phrase) {
    struct attempt run = {problem, {"iterations", "50", name, value}};
    attempt(&run);
    assert_non_null(strstr(run.error.message, phrase));
    assert_true(run.error.status != MOCHILA_OK && run.result.score == MOCHILA_NO_VALUE &&
                !run.eyes[0]);
}

static void a_faulty_problem_is_named(void **state) {
    const int64_t huge[DICE] = {MOCHILA_SCORE_LIMIT}, wrong[DICE] = {1};
    assert_fails((mochila_grasp){count_calls, check_dice, WEIGHTS, 0, DICE}, NULL, NULL,
                 "must depend on");
    assert_fails((mochila_grasp){give_data, check_dice, wrong, 0, DICE}, NULL, NULL,
                 "fails your check");
    assert_fails((mochila_grasp){give_data, check_dice, huge, 0, DICE}, NULL, NULL,
                 "passes 60 bits");
    assert_fails((mochila_grasp){give_data, check_dice, huge}, NULL, NULL, "from 1 byte");
    assert_fails((mochila_grasp){throw_dice}, NULL, NULL, "check is NULL");
    assert_fails(DICE_PROBLEM, "best", "2", "no option \"best\"");
}

static void finding_no_solution_is_no_failure(void **state) {
    struct attempt run = {{give_data, check_dice, &(int64_t){MOCHILA_NO_VALUE}, 0, DICE},
                          {"iterations", "50"}};
    attempt(&run);
    assert_true(run.error.status == MOCHILA_OK && run.result.score == MOCHILA_NO_VALUE);
    assert_true(run.result.iterations == 50 && run.result.best_iteration == MOCHILA_NO_ITERATION);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_has_one_answer_on_any_threads_and_ranks),
        cmocka_unit_test(it_minimises_down_to_a_target),
        cmocka_unit_test(a_checkpoint_resumes_and_is_tied_to_its_data),
        cmocka_unit_test(a_faulty_problem_is_named),
        cmocka_unit_test(finding_no_solution_is_no_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
