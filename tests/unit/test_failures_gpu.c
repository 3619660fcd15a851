/* A real card that fails in mid-run. The linker puts a mock in front of three of CUDA's calls. */
#include "mochila/mochila_pareto.h"
#include "support/testing.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum { ILLEGAL_ADDRESS = 700, DEVICE_TO_HOST = 2 };

static atomic_int launches, sound_launches = INT_MAX;
static bool lies; /* in place of failing */
static char last_warning[512];

#ifdef MOCHILA_CUDA
// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
int __real_cudaGetLastError(void);
int __real_cudaGraphLaunch(void *graph, void *stream);
int __real_cudaMemcpy(void *to, const void *from, size_t size, int kind);

int __wrap_cudaGraphLaunch(void *graph, void *stream) {
    return ++launches > sound_launches ? ILLEGAL_ADDRESS : __real_cudaGraphLaunch(graph, stream);
}

int __wrap_cudaGetLastError(void) {
    return ++launches > sound_launches && !lies ? ILLEGAL_ADDRESS : __real_cudaGetLastError();
}

/* What `swap` fetches first begins with an iteration's value. */
int __wrap_cudaMemcpy(void *to, const void *from, size_t size, int kind) {
    bool has_failed = launches > sound_launches;
    int status = has_failed && !lies ? ILLEGAL_ADDRESS : __real_cudaMemcpy(to, from, size, kind);
    if (has_failed && lies && kind == DEVICE_TO_HOST)
        *(int64_t *)to = 1 << 20;
    return status;
}
// NOLINTEND(bugprone-reserved-identifier)
#endif

static void note_warning(const char *message, void *context) {
    snprintf(last_warning, sizeof last_warning, "%s", message);
}

struct ending {
    int64_t value;
    uint64_t digest, iterations;
    mochila_stop stop;
};

/* The options are names and values, then NULL. */
static struct ending solve_failing_after(int count, const mochila_instance *instance,
                                         const char *const *words) {
    mochila_options *options;
    mochila_result *result;
    assert_int_equal(mochila_options_create(&options, NULL), MOCHILA_OK);
    mochila_options_on_warning(options, note_warning, NULL);
    for (; *words; words += 2)
        assert_int_equal(mochila_options_set(options, words[0], words[1], NULL), MOCHILA_OK);
    launches = *last_warning = 0;
    sound_launches = count;
    assert_int_equal(mochila_solve(instance, options, &result, NULL), MOCHILA_OK);
    struct ending ending = {mochila_result_value(result),
                            mochila_result_run(result)->best_iteration,
                            mochila_result_iterations(result), mochila_result_stop(result)};
    for (size_t item = 0; item < mochila_instance_items(instance); item++)
        ending.digest = 3 * ending.digest + (uint64_t)mochila_result_count(result, item);
    mochila_result_free(result);
    mochila_options_free(options);
    return ending;
}

static void assert_outlives_card(const mochila_instance *instance, const char *const *words) {
    struct ending sound = solve_failing_after(INT_MAX, instance, words);
    assert_true(launches > 4);
    struct ending hit = solve_failing_after(launches / 3, instance, words);
    assert_true(launches > sound_launches);
    assert_true(hit.value == sound.value && hit.digest == sound.digest &&
                hit.iterations == sound.iterations && hit.stop == sound.stop);
}

/* Values follow weights closely, which makes a proof hard. */
static mochila_instance *hard_instance(size_t items, size_t rows, int64_t range, int64_t noise) {
    struct dice dice = {1};
    int64_t values[200] = {0}, weights[10 * 200], capacities[10] = {0};
    for (size_t at = 0; at < rows * items; at++) {
        capacities[at / items] += (weights[at] = roll(&dice, 1, range)) / 4;
        values[at % items] += weights[at] / (int64_t)rows + roll(&dice, 0, noise);
    }
    mochila_instance *instance;
    assert_int_equal(
        mochila_instance_create(items, rows, values, weights, capacities, NULL, &instance, NULL),
        MOCHILA_OK);
    return instance;
}

static void the_cores_finish_a_search_after_an_error_or_a_wrong_answer(void **state) {
    mochila_instance *instance = hard_instance(200, 10, 1000, 100);
    const char *words[] = {"method", "swap",    "iterations", "4e4", "backend",
                           "cuda",   "threads", "8",          NULL};
    assert_outlives_card(instance, words);
    assert_non_null(strstr(last_warning, "without its GPU"));
    lies = true;
    assert_outlives_card(instance, words);
    lies = false;
    assert_non_null(strstr(last_warning, "a wrong answer"));
    mochila_instance_free(instance);
}

static void with_no_card_left_the_best_so_far_is_the_result(void **state) {
    mochila_instance *instance = hard_instance(200, 10, 1000, 100);
    const char *words[] = {"method", "tabu", "iterations", "1e9", "backend", "cuda", NULL};
    struct ending hit = solve_failing_after(20, instance, words);
    assert_true(hit.stop == MOCHILA_STOP_GPU && hit.iterations > 0 && hit.value > 0);
    mochila_instance_free(instance);
}

static void the_cores_finish_the_join(void **state) {
    mochila_instance *instance = hard_instance(160, 10, 1000, 100);
    assert_outlives_card(instance, (const char *[]){"method", "join", "backend", "cuda", NULL});
    assert_non_null(strstr(last_warning, "without its GPU"));
    mochila_instance_free(instance);
}

static void the_cores_finish_the_proof_for_one_constraint(void **state) {
    mochila_instance *instance = hard_instance(50, 1, 1000000000000000, 0);
    assert_outlives_card(instance, (const char *[]){"method", "exact", "backend", "cuda", NULL});
    mochila_instance_free(instance);
}

static double volume_failing_after(int count) {
    mochila_pareto *problem;
    mochila_front *front;
    double volume, standard_error;
    const char *words[] = {"problem", "dtlz2", "generations", "40", "backend", "cuda"};
    assert_int_equal(mochila_pareto_create_empty(&problem, NULL), MOCHILA_OK);
    for (size_t i = 0; i < COUNT_OF(words); i += 2)
        assert_int_equal(mochila_pareto_set(problem, words[i], words[i + 1], NULL), MOCHILA_OK);
    launches = 0;
    sound_launches = count;
    assert_int_equal(mochila_pareto_load(problem, NULL, NULL), MOCHILA_OK);
    assert_int_equal(mochila_pareto_solve(problem, &front, NULL), MOCHILA_OK);
    assert_int_equal(
        mochila_front_hypervolume(front, (double[]){2, 2, 2}, &volume, &standard_error, NULL),
        MOCHILA_OK);
    mochila_front_free(front);
    mochila_pareto_free(problem);
    return volume;
}

static void the_cores_find_the_same_front(void **state) {
    double sound = volume_failing_after(INT_MAX);
    assert_true(launches > 4);
    assert_true(volume_failing_after(launches / 2) == sound);
    assert_true(launches > sound_launches);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cores_finish_a_search_after_an_error_or_a_wrong_answer),
        cmocka_unit_test(with_no_card_left_the_best_so_far_is_the_result),
        cmocka_unit_test(the_cores_finish_the_join),
        cmocka_unit_test(the_cores_finish_the_proof_for_one_constraint),
        cmocka_unit_test(the_cores_find_the_same_front),
    };
    return skipped_without_gpu() ? ALL_SKIPPED : cmocka_run_group_tests(tests, NULL, NULL);
}
