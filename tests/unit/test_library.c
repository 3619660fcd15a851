/* Writing, checking, starting, watching and cancelling, through the public headers alone. */
#include "mochila/mochila_pareto.h"
#include "support/testing.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define assert_ok(call) assert_int_equal(call, MOCHILA_OK)
#define assert_holds(text, part) assert_non_null(strstr(text, part))

static const char PROJECTS[] = "name,npv,cost\nroof,6.5,5\n\"gate, north\",5,3\nwell,4,2\n";

static char written[4096];

/* What a stream from this takes is in `written` once it is flushed. */
static FILE *open_written(void) {
    memset(written, 0, sizeof written);
    return fmemopen(written, sizeof written, "w");
}

static const char *result_as(const mochila_result *result, const mochila_instance *instance,
                             mochila_format format) {
    FILE *file = open_written();
    assert_ok(mochila_result_write(result, instance, format, file, NULL));
    assert_int_equal(fclose(file), 0);
    return written;
}

struct scratch {
    char path[32];
};

static struct scratch save(const char *text) {
    struct scratch scratch = {"/tmp/mochila-test-XXXXXX"};
    FILE *file = fdopen(mkstemp(scratch.path), "w");
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
    return scratch;
}

struct projects {
    struct scratch file;
    mochila_options *options;
    mochila_instance *instance;
};

static int read_projects(void **state) {
    static struct projects projects;
    *state = &projects;
    projects.file = save(PROJECTS);
    return mochila_options_create(&projects.options, NULL) ||
           mochila_options_set(projects.options, "capacity", "5", NULL) ||
           mochila_options_set(projects.options, "value-column", "npv", NULL) ||
           mochila_instance_read(projects.file.path, projects.options, &projects.instance, NULL);
}

static int free_projects(void **state) {
    struct projects *projects = *state;
    mochila_instance_free(projects->instance);
    mochila_options_free(projects->options);
    return unlink(projects->file.path);
}

static void a_result_is_written_after_its_options_are_gone(void **state) {
    struct projects *projects = *state;
    mochila_result *result;
    assert_ok(mochila_solve(projects->instance, projects->options, &result, NULL));
    mochila_options_free(projects->options);
    projects->options = NULL;
    assert_string_equal(result_as(result, projects->instance, MOCHILA_FORMAT_CSV),
                        "item,name,count,value,weight\n2,\"gate, north\",1,5,3\n3,well,1,4,2\n");
    assert_holds(result_as(result, projects->instance, MOCHILA_FORMAT_TEXT),
                 "value    9 (optimal)\nbound    9 (gap 0%)\nweight   5 of 5\n");
    const char *json = result_as(result, projects->instance, MOCHILA_FORMAT_JSON);
    assert_holds(json, "\"items\": [ 2, 3 ], \"names\": [ \"gate, north\", \"well\" ], "
                       "\"weight\": [ 5 ], \"capacity\": [ 5 ]");
    assert_holds(json, "\"options\": { \"capacity\": \"5\", \"value-column\": [ \"npv\" ] }");
    mochila_result_free(result);
}

static void writing_refuses_another_instance_and_tells_of_a_full_disk(void **state) {
    struct projects *projects = *state;
    const int64_t numbers[] = {1};
    mochila_instance *other;
    mochila_result *result;
    mochila_error error;
    FILE *full = fopen("/dev/full", "w");
    assert_ok(mochila_instance_create(1, 1, numbers, numbers, numbers, NULL, &other, NULL));
    assert_ok(mochila_solve(other, NULL, &result, NULL));
    assert_holds(result_as(result, other, MOCHILA_FORMAT_JSON),
                 "\"file\": null, \"index\": 1, \"format\": null");
    mochila_result_write(result, projects->instance, MOCHILA_FORMAT_JSON, full, &error);
    assert_string_equal(error.message, "the result is for another instance");
    assert_int_equal(mochila_result_write(result, other, MOCHILA_FORMAT_LP, full, NULL),
                     MOCHILA_ERROR_INPUT);
    assert_int_equal(mochila_result_write(result, other, MOCHILA_FORMAT_JSON, full, &error),
                     MOCHILA_ERROR_RUN);
    assert_string_equal(error.message, "cannot write: No space left on device");
    (void)fclose(full);
    mochila_result_free(result);
    mochila_instance_free(other);
}

