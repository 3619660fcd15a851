/* Whole solves on ranks that are threads of this process. */
#include "support/structured_case.h"
#include "support/test_job.h"

#include <string.h>

static void every_method_has_one_answer_on_any_ranks(void **state) {
    struct dice dice = {1};
    struct instance instance = random_instance(&dice, SHAPE_WIDE_RANGE, 150);
    struct model knapsack = model_of(&instance);
    struct model jobs = random_structured_model(&dice, STRUCTURE_ASSIGN, 10);
    for (uint32_t method = 0; method_names[method]; method++) {
        if (!is_offered_choice(method_names[method]))
            continue;
        const struct model *model = method == method_id("assign") ? &jobs : &knapsack;
        struct test_job alone = job_for(model, method, 90);
        assert_true(run_job(&alone, 1));
        for (uint32_t count = 2; count <= MOST_RANKS; count++) {
            struct test_job job = job_for(model, method, 90);
            job.request.schedule = count == 3 ? SCHEDULE_STATIC : SCHEDULE_DYNAMIC;
            assert_true(run_job(&job, count));
            assert_int_equal(job.result.value, alone.result.value);
            assert_int_equal(job.result.best_iteration, alone.result.best_iteration);
            assert_int_equal(job.items_hash, alone.items_hash);
            if (method_search(method) && alone.result.search) /* and not a proof alone */
                assert_true(job.result.iterations == 90 && job.iterations[count - 1] > 0);
        }
    }
    model_free(&knapsack);
    model_free(&jobs);
    instance_free(&instance);
}

static int signal_the_last_rank(const mochila_progress *progress, void *context) {
    if (progress->iterations > 0)
        atomic_store(&((struct test_job *)context)->signals[MOST_RANKS - 1].requested, true);
    return 0;
}

static void a_signal_to_one_rank_ends_a_run_with_no_end(void **state) {
    struct dice dice = {2};
    struct instance instance = random_instance(&dice, SHAPE_UNCORRELATED, 100);
    struct model model = model_of(&instance);
    struct test_job job = job_for(&model, method_id("classic"), UNLIMITED_ITERATIONS);
    job.on_progress = signal_the_last_rank;
    assert_true(run_job(&job, MOST_RANKS));
    assert_int_equal(job.result.stop, STOP_SIGNAL);
    assert_in_range(job.result.best_iteration, 0, UNLIMITED_ITERATIONS);
    model_free(&model);
    instance_free(&instance);
}

static void the_masters_refusal_reaches_every_rank(void **state) {
    struct dice dice = {3};
    struct instance instance = random_matrix(&dice, 20, 2);
    struct model model = model_of(&instance);
    struct test_job job = job_for(&model, method_id("classic"), 10);
    atomic_store(&job.signals[1].requested, true);
    assert_false(run_job(&job, 3));
    assert_non_null(strstr(job.ranks[2].error.message, "is for one constraint"));
    model_free(&model);
    instance_free(&instance);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_method_has_one_answer_on_any_ranks),
        cmocka_unit_test(a_signal_to_one_rank_ends_a_run_with_no_end),
        cmocka_unit_test(the_masters_refusal_reaches_every_rank),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
