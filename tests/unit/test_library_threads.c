#include "mochila/mochila.h"
#include "support/testing.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static const char MATRIX[] = "../instances/chu-beasley_10_500";

/* Names and values in turn, then NULL. */
static mochila_options *options_with(const char *const *words) {
    mochila_options *options;
    assert_int_equal(mochila_options_create(&options, NULL), MOCHILA_OK);
    for (; *words; words += 2)
        assert_int_equal(mochila_options_set(options, words[0], words[1], NULL), MOCHILA_OK);
    return options;
}

static mochila_instance *read_file(const char *path, const mochila_options *options) {
    mochila_instance *instance;
    assert_int_equal(mochila_instance_read(path, options, &instance, NULL), MOCHILA_OK);
    return instance;
}

struct errand {
    const mochila_instance *instance;
    const mochila_options *options;
    mochila_result *result;
    pthread_t thread;
};

static void *run_errand(void *argument) {
    struct errand *errand = argument;
    mochila_solve(errand->instance, errand->options, &errand->result, NULL);
    return NULL;
}

static void threads_that_share_handles_get_one_answer(void **state) {
    (void)state;
    mochila_options *options =
        options_with((const char *[]){"method", "tabu", "iterations", "20", "threads", "2", NULL});
    mochila_instance *instance = read_file(MATRIX, NULL);
    struct errand errands[3] = {{0}};
    for (size_t i = 0; i < COUNT_OF(errands); i++) {
        errands[i] = (struct errand){.instance = instance, .options = options};
        assert_int_equal(pthread_create(&errands[i].thread, NULL, run_errand, &errands[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(errands); i++) {
        pthread_join(errands[i].thread, NULL);
        assert_non_null(errands[i].result);
        assert_int_equal(mochila_result_iterations(errands[i].result), 20);
        for (size_t item = 0; item < mochila_instance_items(instance); item++)
            assert_int_equal(mochila_result_count(errands[i].result, item),
                             mochila_result_count(errands[0].result, item));
    }
    for (size_t i = 0; i < COUNT_OF(errands); i++)
        mochila_result_free(errands[i].result);
    mochila_instance_free(instance);
    mochila_options_free(options);
}

static int cancel_once_searching(const mochila_progress *progress, void *last_value) {
    *(int64_t *)last_value = progress->value;
    return progress->iterations > 0;
}

static void a_callback_cancels_a_run_with_no_end(void **state) {
    (void)state;
    mochila_options *options =
        options_with((const char *[]){"method", "classic", "iterations", "1e18", NULL});
    mochila_instance *instance = read_file("../instances/knapPI_1_500_1000_1", NULL);
    mochila_result *result;
    int64_t last_value = -1;
    mochila_options_on_progress(options, cancel_once_searching, &last_value);
    assert_int_equal(mochila_solve(instance, options, &result, NULL), MOCHILA_OK);
    assert_int_equal(mochila_result_stop(result), MOCHILA_STOP_CANCELLED);
    assert_in_range(mochila_result_value(result), last_value, 28857);
    mochila_result_free(result);
    mochila_instance_free(instance);
    mochila_options_free(options);
}

static int cancel_at_once(const mochila_progress *progress, void *calls) {
    return ++*(int *)calls;
}

static void a_callback_cancels_a_run_that_is_still_preparing(void **state) {
    const size_t items = 600000, rows = 8;
    int64_t *numbers = calloc((rows + 1) * items, sizeof *numbers), capacities[8];
    struct dice dice = {1};
    for (size_t i = 0; i < (rows + 1) * items; i++)
        numbers[i] = roll(&dice, 1, 1000);
    for (size_t row = 0; row < rows; row++)
        capacities[row] = (int64_t)items * 100;
    mochila_options *options = options_with((const char *[]){NULL});
    mochila_instance *instance;
    mochila_result *result;
    int calls = 0;
    mochila_options_on_progress(options, cancel_at_once, &calls);
    mochila_instance_create(items, rows, numbers, numbers + items, capacities, NULL, &instance,
                            NULL);
    assert_int_equal(mochila_solve(instance, options, &result, NULL), MOCHILA_OK);
    assert_int_equal(mochila_result_stop(result), MOCHILA_STOP_CANCELLED);
    /* A preparation that ran to its end would have left almost no gap. */
    assert_in_range(mochila_result_value(result), mochila_result_bound(result) / 4,
                    mochila_result_bound(result) / 1000 * 999);
    assert_int_equal(calls, 1);
    mochila_result_free(result);
    mochila_instance_free(instance);
    mochila_options_free(options);
    free(numbers);
}

static void null_is_an_empty_handle(void **state) {
    mochila_options_on_progress(NULL, cancel_at_once, NULL);
    mochila_options_on_warning(NULL, NULL, NULL);
    assert_int_equal(mochila_result_value(NULL), 0);
    assert_int_equal(mochila_result_bound(NULL), 0);
    assert_int_equal(mochila_result_count(NULL, 3), 0);
    assert_int_equal(mochila_result_iterations(NULL), 0);
    assert_int_equal(mochila_result_stop(NULL), MOCHILA_STOP_CANCELLED);
}

static void count_warning(const char *message, void *count) {
    *(int *)count += strstr(message, "cannot be reached") != NULL;
}

static void a_table_keeps_its_names_and_decimals(void **state) {
    (void)state;
    mochila_options *options = options_with((const char *[]){
        "capacity", "12.5", "method", "classic", "iterations", "99", "target", "999", NULL});
    int warnings = 0;
    mochila_options_on_warning(options, count_warning, &warnings);
    mochila_instance *instance = read_file("data/corners/excel-bom-crlf.csv", options);
    mochila_result *result;
    assert_string_equal(mochila_instance_item_name(instance, 4), "lamp");
    assert_null(mochila_instance_item_name(instance, 5));
    assert_int_equal(mochila_instance_decimals(instance), 2);
    assert_int_equal(mochila_solve(instance, options, &result, NULL), MOCHILA_OK);
    assert_int_equal(mochila_result_value(result), 10775);
    assert_int_equal(warnings, 1);
    mochila_result_free(result);
    mochila_instance_free(instance);
    mochila_options_free(options);
}

static void assert_refused(mochila_status status, const mochila_error *error, const char *cause) {
    assert_int_equal(status, MOCHILA_ERROR_INPUT);
    assert_int_equal(error->status, status);
    assert_non_null(strstr(error->message, cause));
}

static void bad_arguments_come_back_as_errors(void **state) {
    (void)state;
    const int64_t good[] = {3, 4}, negative[] = {3, -4}, huge[] = {INT64_MAX, 1}, both[] = {1, 1};
    mochila_options *options = options_with((const char *[]){NULL});
    mochila_instance *made;
    mochila_result *result;
    mochila_error error;
    assert_refused(mochila_options_set(options, "json", "", &error), &error, "no option");
    assert_refused(mochila_options_set(options, "seed", "x", &error), &error, "whole number");
    assert_refused(mochila_instance_read("none", NULL, &made, &error), &error, "cannot open");
    assert_null(made);
    assert_refused(mochila_instance_create(2, 1, good, negative, good, NULL, &made, &error), &error,
                   "item 2");
    assert_refused(mochila_instance_create(2, 1, huge, good, good, NULL, &made, &error), &error,
                   "64 bits");
    assert_refused(mochila_instance_create(2, 1, huge, both, good, good, &made, &error), &error,
                   "64 bits");
    assert_refused(mochila_instance_create(2, 1, NULL, good, good, NULL, &made, &error), &error,
                   "values is NULL");
    assert_refused(mochila_solve(NULL, NULL, &result, &error), &error, "NULL");
    assert_int_equal(mochila_instance_create(2, 1, good, good, good, NULL, &made, &error), 0);
    assert_int_equal(mochila_options_set_start(options, 2, both, &error), MOCHILA_OK);
    assert_refused(mochila_solve(made, options, &result, &error), &error, "constraint 1");
    assert_null(result);
    assert_int_equal(mochila_options_set(options, "capacity", "9", &error), MOCHILA_OK);
    assert_refused(mochila_solve(made, options, &result, &error), &error, "acts on reading");
    mochila_instance_free(made);
    mochila_options_free(options);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_that_share_handles_get_one_answer),
        cmocka_unit_test(a_callback_cancels_a_run_with_no_end),
        cmocka_unit_test(a_callback_cancels_a_run_that_is_still_preparing),
        cmocka_unit_test(null_is_an_empty_handle),
        cmocka_unit_test(a_table_keeps_its_names_and_decimals),
        cmocka_unit_test(bad_arguments_come_back_as_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