static void keep_warning(const char *message, void *room) {
    snprintf(room, 128, "%s", message);
}

static void an_instance_is_written_with_a_warning_of_what_is_lost(void **state) {
    struct projects *projects = *state;
    char warning[128] = "";
    FILE *file = open_written();
    mochila_options_on_warning(projects->options, keep_warning, warning);
    assert_ok(mochila_instance_write(projects->instance, projects->options, MOCHILA_FORMAT_CSV,
                                     file, NULL));
    assert_string_equal(written, "name,value,weight\nroof,6.5,5\n\"gate, north\",5,3\nwell,4,2\n");
    assert_string_equal(warning, "a table holds no capacity; solve it with --capacity 5");
    assert_int_equal(fclose(file), 0);
}

static void a_saved_result_is_verified_with_the_options_that_it_stores(void **state) {
    struct projects *projects = *state;
    mochila_result *result;
    mochila_verdict verdict;
    mochila_error error;
    assert_ok(mochila_solve(projects->instance, NULL, &result, NULL));
    struct scratch right = save(result_as(result, projects->instance, MOCHILA_FORMAT_JSON));
    struct scratch wrong = save("{\"value\": 11.5, \"items\": [1, 2]}");
    assert_ok(mochila_verify(projects->file.path, right.path, NULL, &verdict, NULL));
    assert_true(verdict.items == 2 && verdict.value == 90 && verdict.decimals == 1);
    assert_int_equal(
        mochila_verify(projects->file.path, wrong.path, projects->options, NULL, &error),
        MOCHILA_ERROR_RUN);
    assert_holds(error.message, "is wrong");
    assert_int_equal(unlink(right.path) || unlink(wrong.path), 0);
    mochila_result_free(result);
}

static void a_start_is_read_and_outlasts_a_bad_one(void **state) {
    struct projects *projects = *state;
    mochila_options *options = projects->options;
    mochila_result *result;
    struct scratch roof = save("{\"items\": [1]}"), heavy = save("{\"items\": [1, 2]}");
    assert_ok(mochila_options_read_start(options, roof.path, projects->instance, NULL));
    assert_int_equal(mochila_options_read_start(options, heavy.path, projects->instance, NULL),
                     MOCHILA_ERROR_INPUT);
    assert_ok(mochila_options_set(options, "method", "classic", NULL) ||
              mochila_options_set(options, "target", "6.5", NULL));
    assert_ok(mochila_solve(projects->instance, options, &result, NULL));
    assert_int_equal(mochila_result_count(result, 0), 1);
    assert_int_equal(mochila_result_iterations(result), 0);
    assert_int_equal(unlink(roof.path) || unlink(heavy.path), 0);
    mochila_result_free(result);
}

static void options_that_clash_are_found_before_a_solve(void **state) {
    mochila_options *options = ((struct projects *)*state)->options;
    mochila_error error;
    assert_ok(mochila_options_set(options, "checkpoint-interval", "1", NULL));
    assert_int_equal(mochila_options_check(options, &error), MOCHILA_ERROR_INPUT);
    assert_string_equal(error.message, "--checkpoint-interval needs --checkpoint");
    assert_ok(mochila_options_set(options, "checkpoint", "state", NULL));
    assert_ok(mochila_options_check(options, NULL));
}

static mochila_status refuse_result(const mochila_result *result, void *value,
                                    mochila_error *error) {
    *(int64_t *)value = mochila_result_value(result);
    snprintf(error->message, sizeof error->message, "the database is down");
    return MOCHILA_ERROR_RUN;
}

static void the_result_callback_gets_the_result_and_can_fail_the_solve(void **state) {
    struct projects *projects = *state;
    int64_t value = 0;
    mochila_result *result;
    mochila_error error;
    mochila_options_on_result(projects->options, refuse_result, &value);
    assert_int_equal(mochila_solve(projects->instance, projects->options, &result, &error),
                     MOCHILA_ERROR_RUN);
    assert_string_equal(error.message, "the database is down");
    assert_true(value == 90 && !result);
}

static void search_for_ever(mochila_options *options) {
    assert_ok(mochila_options_set(options, "method", "classic", NULL) ||
              mochila_options_set(options, "iterations", "1e18", NULL));
}

static mochila_canceller *canceller;

static void cancel_on_signal(int number) {
    (void)number;
    mochila_cancel(canceller, 0); // NOLINT(bugprone-signal-handler,cert-sig30-c)
}

static int signal_at_the_optimum(const mochila_progress *progress, void *seen) {
    if (progress->improved)
        *(mochila_progress *)seen = *progress;
    if (progress->value == 90 && progress->iterations > 0)
        assert_int_equal(raise(SIGUSR1), 0);
    return 0;
}

static void a_signal_handler_cancels_this_solve_and_later_ones(void **state) {
    struct projects *projects = *state;
    mochila_progress seen = {0};
    search_for_ever(projects->options);
    assert_ok(mochila_canceller_create(&canceller, NULL));
    assert_true(signal(SIGUSR1, cancel_on_signal) != SIG_ERR);
    mochila_options_set_canceller(projects->options, canceller);
    mochila_options_on_progress(projects->options, signal_at_the_optimum, &seen);
    for (int round = 0; round < 2; round++) {
        mochila_result *result;
        assert_ok(mochila_solve(projects->instance, projects->options, &result, NULL));
        assert_int_equal(mochila_result_stop(result), MOCHILA_STOP_CANCELLED);
        mochila_result_free(result);
        mochila_options_on_progress(projects->options, NULL, NULL);
    }
    assert_true(seen.found && seen.value == 90 && seen.best_iteration != MOCHILA_NO_ITERATION);
    mochila_canceller_free(canceller);
}

static void a_clock_that_was_started_counts_the_wait(void **state) {
    struct projects *projects = *state;
    mochila_result *result;
    mochila_options_start_clock(projects->options);
    usleep(20000);
    assert_ok(mochila_solve(projects->instance, projects->options, &result, NULL));
    const char *read =
        strstr(result_as(result, projects->instance, MOCHILA_FORMAT_JSON), "\"read\":");
    assert_true(strtod(read + strlen("\"read\":"), NULL) >= 0.02);
    mochila_result_free(result);
}

static const char *front_as(mochila_front *front, const mochila_pareto *problem,
                            mochila_format format) {
    FILE *file = open_written();
    assert_ok(mochila_front_write(front, problem, format, file, NULL));
    assert_int_equal(fclose(file), 0);
    return written;
}

static void a_loaded_knapsack_gives_its_front_in_the_users_signs(void **state) {
    struct projects *projects = *state;
    mochila_pareto *problem;
    mochila_front *front;
    double volume, standard_error;
    assert_ok(mochila_pareto_create_empty(&problem, NULL));
    assert_int_equal(mochila_pareto_solve(problem, &front, NULL), MOCHILA_ERROR_INPUT);
    assert_ok(mochila_pareto_set(problem, "maximize", "npv", NULL) ||
              mochila_pareto_set(problem, "minimize", "cost", NULL) ||
              mochila_pareto_set(problem, "weight-column", "cost", NULL) ||
              mochila_pareto_set(problem, "capacity", "5", NULL));
    assert_int_equal(mochila_pareto_load(problem, "missing.csv", NULL), MOCHILA_ERROR_INPUT);
    assert_ok(mochila_pareto_load(problem, projects->file.path, NULL));
    assert_int_equal(mochila_pareto_load(problem, projects->file.path, NULL), MOCHILA_ERROR_INPUT);
    assert_int_equal(mochila_pareto_set(problem, "capacity", "6", NULL), MOCHILA_ERROR_INPUT);
    assert_true(mochila_pareto_variables(problem) == 3 && mochila_pareto_objectives(problem) == 2);
    assert_ok(mochila_pareto_solve(problem, &front, NULL));
    assert_string_equal(front_as(front, problem, MOCHILA_FORMAT_CSV),
                        "npv,cost,items,names\n9,5,2 3,\"gate, north; well\"\n"
                        "5,3,2,\"gate, north\"\n4,2,3,well\n0,0,,\n");
    assert_memory_equal(mochila_front_objectives(front, 1), ((float[]){5, 3}), 2 * sizeof(float));
    assert_true(mochila_front_takes(front, 1, 1) && !mochila_front_takes(front, 1, 2));
    assert_null(mochila_front_variables(front, 1));
    assert_ok(mochila_front_hypervolume(front, (double[]){0, 6}, &volume, &standard_error, NULL));
    assert_true(volume == 4 + 2 * 5 + 9);
    mochila_front_free(front);
    mochila_pareto_free(problem);
}

static int pull_both_ways(size_t count, const float *variables, float *objectives, void *context) {
    (void)context;
    for (size_t i = 0; i < count; i++) {
        objectives[2 * i] = variables[i];
        objectives[2 * i + 1] = -variables[i];
    }
    return 0;
}

static void a_front_of_ones_own_is_cancelled_and_written(void **state) {
    (void)state;
    const float half = -0.5F;
    mochila_pareto *problem, *other;
    mochila_front *front;
    assert_ok(mochila_pareto_create(1, 2, &half, &half, pull_both_ways, NULL, &problem, NULL));
    assert_ok(mochila_pareto_set(problem, "hypervolume-from", "1,1", NULL) ||
              mochila_canceller_create(&canceller, NULL));
    mochila_options_set_canceller(mochila_pareto_options(problem), canceller);
    mochila_cancel(canceller, 0);
    assert_ok(mochila_pareto_solve(problem, &front, NULL));
    mochila_canceller_free(canceller);
    assert_int_equal(mochila_front_stop(front), MOCHILA_STOP_CANCELLED);
    assert_string_equal(front_as(front, problem, MOCHILA_FORMAT_CSV), "f1,f2,x1\n-0.5,0.5,-0.5\n");
    assert_holds(front_as(front, problem, MOCHILA_FORMAT_JSON), "\"hypervolume\": 0.75, ");
    assert_ok(mochila_pareto_create_empty(&other, NULL));
    assert_int_equal(mochila_front_write(front, other, MOCHILA_FORMAT_CSV, stdout, NULL),
                     MOCHILA_ERROR_INPUT);
    mochila_front_free(front);
    mochila_pareto_free(problem);
    mochila_pareto_free(other);
}

#define WITH_PROJECTS(test) cmocka_unit_test_setup_teardown(test, read_projects, free_projects)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_PROJECTS(a_result_is_written_after_its_options_are_gone),
        WITH_PROJECTS(writing_refuses_another_instance_and_tells_of_a_full_disk),
        WITH_PROJECTS(an_instance_is_written_with_a_warning_of_what_is_lost),
        WITH_PROJECTS(a_saved_result_is_verified_with_the_options_that_it_stores),
        WITH_PROJECTS(a_start_is_read_and_outlasts_a_bad_one),
        WITH_PROJECTS(options_that_clash_are_found_before_a_solve),
        WITH_PROJECTS(the_result_callback_gets_the_result_and_can_fail_the_solve),
        WITH_PROJECTS(a_signal_handler_cancels_this_solve_and_later_ones),
        WITH_PROJECTS(a_clock_that_was_started_counts_the_wait),
        WITH_PROJECTS(a_loaded_knapsack_gives_its_front_in_the_users_signs),
        cmocka_unit_test(a_front_of_ones_own_is_cancelled_and_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
